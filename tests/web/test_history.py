"""The history's order, search and renames, and documents that have been deleted."""

import re
from pathlib import Path
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from tests.support.clients import DOCUMENTS, DRAFTS
from tests.support.meetings import REPORT, Meeting
from tests.support.provider import Say
from tests.support.routers import Routing
from tests.support.waiting import until
from tests.web.app import an_intent


def test_a_waiting_job_leads_the_history_and_its_end_reaches_the_title_from_far_down(visit, api, provider):
    provider.script = Meeting(questions=["预算多少？"])
    job = api.wait(api.start(intent := an_intent()), "awaiting_input")
    newer = [api.ok("POST", DRAFTS)["id"] for _ in range(101)]
    app = visit()
    expect(app.entry(intent)).to_be_visible()
    expect(app.dialog.get_by_role("listitem").first).to_contain_text(intent)
    assert api.ok("GET", DRAFTS)[0]["id"] == newer[-1]

    app.page.keyboard.press("Escape")
    app.set_hidden(True)
    api.act(job, "resume", answer="三十万")
    expect(app.page).to_have_title("● 报告已完成 · 圆桌")
    for draft_id in newer:
        api.ok("DELETE", f"{DRAFTS}/{draft_id}")


def test_the_history_finds_a_brief_and_a_reports_title_and_closes_over_the_report(visit, api, provider):
    intent, mark = an_intent(), uuid4().hex
    draft = api.ok("POST", DRAFTS, json={"step1": {"intent": intent, "brief": "议题" * 300 + mark}})
    api.wait(api.start(intent, draftId=draft["id"]))
    app = visit(f"/drafts/{draft['id']}/3")
    expect(app.report()).to_contain_text(REPORT["title"])
    app.button("历史记录").click()
    app.box("搜索历史记录").fill(f"{mark} {REPORT['title']}")
    expect(app.dialog.get_by_role("listitem")).to_have_text([re.compile(intent)])

    app.report().click(position={"x": 20, "y": 20})

    expect(app.dialog).to_have_count(0)


def test_a_rename_outlasts_a_click_outside_a_reload_and_another_windows(visit, api):
    def rename(old, new):
        app.entry(old).hover()
        app.button(f"重命名{old}").click()
        app.box("标题").fill(new)

    def title():
        app.page.title()  # Lets the page's routes run.
        return api.ok("GET", path)["title"]

    first, second, third, theirs = (an_intent() for _ in range(4))
    path = f"{DRAFTS}/{api.ok('POST', DRAFTS, json={'title': first})['id']}"
    app, tags = visit(), []
    app.page.on("request", lambda request: request.method == "PATCH" and tags.append(request.headers.get("if-match")))
    rename(first, "不要这个")
    app.page.keyboard.press("Escape")
    rename(first, second)
    app.page.mouse.click(20, 600)
    until(lambda: title() == second, "the rename")

    rename(second, third)
    api.ok("PATCH", path, json={"title": theirs})
    app.page.reload()
    app.button("历史记录").click()
    expect(app.box("标题")).to_have_value(third)
    app.box("标题").press("Enter")
    expect(app.dialog).to_contain_text(f"已把它命名为“{theirs}”")
    assert title() == theirs
    app.button("保存").click()
    expect(app.entry(third)).to_be_visible()
    assert tags == ['"1"', '"3"']


@pytest.mark.usefixtures("no_documents_left")
def test_a_deleted_document_says_so_wherever_it_was_offered(visit, api, provider):
    provider.script = Routing(answer=lambda call: Say("Five years [1]."))
    lease = api.add_document("lease.txt", b"The lease runs for five years.")
    run = api.ask("How long does the lease run?", "rag")
    api.answer(run)
    fields = {"step1": {"intent": an_intent(), "seating": True}, "documentIds": [lease["id"]]}
    planning = visit(f"/drafts/{api.ok('POST', DRAFTS, json=fields)['id']}/1")
    expect(planning.button("移除lease.txt")).to_be_visible()
    asking, listing = planning.another_tab(f"/ask/{run['thread_id']}"), planning.another_tab("/knowledge")
    asking.button("来源 1").click()
    with asking.page.expect_download() as download:
        asking.link("下载原文件").click()
    assert download.value.suggested_filename == "lease.txt"
    assert Path(download.value.path()).read_bytes() == b"The lease runs for five years."
    expect(listing.link("下载lease.txt")).to_be_visible()

    api.ok("DELETE", f"{DOCUMENTS}/{lease['id']}")

    asking.link("下载原文件").click()
    expect(asking.dialog).to_contain_text(re.compile("five years.*原文档已被删除"))
    listing.link("下载lease.txt").click()
    expect(listing.text("这份文档已被删除")).to_be_visible()
    planning.button("开始讨论").click()
    expect(planning.text("尚未开始")).to_be_visible()
    expect(planning.text("1 份文档已从知识库中删除")).to_be_visible()
    provider.script = Meeting()
    assert api.job(planning.start(api))["documentIds"] == []
