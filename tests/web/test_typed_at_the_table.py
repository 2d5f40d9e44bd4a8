"""What is typed in Step 2 is sent once, or kept."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.support.clients import DRAFTS, JOBS
from tests.support.meetings import Meeting
from tests.support.routers import using
from tests.web.app import an_intent, table_of
from tests.web.pace import Pace

UNSENT = "你输入的这段话还没有发出"


def users_words(api, job):
    return [each["content"] for each in api.dialogues(job) if each["role"] == "user"]


def lose_one_reply(app, ending):
    def lose(route):
        route.fetch()
        route.abort()

    app.page.route(re.compile(f"{ending}$"), lose, times=1)


def test_a_message_outlasts_the_close_and_becomes_one_fork_over_a_lost_reply(visit, api, provider):
    pace = Pace(provider, "sceptic")
    job = api.start(an_intent())
    app = visit(table_of(job))
    app.box("你的发言").fill("假如租金翻倍")
    pace.let_go()
    expect(app.link("查看报告")).to_be_visible()
    expect(app.page.get_by_label(UNSENT)).to_contain_text("假如租金翻倍")
    expect(app.go(f"/drafts/{job['draftId']}/3").page.get_by_label(UNSENT)).to_contain_text("假如租金翻倍")

    app.go(table_of(job)).button("用它做假设推演").click()
    lose_one_reply(app, "/fork")
    app.button("从这里继续").dblclick()
    expect(app.text("假设：假如租金翻倍")).to_be_visible()

    forks = [each for each in api.ok("GET", JOBS) if (each["forkedFrom"] or {}).get("jobId") == job["id"]]
    assert len(forks) == 1
    expect(app.go(table_of(job)).link("查看报告")).to_be_visible()
    expect(app.page.get_by_label(UNSENT)).to_have_count(0)


def test_a_message_whose_reply_was_lost_is_said_once(visit, api, provider):
    Pace(provider, "strategy")
    job = api.start(an_intent())
    app = visit(table_of(job))
    expect(app.speaking).to_contain_text("The view of")
    lose_one_reply(app, "/messages")
    app.type_and_send("你的发言", "房租九千")
    expect(app.text("等待下一位发言者读取")).to_be_visible()

    expect(app.box("你的发言")).to_have_value("")
    assert len(api.ok("GET", f"{JOBS}/{job['id']}/messages")) == 1


def test_a_half_typed_answer_outlasts_a_retry_and_goes_with_the_option(visit, api, provider):
    provider.script = Meeting(questions=["要租吗？"])
    job = api.start(an_intent())
    app = visit(table_of(job))
    app.box("你的回答").fill("但最多三年")
    app.button("停止").click()
    expect(app.page.get_by_label(UNSENT)).to_contain_text("但最多三年")

    app.button("从这里继续").click()
    expect(app.box("你的回答")).to_have_value("但最多三年")
    app.box("你的回答").fill("但最多两年")
    app.button("Yes").click()

    expect(app.link("查看报告")).to_be_visible()  # It was in the background, and still is.
    assert users_words(api, {"id": app.draft(api)["jobId"]}) == ["Yes\n\n但最多两年"]
    expect(app.page.get_by_label(UNSENT)).to_have_count(0)


def test_an_answer_that_another_window_forestalled_can_still_be_said(visit, api, provider):
    pace = Pace(provider, "strategy", script=Meeting(questions=["要租吗？"]))
    job = api.start(an_intent())
    app = visit(table_of(job))
    app.box("你的回答").fill("但最多三年")
    api.act(job, "resume", answer="Yes")

    app.button("作为发言发送").click()

    expect(app.page.get_by_label(UNSENT)).to_have_count(0)
    pace.let_go()
    assert users_words(api, api.wait(job)) == ["Yes", "但最多三年"]


def test_a_stale_window_cannot_go_on_over_a_finished_talk(visit, api, provider):
    pace = Pace(provider, "finance")
    old = api.start(an_intent())
    api.act(old, "cancel")
    app = visit(table_of(old))
    expect(app.button("从这里继续")).to_be_visible()
    asleep = re.compile("/api/roundtable-drafts")
    app.page.route(asleep, lambda route: route.abort())
    pace.let_go()
    done = api.wait(api.act(old, "retry").json())

    app.page.route(re.compile("/retry$"), lambda route: (app.page.unroute(asleep), route.continue_()))
    app.button("从这里继续").click()

    expect(app.link("查看报告")).to_be_visible()
    assert api.ok("GET", f"{DRAFTS}/{old['draftId']}")["jobId"] == done["id"]


def test_the_vote_is_shown_and_a_seats_file_downloaded_after_cleanup(visit, api, provider):
    seat = using(("write_file", {"path": "sums.md", "content": "108,000"}))
    provider.script = lambda call: seat(call) if call.role == "seat" else Meeting()(call)
    job = api.wait(api.start(an_intent(), selectedAgents=["finance"], orchestrationMode="chain"))
    api.ok("POST", f"{JOBS}/admin/cleanup", json={"olderThanDays": 0})

    app = visit(table_of(job))
    expect(app.page.get_by_role("region", name="表决")).to_contain_text("表决的提案")
    with app.page.expect_download() as download:
        app.link("sums.md").click()

    assert Path(download.value.path()).read_text() == "108,000"
