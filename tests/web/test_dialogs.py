"""Dialogs keep the focus and what was typed in them."""

from playwright.sync_api import expect

from tests.api.jobs.shared_state import CHAINS
from tests.support.clients import DRAFTS
from tests.support.meetings import Meeting
from tests.web.app import an_intent, table_of


def test_escape_and_the_cross_ask_before_a_form_is_thrown_away(visit, api, provider):
    provider.script = Meeting()
    job = api.start(an_intent())
    api.wait(job)
    app = visit(table_of(job))
    opener = app.turns.nth(1).get_by_role("button", name="假如")
    opener.click()
    app.page.keyboard.press("Escape")
    expect(opener).to_be_focused()

    opener.click()
    supposition = app.dialog.get_by_role("textbox")
    expect(supposition).to_be_focused()
    supposition.fill("假如租金翻倍")
    app.page.keyboard.press("Escape")
    app.button("继续编辑").click()
    expect(supposition).to_be_focused()
    app.button("关闭").click()
    expect(app.dialog.get_by_role("alert")).to_have_text("这里填写的内容还没有保存。")
    expect(supposition).to_have_value("假如租金翻倍")
    app.button("放弃").click()
    expect(opener).to_be_focused()


def test_the_focus_outlasts_a_button_that_is_disabled_busy_or_gone(visit, api):
    api.ok("POST", CHAINS, json={"title": "焦点", "seats": ["finance", "sceptic"]})
    app, held = visit("/settings/chains"), []
    app.button("编辑焦点").click()
    expect(app.box("名称")).to_be_focused()
    app.button("将反方前移").press("Enter")
    expect(app.button("将反方前移")).to_be_disabled()
    expect(app.button("将反方前移")).to_be_focused()
    app.button("将财务前移").press("Enter")
    app.button("将财务后移").press("Enter")
    expect(app.button("将财务后移")).to_be_focused()

    app.page.route(f"**{CHAINS}/*", lambda route: held.append(route), times=1)
    app.button("保存").press("Enter")
    expect(app.button("保存")).to_be_disabled()
    expect(app.button("保存")).to_be_focused()
    held[0].continue_()
    expect(app.button("编辑焦点")).to_be_focused()

    app.button("删除焦点").click()
    expect(app.button("取消")).to_be_focused()
    app.button("删除").click()
    expect(app.page.locator("main ul")).to_be_focused()
    app.page.keyboard.press("Tab")
    expect(app.page.locator("main ul button").first).to_be_focused()


def test_a_dialog_from_the_history_takes_the_focus_and_gives_it_back(visit, api):
    api.ok("POST", DRAFTS, json={"title": (title := an_intent())})
    app = visit()
    for answer in ("取消", "删除"):
        app.entry(title).hover()
        app.button(f"删除{title}").click()
        expect(app.button("取消")).to_be_focused()
        app.button(answer).click()
        expect(app.button("历史记录")).to_be_focused()
