"""The history, the dispatch chain, and jobs that no one is watching."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.clients import DRAFTS
from tests.support.meetings import Meeting
from tests.web.app import an_intent, animations, table_of
from tests.web.pace import Pace


def test_a_job_sent_to_the_background_is_watched_from_another_page_and_ends_alone(visit, api, provider):
    pace, intent = Pace(provider, "strategy", "finance", "report"), an_intent()
    app = visit()
    app.set_the_table(intent)
    job = app.start(api)
    app.button("后台挂起").click()
    expect(app.text("已转入后台，可离开页面，任务会自动跑到结果绘制完成")).to_be_visible()
    app.page.close()

    app = visit(reduced_motion="no-preference")
    expect(app.entry(intent)).to_contain_text("进行中")
    assert animations(app.entry(intent)) == ["spin"]
    app.entry(intent).click()
    expect(app.stage("strategy")).to_have_attribute("data-state", "active")
    assert app.stages() == ["done", "active", "pending", "pending", "pending", "pending"]
    assert animations(app.stage("strategy")) == ["chain-flow", "chain-pulse"]
    expect(app.dialog).to_contain_text(
        re.compile(f"{intent}席位发言中.*总控.*战略.*财务.*反方.*表决.*报告绘制.*轮次 1/8进行中")
    )

    pace.let_go("strategy")
    expect(app.stage("finance")).to_have_attribute("data-state", "active")
    assert (animations(app.stage("strategy")), animations(app.stage("finance"))) == ([], ["chain-flow", "chain-pulse"])

    app.button("查看").click()
    expect(app.speaking).to_contain_text(re.compile("财务.*Give your view.*The view of"))
    expect(app.turns).to_have_count(2)
    app.page.close()

    pace.let_go()
    api.wait(job)
    app = visit(reduced_motion="no-preference")
    expect(app.entry(intent)).to_contain_text("已完成")
    app.entry(intent).click()
    expect(app.report()).to_contain_text("Go ahead.")


def test_the_chain_is_still_at_the_end_and_the_report_appears_at_the_table(visit, api, provider):
    pace = Pace(provider, "report")
    app = visit(table_of(api.start(an_intent())))
    app.button("调度链路").click()
    expect(app.stage(":report")).to_have_attribute("data-state", "active")
    pace.let_go()
    expect(app.dialog).to_contain_text("已完成")
    assert (app.stages(), animations(app.dialog)) == (["done"] * 6, [])
    app.button("查看").click()
    expect(app.report()).to_contain_text("Go ahead.")
    expect(app.turns).to_have_count(5)


def test_questions_are_answered_from_the_dialog_and_at_the_table(visit, api, provider):
    provider.script = Meeting(questions=["预算多少？", "何时开业？"])
    job = api.start(intent := an_intent())
    app = visit(reduced_motion="no-preference")
    expect(app.entry(intent)).to_contain_text("待澄清")
    assert animations(app.entry(intent)) == ["breathe"]
    app.entry(intent).click()
    expect(app.dialog).to_contain_text(re.compile("预算多少？.*等待澄清"))
    app.type_and_send("你的回答", "三十万")
    expect(app.dialog).to_contain_text("何时开业？")

    app.button("查看").click()
    expect(app.dialog).to_have_count(0)
    app.button("Yes").click()
    expect(app.report()).to_contain_text("Go ahead.")
    assert [each["content"] for each in api.dialogues(job) if each["role"] == "user"] == ["三十万", "Yes"]


def test_a_job_is_stopped_from_the_dialog_and_reduced_motion_stills_it(visit, api, provider):
    Pace(provider, "finance")
    job = api.start(intent := an_intent())
    app = visit(reduced_motion="reduce")
    app.entry(intent).click()
    expect(app.stage("finance")).to_have_attribute("data-state", "active")
    assert animations(app.dialog) == []
    app.button("停止后台").click()
    app.button("取消").click()
    assert api.job(job)["status"] == "running"
    app.button("停止后台").click()
    app.button("停止").click()
    expect(app.dialog).to_have_count(1)
    expect(app.dialog).to_contain_text("已停止")
    assert (api.job(job)["status"], app.stages()[:3]) == ("cancelled", ["done", "done", "pending"])


def test_the_history_stays_fresh_and_is_searched_renamed_and_pruned(visit, api):
    app, intent = visit(), an_intent()
    entry = app.entry(intent)
    draft = api.ok("POST", DRAFTS, json={"step1": {"intent": intent}})
    expect(entry).to_contain_text("第一步")

    app.box("搜索历史记录").fill(intent[-6:].upper())
    expect(app.dialog.get_by_role("listitem")).to_have_count(1)
    app.button(f"重命名{intent}").click()
    app.type_and_send("标题", "二号店")
    app.entry("二号店").click()
    expect(app.box("你的意图")).to_have_value(intent)
    expect(app.page).to_have_title("二号店 · 圆桌")

    app.entry("二号店").hover()
    app.button("删除二号店").click()
    app.button("删除").click()
    expect(app.box("你的意图")).to_have_value("")
    assert api.get(f"{DRAFTS}/{draft['id']}").status_code == 404
    expect(app.go(f"/drafts/{draft['id']}/1").text("可能已被删除")).to_be_visible()


@pytest.mark.parametrize(("questions", "news"), [(["预算多少？"], "待澄清"), ([], "报告已完成")])
def test_a_hidden_tab_tells_the_news_in_its_title(visit, api, provider, questions, news):
    pace = Pace(provider, "leader", script=Meeting(questions=questions))
    api.start(intent := an_intent())
    app = visit()
    expect(app.entry(intent)).to_contain_text("进行中")
    app.page.keyboard.press("Escape")
    app.set_hidden(True)
    pace.let_go()
    expect(app.page).to_have_title(f"● {news} · 圆桌")
    app.set_hidden(False)
    expect(app.page).to_have_title("圆桌")
