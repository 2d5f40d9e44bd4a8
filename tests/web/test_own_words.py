"""What a user wrote or chose in Step 1 and Ask outlasts going back, a reload, a second window and a lost reply."""

import json
import re
import threading
from contextlib import closing

import pytest
from playwright.sync_api import expect

from db.core.database import Database
from db.people import users
from roundtable.settings import Settings
from tests.api.jobs.scripts import calls_of, meeting_where
from tests.api.jobs.shared_state import ids_in
from tests.support.clients import DOCUMENTS, DRAFTS, JOBS, THREADS
from tests.support.provider import Say
from tests.support.routers import Routing
from tests.support.waiting import until
from tests.web.app import an_intent
from tests.web.test_intent import ASKS, READY

INTENT, BRIEF = "你的意图", "交给圆桌的议题"


def intake_says(provider, *replies):
    provider.script = meeting_where("intake", *(Say(json.dumps(each)) for each in replies))


def at_step_1(visit, api, **step1):
    draft = api.ok("POST", DRAFTS, json={"step1": {"intent": an_intent(), **step1}})
    app = visit(f"/drafts/{draft['id']}/1")
    expect(app.box(BRIEF if step1.get("seating") else INTENT)).to_be_visible()
    return app, draft


def save_elsewhere(api, draft, **step1):
    api.ok("PATCH", f"{DRAFTS}/{draft['id']}", json={"step1": {**draft["step1"], **step1}})


def saved(app, api):
    expect(app.text("已保存")).to_be_visible()
    return app.draft(api)["step1"]


def lose_replies(app, method, path, count=1):
    """The service gets these requests, and the page gets no reply. Gives the list of those lost so far."""
    lost, left = [], list(range(count))

    def handle(route):
        if route.request.method != method or not left:
            return route.fallback()
        left.pop()
        lost.append(route.fetch().status)
        return route.abort()

    app.page.route(re.compile(f"{path}$"), handle)
    return lost


def refuse_saves(app):
    app.page.context.route(
        re.compile(DRAFTS), lambda route: route.fallback() if route.request.method == "GET" else route.abort()
    )


def reload(app):
    app.page.once("dialog", lambda dialog: dialog.accept())
    app.page.reload()


def test_going_back_keeps_brief_seats_and_answers_and_a_correction_is_not_hidden(visit, api, provider):
    intake_says(provider, ASKS, READY, {**READY, "intent": "用三十万在成都开第三家店"})
    app, intent = visit(), an_intent()
    app.type_and_send(INTENT, intent)
    app.box("或者自己填写").first.fill("含装修")
    app.button("三十万").click()
    app.button("提交回答").click()
    expect(app.box(BRIEF)).to_have_value(READY["intent"])
    app.box(BRIEF).fill("我改过的议题")
    app.box("市场").uncheck()

    for way_on in ("继续", "跳过，直接选席位"):
        app.button("返回我的原话").click()
        app.button(way_on).click()
        expect(app.box(BRIEF)).to_have_value("我改过的议题")
        expect(app.box("市场")).not_to_be_checked()
        expect(app.button("改用这一份")).to_have_count(0)
    assert len(provider.calls) == 2

    app.button("返回我的原话").click()
    app.box(INTENT).fill(corrected := intent.replace("二", "三"))
    expect(app.box("预算多少？")).to_have_value("三十万\n含装修")
    app.button("继续").click()
    expect(app.page.get_by_role("status").filter(has_text="你又改过原话")).to_contain_text("开第三家店")
    expect(app.box(BRIEF)).to_have_value("我改过的议题")
    assert all(words in provider.calls[2].text for words in (corrected, "预算多少？ 三十万\n含装修"))
    assert app.accessibility_faults() == []
    app.button("改用这一份").click()
    job = api.job(app.start(api))
    assert (job["intent"], [node["agentId"] for node in job["dispatchChain"]]) == (
        "用三十万在成都开第三家店",
        ["finance"],
    )


def test_a_correction_keeps_open_answers_and_replaces_a_brief_that_was_not_edited(visit, api, provider):
    intake_says(provider, ASKS, READY)
    app, intent = visit(), an_intent()
    app.type_and_send(INTENT, intent)
    app.box("或者自己填写").last.fill("成都")
    app.box(INTENT).fill(f"{intent}？")
    expect(app.box("或者自己填写").last).to_have_value("成都")
    app.button("提交回答").click()
    expect(app.box(BRIEF)).to_have_value(READY["intent"])
    assert all(words in provider.calls[1].text for words in (f"{intent}？", "在哪里？ 成都"))

    app.button("返回我的原话").click()
    app.box("在哪里？").fill("重庆")
    app.button("跳过，直接选席位").click()
    expect(app.box(BRIEF)).to_have_value(f"{intent}？\n\n在哪里？ 重庆")


def test_a_stale_window_merges_what_does_not_clash_and_offers_both_texts(visit, api):
    app, draft = at_step_1(visit, api, seating=True, seats=["finance"])
    tags = []
    app.page.on("request", lambda request: request.method == "PATCH" and tags.append(request.headers.get("if-match")))
    save_elsewhere(api, draft, intent="较新的文字", seats=["finance", "market"])

    app.box("反方").check()

    expect(app.box(BRIEF)).to_have_value("较新的文字")
    step1 = saved(app, api)
    assert (step1["intent"], step1["seats"], tags) == ("较新的文字", ["finance", "market", "sceptic"], ['"1"', '"2"'])

    save_elsewhere(api, app.draft(api), intent="那边写的")
    app.box(BRIEF).fill("这边写的")
    expect(app.button("两份都保留")).to_be_visible()
    reload(app)
    expect(app.page.get_by_role("alert")).to_contain_text(re.compile("那边写的.*这边写的"))
    expect(app.button("开始讨论")).to_be_disabled()
    assert (app.draft(api)["step1"]["intent"], app.accessibility_faults()) == ("那边写的", [])
    app.button("两份都保留").click()
    assert saved(app, api)["intent"] == "那边写的\n\n这边写的"


def test_a_stale_window_starts_no_talk_until_it_has_shown_the_newer_text(visit, api, provider):
    app, draft = at_step_1(visit, api, seating=True, seats=["finance"])
    save_elsewhere(api, draft, intent="较新的文字")

    app.button("开始讨论").click()

    expect(app.text("尚未开始")).to_be_visible()
    expect(app.box(BRIEF)).to_have_value("较新的文字")
    assert app.draft(api)["jobId"] is None
    assert api.job(app.start(api))["intent"] == "较新的文字"


def test_what_is_typed_into_a_draft_that_was_deleted_elsewhere_can_be_carried_over(visit, api):
    app, draft = at_step_1(visit, api)
    api.ok("DELETE", f"{DRAFTS}/{draft['id']}")
    app.box(INTENT).fill(intent := an_intent())
    app.button("带到新的圆桌继续").click()
    expect(app.box(INTENT)).to_have_value(intent)
    assert saved(app, api)["intent"] == intent


def test_a_reload_just_after_typing_keeps_the_text_and_makes_one_draft(visit, api):
    app, intent = visit(), an_intent()
    app.box(INTENT).fill(intent)
    reload(app)
    expect(app.box(INTENT)).to_have_value(intent)
    app.page.wait_for_url(re.compile("/drafts/.+/1$"))
    app.box(INTENT).fill(f"{intent}，在成都")
    reload(app)
    expect(app.box(INTENT)).to_have_value(f"{intent}，在成都")
    app.box(INTENT).fill(f"{intent}，在重庆")
    assert saved(app, api)["intent"] == f"{intent}，在重庆"
    assert len(ids_in(api, DRAFTS, q=intent)) == 1


def test_a_reload_keeps_what_the_service_never_got(visit, api):
    intent = an_intent()
    asked = {**ASKS, "message": intent, "intent": intent, "ready": False, "recommendedAgents": []}
    app, _ = at_step_1(visit, api, intent=intent, intake=[asked])
    refuse_saves(app)
    app.box("或者自己填写").last.fill("成都")
    reload(app)
    expect(app.box("或者自己填写").last).to_have_value("成都")
    app.button("跳过，直接选席位").click()
    app.box(BRIEF).fill("我改过的议题")
    reload(app)
    expect(app.box(BRIEF)).to_have_value("我改过的议题")

    app.link("提问").click()
    app.box("你的问题").fill("还没问完")
    reload(app)
    expect(app.box("你的问题")).to_have_value("还没问完")


def test_a_sign_out_leaves_nothing_unsaved_to_be_kept_or_sent(visit, fresh_install):
    with closing(Database(Settings(home=fresh_install.environment["ROUNDTABLE_HOME"]))) as database:
        token = database.write_now(users.add, "alice", admin=False)
    app, sent = visit(url=fresh_install.url), []
    app.sign_in(token)
    refuse_saves(app)
    app.box(INTENT).fill("还没保存的话")
    expect(app.text("尚未保存")).to_be_visible()

    with app.page.expect_event("load"):
        app.another_tab("/settings/account").button("退出登录").click()

    assert "还没保存的话" not in app.page.evaluate("JSON.stringify({...sessionStorage})")
    app.page.on("request", lambda request: DRAFTS in request.url and sent.append(request.method))
    app.sign_in(token)
    expect(app.box(INTENT)).to_have_value("")
    assert "POST" not in sent


def test_a_reload_during_the_intake_joins_the_call(visit, api, provider):
    release = threading.Event()
    provider.script = meeting_where("intake", Say(json.dumps(READY), hold=release))
    app = visit()
    app.type_and_send(INTENT, an_intent())
    until(lambda: app.button("正在梳理你的意图…").is_visible() and provider.calls, "the intake's call")

    with app.page.expect_request(re.compile("/intake$")):
        reload(app)
    expect(app.button("正在梳理你的意图…")).to_be_visible()
    release.set()

    expect(app.box(BRIEF)).to_have_value(READY["intent"])
    assert len(provider.calls) == 1


def test_lost_replies_and_double_clicks_make_one_draft_one_intake_and_one_talk(visit, api, provider):
    intake_says(provider, ASKS, READY)
    app, intent = visit(), an_intent()
    made, changed = lose_replies(app, "POST", DRAFTS), lose_replies(app, "PATCH", f"{DRAFTS}/[^/]+")
    asked, started = lose_replies(app, "POST", "/intake"), lose_replies(app, "POST", JOBS)
    app.box(INTENT).fill(intent)
    expect(app.text("尚未保存")).to_be_visible()
    app.box(INTENT).fill(f"{intent}，在")
    until(lambda: app.text("尚未保存").is_visible() and changed, "the second lost reply")
    app.box(INTENT).fill(f"{intent}，在成都")
    assert saved(app, api)["intent"] == f"{intent}，在成都"
    expect(app.text("另一个窗口")).to_have_count(0)

    app.button("继续").dblclick()
    app.button("三十万").click()
    app.button("提交回答").dblclick()
    app.button("开始讨论").dblclick()
    app.page.wait_for_url(re.compile("/2$"))

    until(lambda: app.page.title() and started, "the lost reply")  # Routes are handled only in a call to the page.
    [draft_id] = ids_in(api, DRAFTS, q=intent)
    assert (made, changed, asked, started) == ([201], [200], [200], [201])
    assert (len(calls_of(provider, "intake")), len(app.draft(api)["step1"]["intake"])) == (2, 2)
    assert len(ids_in(api, JOBS, draftId=draft_id, status="all")) == 1


def test_a_question_whose_reply_is_lost_is_asked_once_though_it_is_sent_again_after_a_reload(visit, api, provider):
    provider.script = Routing(["fast"] * 2)
    app, question = visit("/ask"), an_intent()
    lost = lose_replies(app, "POST", "/runs", count=3)
    app.type_and_send("你的问题", question)
    expect(app.text("连不上服务")).to_be_visible()
    reload(app)
    app.button("发送").dblclick()
    expect(app.button("交给圆桌讨论")).to_have_count(1)

    lost_too = lose_replies(app, "POST", "/runs")
    app.type_and_send("你的问题", "还有呢？")
    expect(app.button("交给圆桌讨论")).to_have_count(2)
    expect(app.box("你的问题")).to_have_value("")

    threads = api.ok("POST", f"{THREADS}/search", json={"limit": 100})
    [thread] = [each for each in threads if each["title"] == question]
    assert (lost, lost_too, len(api.ok("GET", f"{THREADS}/{thread['thread_id']}/runs"))) == ([200] * 3, [200], 2)


@pytest.mark.usefixtures("no_documents_left")
def test_an_upload_outlasts_a_lost_reply_and_one_cut_off_by_a_reload_is_named(visit, api):
    app, _ = at_step_1(visit, api)
    aborted = []

    def lose_the_reply(route):
        # A file's bytes do not pass through a route, so they are sent from here.
        aborted.append(api.add_document("租约.txt", b"Five years.")["id"])
        route.abort()

    app.page.route(f"**{DOCUMENTS}?language=*", lose_the_reply, times=1)
    app.choose_files({"租约.txt": b"Five years."})
    expect(app.button("移除租约.txt")).to_be_visible()
    saved(app, api)
    assert app.draft(api)["documentIds"] == ids_in(api, DOCUMENTS) == aborted

    app.page.route(f"**{DOCUMENTS}?language=*", lambda route: None)
    app.choose_files({"账目.txt": b"Ten."})
    expect(app.text("正在读取 账目.txt")).to_be_visible()
    reload(app)
    expect(app.page.get_by_role("status").filter(has_text="请重新选择")).to_contain_text("账目.txt")


def test_step_1_of_a_fork_shows_its_supposition(visit, api, provider):
    job = api.wait(api.start(an_intent()))
    fork = api.wait(api.act(job, "fork", afterTurn=1, message="假如租金翻倍").json())
    app = visit(f"/drafts/{fork['draftId']}/1")
    expect(app.page.get_by_role("status").filter(has_text="再次交给圆桌")).to_contain_text("假如租金翻倍")
