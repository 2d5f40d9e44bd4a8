"""Step 2, and on to the report."""

import re
from dataclasses import replace
from pathlib import Path

from playwright.sync_api import expect

from tests.api.jobs.scripts import calls_of, meeting_where
from tests.support.clients import JOBS
from tests.support.meetings import Meeting
from tests.support.provider import Fail, Say
from tests.support.waiting import until
from tests.web.app import an_intent, table_of
from tests.web.pace import Pace


def test_an_attended_talk_waits_for_the_user_and_goes_on_to_the_report(visit, service, api, provider):
    reply = Say("**“回本”**要 3~5 年，至多 6~7 年。\n立场：保留 - 租金未定", reasoning="先算现金流", usage=(1000, 200))
    provider.script = meeting_where("finance", reply)
    app = visit()
    app.set_the_table(an_intent())
    job = app.start(api)
    expect(app.text("待确认")).to_be_visible()

    finance = app.turns.nth(2)
    expect(finance.locator("strong")).to_have_text("“回本”")
    expect(finance).to_contain_text(re.compile("任务Give your view.*要 3~5 年，至多 6~7 年。保留租金未定"))
    expect(finance.get_by_text("先算现金流")).to_be_hidden()
    finance.get_by_text("思考过程").click()
    expect(finance.get_by_text("先算现金流")).to_be_visible()
    usage = api.job(job)["usage"]
    tokens = f"{usage['promptTokens'] + usage['completionTokens']:,}"
    expect(app.page.get_by_role("complementary")).to_contain_text(
        re.compile(f"表决2 票同意，1 票保留轮次 1/8战略同意财务保留.*{tokens}")
    )
    assert calls_of(provider, "report") == []

    app.button("进入第三步").click()
    app.page.wait_for_url(re.compile("/3$"))
    expect(app.report()).to_contain_text("Go ahead.")
    assert "allow-scripts" not in app.page.locator("iframe").get_attribute("sandbox")
    flow_run = f"{service.prefect_url.removesuffix('/api')}/runs/flow-run/{api.job(job)['flowRunId']}"
    app.button("导出").click()
    expect(app.link("在 Prefect 中查看")).to_have_attribute("href", flow_run)
    with app.page.expect_download() as download:
        app.link("网页").click()
    assert "Go ahead." in Path(download.value.path()).read_text(encoding="utf-8")
    app.page.evaluate("frames[0].print = () => { window.printed = true }")
    app.button("打印").click()
    assert app.page.evaluate("window.printed")


def test_a_message_reaches_the_very_next_speaker_and_the_user_concludes(visit, api, provider):
    pace = Pace(provider, "strategy", "finance")
    job = api.start(an_intent(), attended=True)
    app = visit(table_of(job))
    expect(app.speaking).to_contain_text("The view of")
    app.box("你的发言").fill("房租每月九千")
    app.page.reload()
    app.box("你的发言").press("Enter")
    expect(app.text("等待下一位发言者读取")).to_be_visible()
    expect(app.box("你的发言")).to_have_value("")

    pace.let_go("strategy")
    expect(app.speaking).to_contain_text(re.compile("财务.*The view of"))
    assert "房租每月九千" in calls_of(provider, "finance")[0].text
    expect(app.page.get_by_text("房租每月九千")).to_have_count(1)

    app.button("提前总结").click()
    expect(app.text("当前发言结束后")).to_be_visible()
    pace.let_go()
    expect(app.text("你提前结束了讨论")).to_be_visible()
    assert api.speakers(job) == ["leader", "strategy", "user", "finance", "leader"]


def test_enter_sends_nothing_while_an_input_method_is_composing(visit, api, provider):
    Pace(provider, "strategy")
    job = api.start(an_intent())
    app = visit(table_of(job))
    app.box("你的发言").fill("预算")
    keyboard = app.page.context.new_cdp_session(app.page)
    keyboard.send("Input.imeSetComposition", {"text": "sanshi", "selectionStart": 6, "selectionEnd": 6})
    keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13})
    keyboard.send("Input.insertText", {"text": "三十万"})
    app.box("你的发言").dispatch_event("keydown", {"key": "Enter", "keyCode": 229})  # As Safari sends it.
    app.page.keyboard.type("!")
    app.page.keyboard.press("Enter")
    expect(app.box("你的发言")).to_have_value("")
    assert [each["content"] for each in api.ok("GET", f"{JOBS}/{job['id']}/messages")] == ["预算三十万!"]


def test_stop_error_and_retry_pay_for_no_finished_turn_again(visit, api, provider):
    pace = Pace(provider, "finance", script=meeting_where("sceptic", Fail(402)))
    app = visit(table_of(api.start(intent := an_intent(), attended=True)))
    expect(app.speaking).to_contain_text(re.compile("财务.*The view of"))
    app.button("停止").click()
    expect(app.text("讨论已停止")).to_be_visible()
    expect(app.speaking).to_have_count(0)
    until(lambda: calls_of(provider, "finance")[0].aborted)

    pace.let_go()
    app.button("从这里继续").click()
    expect(app.page.get_by_role("alert")).to_contain_text("余额不足")
    expect(app.entry(intent)).to_contain_text("出错")
    app.page.keyboard.press("Escape")

    app.button("重试").click()
    expect(app.text("待确认")).to_be_visible()
    expect(app.turns).to_have_count(5)
    assert [len(calls_of(provider, seat)) for seat in ("strategy", "finance", "sceptic")] == [1, 2, 2]


def test_a_reload_and_an_api_restart_mid_turn_leave_the_same_transcript(visit, service, api, provider):
    def wordy(call):
        said = Meeting()(call)
        return (
            replace(said, text=f"{'Words and more words. ' * 30}\n\n{said.text}", chunks=6)
            if call.role == "seat"
            else said
        )

    pace = Pace(provider, "strategy", "finance", "sceptic", script=wordy)
    job = api.start(an_intent(), attended=True)
    unbroken, reloaded = visit(table_of(job)), visit(table_of(job))
    pace.let_go("strategy")
    expect(unbroken.speaking).to_contain_text(re.compile("财务.*Words"))
    reloaded.page.reload()
    expect(reloaded.speaking).to_have_text(unbroken.speaking.text_content())

    service.part("api").kill()
    expect(unbroken.text("连接已断开")).to_be_visible()
    pace.let_go("finance")
    expect(unbroken.speaking).to_contain_text(re.compile("反方.*Words"))
    expect(unbroken.page.get_by_text("连接已断开")).to_have_count(0)
    pace.let_go()

    fresh = visit(table_of(job))
    for app in (unbroken, reloaded, fresh):
        expect(app.text("待确认")).to_be_visible()
        expect(app.turns).to_have_count(5)
    assert unbroken.turns.all_text_contents() == reloaded.turns.all_text_contents() == fresh.turns.all_text_contents()
    assert [each.count("Words and more") for each in fresh.turns.all_text_contents()] == [0, 30, 30, 30, 0]


def test_two_tabs_on_one_draft_start_one_job(visit, api):
    first = visit()
    first.set_the_table(an_intent())
    second = first.another_tab(first.page.url.removeprefix(first.url))
    expect(second.button("开始讨论")).to_be_enabled()
    # It hears nothing of the first tab's job, as if it had been asleep.
    held, awake = [], []
    second.page.route(re.compile("/api/roundtable-drafts"), lambda it: it.continue_() if awake else held.append(it))

    job = first.start(api)
    api.wait(job, "awaiting_input")
    api.act(job, "conclude")
    api.wait(job)
    second.button("开始讨论").click()
    awake.append(True)
    for request in held:
        request.continue_()
    second.page.wait_for_url(re.compile(f"{table_of(job)}$"))
    assert len(api.ok("GET", JOBS, params={"draftId": job["draftId"], "status": "all"})) == 1


def test_eight_tabs_on_eight_jobs_all_stay_live(visit, api, provider):
    pace = Pace(provider, "strategy", "finance")
    jobs = [api.start(an_intent()) for _ in range(8)]
    first = visit(table_of(jobs[0]))
    tabs = [first, *(first.another_tab(table_of(job)) for job in jobs[1:])]
    for tab in tabs:
        expect(tab.speaking).to_contain_text(re.compile("战略.*The view of"))
    pace.let_go("strategy")
    for tab in tabs:
        expect(tab.speaking).to_contain_text(re.compile("财务.*The view of"))
    first.button("停止").click()
    expect(first.text("讨论已停止")).to_be_visible()
