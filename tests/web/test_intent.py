"""Step 1."""

import json
import re

from playwright.sync_api import expect

from tests.api.jobs.scripts import calls_of, meeting_where
from tests.support.provider import Fail, Say
from tests.support.waiting import until
from tests.web.app import an_intent

ASKS = {
    "questions": [{"question": "预算多少？", "options": ["三十万", "一百万"]}, {"question": "在哪里？", "options": []}]
}
READY = {"intent": "用三十万在成都开第二家店", "recommendedAgents": ["finance", "market"]}


def test_the_intake_asks_restates_and_recommends_and_all_of_it_outlives_a_reload(visit, api, provider):
    provider.script = meeting_where("intake", Say(json.dumps(ASKS)), Say(json.dumps(READY)))
    app = visit()
    app.type_and_send("你的意图", an_intent())
    app.button("三十万").click()
    app.box("或者自己填写").last.fill("成都")
    expect(app.text("已保存")).to_be_visible()
    app.page.reload()
    expect(app.button("三十万")).to_have_attribute("aria-pressed", "true")
    app.button("提交回答").click()

    expect(app.box("交给圆桌的议题")).to_have_value(READY["intent"])
    assert "预算多少？ 三十万\n在哪里？ 成都" in calls_of(provider, "intake")[1].text
    app.box("市场").uncheck()
    app.box("反方").check()
    expect(app.text("已保存")).to_be_visible()
    app.page.reload()
    job = api.job(app.start(api))
    assert (job["intent"], job["attended"]) == (READY["intent"], True)
    assert [node["agentId"] for node in job["dispatchChain"]] == ["finance", "sceptic"]


def test_typing_makes_a_draft_with_an_address_and_is_not_interrupted(visit, api):
    app = visit()
    app.box("你的意图").press_sequentially("Open a shop")
    app.page.wait_for_url(re.compile("/drafts/.+/1$"))
    app.page.keyboard.type(" in Leeds")
    expect(app.text("已保存")).to_be_visible()
    assert app.draft(api)["step1"]["intent"] == "Open a shop in Leeds"
    app.link("新建").click()
    expect(app.box("你的意图")).to_have_value("")
    app.page.go_back()
    expect(app.box("你的意图")).to_have_value("Open a shop in Leeds")


def test_a_failed_save_is_shown_and_made_up_for(visit, api):
    app = visit()
    app.page.route("**/api/roundtable-drafts", lambda route: route.abort())
    app.box("你的意图").fill(intent := an_intent())
    expect(app.text("尚未保存")).to_be_visible()
    app.page.unroute("**/api/roundtable-drafts")
    expect(app.text("已保存")).to_be_visible()
    assert app.draft(api)["title"] == intent


def test_a_failed_intake_loses_nothing_and_a_chain_is_picked_and_arranged(visit, api, provider):
    provider.script = meeting_where("intake", Fail(401))
    app = visit()
    app.type_and_send("你的意图", intent := an_intent())
    expect(app.page.get_by_role("alert")).to_contain_text("不接受这个密钥")
    app.button("跳过，直接选席位").click()
    expect(app.box("交给圆桌的议题")).to_have_value(intent)

    app.box("固定顺序").check()
    chain = api.ok("GET", "/api/roundtable-chains/business-case", params={"language": "zh"})
    app.button(chain["title"]).click()
    rows = app.page.get_by_role("list", name="发言顺序").get_by_role("listitem")
    rows.first.get_by_role("button", name="后移").click()
    rows.last.get_by_role("button", name="移除").click()
    app.button("数据").click()
    job = api.wait(app.start(api), "awaiting_input")
    first, second, *middle, _ = chain["seats"]
    assert api.speakers(job) == [second, first, *middle, "data", "leader"]


def test_an_intent_past_the_limit_is_kept_whole_and_not_sent(visit):
    app = visit()
    app.box("你的意图").fill("长" * 50_001)
    expect(app.page.get_by_role("alert")).to_contain_text("50,000")
    expect(app.button("继续")).to_be_disabled()
    assert len(app.box("你的意图").input_value()) == 50_001


def test_language_and_theme_follow_the_browser_and_can_be_switched(visit):
    def is_dark():
        return app.page.evaluate("parseInt(getComputedStyle(document.body).backgroundColor.slice(4))") < 60

    app = visit(locale="en-GB", color_scheme="dark")
    expect(app.text("What do you need to decide?")).to_be_visible()
    assert is_dark()
    app.button("Switch to light").click()
    app.button("中文").click()
    app.page.reload()
    expect(app.text("你要做什么决定？")).to_be_visible()
    assert (app.page.locator("html").get_attribute("lang"), is_dark()) == ("zh-CN", False)


def test_a_page_that_arrives_late_leaves_the_open_history_open(visit):
    app, held = visit("/knowledge"), []
    app.page.route(re.compile("/api/models"), lambda route: held.append(route), times=1)
    app.go("/").button("历史记录").click()
    until(lambda: app.box("搜索历史记录").is_visible() and held, "the request for the models")

    held[0].continue_()

    expect(app.box("你的意图")).to_be_visible()
    expect(app.box("搜索历史记录")).to_be_focused()
