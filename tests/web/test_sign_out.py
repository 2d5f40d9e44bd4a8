"""What a browser keeps of a user whose session has ended."""

from contextlib import closing

from playwright.sync_api import expect

from db.core.database import Database
from db.people import users
from roundtable.settings import Settings
from tests.support.clients import DRAFTS

INTENT, UNSENT = "收购夜莺公司", "还没发出去的问题"


def question_box(app):
    return app.page.locator("main textarea")


def all_it_holds(app):
    return (
        app.page.evaluate("JSON.stringify([{...sessionStorage}, {...localStorage}, document.title])")
        + app.page.content()
    )


def test_typed_text_outlasts_an_expiry_but_neither_a_sign_out_nor_another_user(visit, fresh_install):
    with closing(Database(Settings(home=fresh_install.environment["ROUNDTABLE_HOME"]))) as database:
        alice, bob = (database.write_now(users.add, name, admin=False) for name in ("alice", "bob"))
    fields = {"json": {"step1": {"intent": INTENT}}, "headers": {"X-Api-Key": alice}}
    draft = f"/drafts/{fresh_install.client.ok('POST', DRAFTS, **fields)['id']}/1"
    app = visit("/ask", url=fresh_install.url)

    def expire():
        app.page.context.clear_cookies()
        app.page.reload()

    app.sign_in(alice)
    question_box(app).fill(UNSENT)
    expire()
    app.sign_in(alice)
    expect(question_box(app)).to_have_value(UNSENT)

    titled, away, leaving = app.another_tab(draft), app.another_tab("/ask"), app.another_tab("/settings/account")
    titled.page.wait_for_function("words => document.title.includes(words)", arg=INTENT)
    titled.button("历史记录").click()
    question_box(away).fill(UNSENT)
    away.go("/api/health")  # It hears nothing of the sign-out.
    leaving.button("退出登录").click()
    expect(leaving.box("密码")).to_be_visible()
    away.page.go_back()
    for tab in (app, titled, away, leaving):
        tab.page.wait_for_url(f"{fresh_install.url}/")
        expect(tab.box("密码")).to_be_visible()
        assert not [words for words in (INTENT, UNSENT, "alice") if words in all_it_holds(tab)]

    app.sign_in(alice)
    app.link("提问").click()
    expect(question_box(app)).to_have_value("")
    question_box(app).fill(UNSENT)
    titled.go(draft).page.wait_for_function("words => document.title.includes(words)", arg=INTENT)
    expire()
    app.sign_in(bob)
    for tab in (app, titled):
        tab.page.wait_for_url(f"{fresh_install.url}/")
        expect(tab.box("你的意图")).to_have_value("")
        assert not [words for words in (INTENT, UNSENT, "alice") if words in all_it_holds(tab)]
