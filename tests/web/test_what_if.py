import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.clients import JOBS
from tests.support.documents import pdf
from tests.support.meetings import Meeting, turns_in
from tests.support.provider import Say
from tests.web.app import an_intent

DOUBLED = "假如租金翻倍"


def script(call):
    is_dear = DOUBLED in call.text
    match call.role:
        case "seat":
            return Say("年租金 86.4 万元 [2]。\n立场：" + ("反对 - 付不起" if is_dear else "同意 - 付得起"))
        case "vote":
            return Say("立场：" + ("反对 - 付不起" if is_dear else "同意 - 付得起"))
        case "report":
            return Say(json.dumps({"title": "第二家店", "recommendation": "先不要开。" if is_dear else "现在就开。"}))
        case "leader" if turns_in(call, "seat"):
            return Say("就这么定。\n已定：选址\n待定：店长人选")
    return Meeting()(call)


@pytest.mark.usefixtures("no_documents_left")
def test_a_file_is_attached_a_citation_opened_and_a_fork_compared(visit, api, provider):
    provider.script = script
    app = visit()
    lease = {"租约.pdf": pdf("甲方与乙方", "第二家店的年租金为 86.4 万元。")}
    app.choose_files(lease)
    expect(app.button("移除租约.pdf")).to_be_visible()
    app.choose_files(lease)
    app.set_the_table(an_intent())
    expect(app.text("已经有这个文件")).to_be_visible()
    app.box("预算上限").fill("十万")
    expect(app.button("开始讨论")).to_be_disabled()
    app.box("预算上限").fill("５００，０００")
    assert app.accessibility_faults() == []
    job = api.job(app.start(api))
    assert (job["blindOpening"], job["budget"]["maxTokens"], len(job["documentIds"])) == (True, 500_000, 1)
    assert app.draft(api)["documentIds"] == job["documentIds"]

    expect(app.page.get_by_label("总控台账")).to_have_text("已定选址待定店长人选")
    app.button("来源 2").first.click()
    expect(app.dialog).to_contain_text(re.compile("租约.pdf.*第 2 页.*年租金为 86.4 万元"))
    app.button("关闭").click()
    app.page.set_viewport_size({"width": 390, "height": 844})
    for figure in (*app.page.locator("aside dd").all()[:2], app.button("各席位费用")):
        expect(figure).to_be_in_viewport(ratio=1)
    app.button("各席位费用").click()
    expect(app.dialog.locator("tbody td:first-child")).to_have_text(["总控", "战略", "财务", "反方"])
    app.button("关闭").click()
    api.act(job, "background")
    api.wait(job)

    app.button("假如：从第 2 次发言后分支").click()
    app.box("你想在这里说什么").fill(DOUBLED)
    assert app.accessibility_faults() == []
    app.button("从这里继续").click()
    expect(app.link("对比结论")).to_be_visible()
    app.button("进入第三步").click()
    app.page.wait_for_url(re.compile("/3$"))
    app.link("对比结论").click()

    expect(app.page.get_by_role("region", name="原讨论")).to_contain_text("现在就开。")
    expect(app.page.get_by_role("region", name="假如")).to_contain_text(
        re.compile("先不要开。.*财务反对与原讨论不同付不起")
    )
    assert app.accessibility_faults() == []


def test_a_fork_is_compared_with_the_talk_that_was_forked_and_is_held_again_as_itself(visit, api, provider):
    def drifting(call):
        is_later = call.role == "report" and "另一个问题" in call.text
        return Say(json.dumps({"recommendation": "与分支无关。"})) if is_later else script(call)

    provider.script = drifting
    original = api.wait(api.start(an_intent()))
    body = {"afterTurn": 2, "message": DOUBLED, "budget": {"maxTokens": 800_000}}
    fork = api.wait(api.ok("POST", f"{JOBS}/{original['id']}/fork", json=body))
    api.wait(api.start("另一个问题", draftId=original["draftId"]))

    app = visit(f"/drafts/{fork['draftId']}/compare")
    expect(app.page.get_by_role("region", name="原讨论")).to_contain_text(re.compile("3 票同意.*现在就开。"))

    app.go(f"/drafts/{fork['draftId']}/1").button("重新讨论").click()
    expect(app.text("从头重新讨论")).to_contain_text(DOUBLED)
    expect(app.turns.first).to_contain_text(DOUBLED)
    assert api.job({"id": app.draft(api)["jobId"]})["budget"]["maxTokens"] == 800_000

    api.ok("DELETE", f"/api/roundtable-drafts/{original['draftId']}")
    app.go(f"/drafts/{fork['draftId']}/compare")
    expect(app.page.get_by_role("region", name="原讨论")).to_contain_text("已被删除")
