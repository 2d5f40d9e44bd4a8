"""The proposal, the vote and the citations, as people see them."""

import re

from playwright.sync_api import expect

from tests.roundtable.citation_cases import CITED, DATA
from tests.support.clients import DRAFTS
from tests.support.meetings import Meeting, dispatch, turns_in
from tests.support.provider import Say
from tests.web.app import an_intent, table_of
from tests.web.pace import Pace


def proposing(call):
    if call.role == "leader" and (heard := turns_in(call, "seat")):
        return dispatch(["legal"], "再看一遍", "提案：先试三个月") if heard == 1 else Say("定了。\n提案：先试半年")
    if call.role == "vote":
        return Say("立场：保留 - 租金要封顶" if call.agent == "legal" else "立场：同意")
    return Meeting(seats=["finance"])(call)


def test_the_proposal_is_shown_live_and_the_count_at_the_close(visit, api, provider):
    pace = Pace(provider, "legal", "vote", script=proposing)
    job = api.start(an_intent(), selectedAgents=["finance", "legal"], attended=True)
    app = visit(table_of(job))
    standing = app.page.get_by_role("complementary")
    expect(standing).to_contain_text(re.compile("立场尚无表态.*目前的建议先试三个月.*财务未表明立场"))
    expect(app.link("在 Prefect 中查看")).to_be_visible()
    app.button("调度链路").click()
    expect(app.dialog.get_by_label("当前提案")).to_contain_text("先试三个月")

    pace.let_go("legal")
    expect(app.dialog).to_contain_text("各席位正在表决")
    expect(app.stage(":consensus")).to_have_attribute("data-state", "active")
    pace.let_go()
    counted = re.compile("1 票同意，1 票保留表决的提案先试半年财务同意法务与风控保留租金要封顶")
    expect(app.dialog.get_by_role("region", name="表决")).to_have_text(counted)
    assert (api.job(job)["consensusPercentage"], "%" in app.page.locator("body").inner_text()) == (100, False)
    assert app.accessibility_faults() == []

    app.button("确认并生成报告").click()
    expect(app.dialog).to_contain_text("已完成")
    app.button("查看").click()
    expect(app.page.get_by_role("region", name="表决")).to_have_text(counted)
    expect(app.report()).to_contain_text(re.compile("1 票同意，1 票保留.*先试半年.*租金要封顶", re.DOTALL))


def test_an_ending_with_no_vote_says_so(visit, api, provider):
    provider.script = Meeting(cycles=2)
    app = visit(table_of(api.wait(api.start(an_intent(), maxCycles=1))))

    expect(app.page.get_by_role("region", name="表决")).to_contain_text("未经表决")
    expect(app.page.get_by_role("complementary")).to_contain_text("表决未经表决")


def test_a_seat_that_comes_twice_stands_twice_in_the_chain(visit, api, provider):
    Pace(provider, "finance")
    app = visit(table_of(api.start(an_intent(), chain={"seats": ["sceptic", "finance", "sceptic"]})))
    app.button("调度链路").click()

    expect(app.stage("finance")).to_have_attribute("data-state", "active")
    expect(app.dialog.locator("[data-stage]")).to_contain_text(["反方", "财务", "反方", "总控", "表决", "报告绘制"])
    assert app.stages() == ["done", "active", "pending", "pending", "pending", "pending"]


def test_the_app_links_what_the_server_takes_for_a_citation_and_no_more(visit, api):
    sources = [{"number": number, "cited": True, "title": "租约", "passage": "租金"} for number in range(1, 21)]
    cases = [*((text, []) for text in DATA), *CITED, ("A [link](#source-1), and **is** [2] or **it** [3].", [3])]
    dialogues = [{"agentId": "finance", "content": text, "sources": sources} for text, _ in cases]
    draft = api.ok("POST", DRAFTS, json={"step2": {"dialogues": dialogues}})

    app = visit(f"/drafts/{draft['id']}/2")

    expect(app.turns).to_have_count(len(cases))
    linked = app.turns.evaluate_all(
        "all => all.map(turn => [...turn.querySelectorAll('.prose button')].map(each => Number(each.textContent)))"
    )
    assert linked == [numbers for _, numbers in cases]
    shown = app.turns.locator(".prose").all_text_contents()
    assert shown[: len(DATA)] == [text.replace("`", "") for text in DATA]
