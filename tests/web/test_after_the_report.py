"""Step 3 and what follows it."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.clients import DRAFTS
from tests.support.inboxes import MailServer, Webhook
from tests.support.meetings import Meeting, second_thoughts
from tests.support.processes import Service, environment_for
from tests.support.provider import Fail, Say, ScriptedProvider
from tests.support.traces import tables_holding
from tests.support.waiting import until
from tests.support.worksheets import LEASE, building
from tests.web.app import an_intent
from tests.web.pace import Pace
from tests.web.test_quality import SMALL_CONTROLS

PASSWORD = "一句够长的口令啊"
COMMENT = "租金太高 <img src=x onerror=alert(1)> **真的**"
PHONE = {"viewport": {"width": 390, "height": 844}}
NOTIFICATIONS = """window.told = [];
window.Notification = class { static permission = 'granted';
    constructor(title, {body}) { told.push([title, body]) } }"""


def is_fit_for_a_phone(app):
    assert (app.accessibility_faults(), app.page.evaluate(SMALL_CONTROLS)) == ([], [])
    return app.page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def look_away(app, service):
    app.go("/decisions")
    database = f"sqlite:///{service.home}/roundtable.db"
    until(lambda: "roundtable_watchers" not in tables_holding(database, "-"), "the stream to close")


def add_address(admin, url):
    admin.button("添加地址").click()
    admin.box("地址").fill(url)
    admin.box("接收谁的通知").select_option("lin")
    admin.button("保存").click()
    expect(admin.dialog).to_have_count(0)


def test_from_an_empty_home_to_a_recorded_decision(visit, tmp_path):
    with (
        ScriptedProvider() as provider,
        Webhook() as hook,
        MailServer() as mail,
        Service(environment_for(tmp_path / "home", provider.url)) as service,
    ):
        admin = visit("/settings/people", url=service.url)
        admin.box("用户名").fill("ada")
        admin.type_and_send("密码", PASSWORD)
        admin.button("邀请").click()
        admin.type_and_send("用户名", "Lin")
        invitation = admin.box("给 lin 的链接").input_value()
        admin.link("通知").click()
        add_address(admin, hook.url)
        add_address(admin, mail.url)
        admin.button("发送测试").first.click()
        expect(admin.text("已发送")).to_be_visible()

        lin = visit("", url=invitation)
        lin.url = service.url
        lin.type_and_send("密码", PASSWORD)
        pace = Pace(provider, "leader", script=building(LEASE, otherwise=Meeting(questions=["预算多少？"])))
        lin.set_the_table(intent := an_intent())
        expect(visit("", url=invitation).text("已被使用")).to_be_visible()
        lin.button("开始讨论").click()
        lin.button("后台挂起").click()
        expect(lin.text("已转入后台")).to_be_visible()
        look_away(lin, service)
        pace.let_go()

        def follow_notice(words):
            [told] = until(lambda: [each for each in hook.received if words in each["message"]], words)
            until(lambda: [each for each in mail.received if words in each.get_body().get_content()], "the mail")
            assert told["title"] == intent
            lin.page.goto(told["message"].split()[-1])

        follow_notice("有问题需要你回答")
        pace = Pace(provider, "report", script=building(LEASE, otherwise=Meeting(questions=["预算多少？"])))
        lin.button("Yes").click()
        expect(lin.turns.nth(2)).to_be_visible()
        look_away(lin, service)
        pace.let_go()
        follow_notice("报告已生成")
        expect(lin.report()).to_contain_text("决策简报")

        provider.script = lambda call: Say("因为三年净收益为正。") if call.role == "answer" else second_thoughts(call)
        lin.box("问谁").select_option(label="财务")
        lin.type_and_send("追问或修订", "为什么？")
        expect(lin.page.get_by_role("article", name="财务")).to_contain_text("因为三年净收益为正。")
        expect(lin.text("因为三年净收益为正。")).to_be_in_viewport()

        lin.button("分享").click()
        expect(lin.dialog.frame_locator("iframe").locator("body")).to_contain_text("决策简报")
        lin.box("允许读者评论").check()
        lin.button("生成链接").dblclick()
        expect(lin.button("撤销")).to_have_count(1)
        guest, asked = visit("/openapi.json", url=service.url, **PHONE), []
        guest.page.on("request", lambda request: asked.append(request.headers.get("referer", "")))
        guest.page.goto(link := lin.box("分享链接").input_value())
        expect(guest.report()).to_contain_text("Go ahead.")
        assert is_fit_for_a_phone(guest)
        guest.text("换个数试试").click()
        guest.type_and_send("月租金", "5.6万")
        expect(guest.dialog).to_contain_text("-¥36,000")
        guest.button("关闭").click()
        guest.box("你的名字").fill("王董")
        guest.box("你的评论").fill(COMMENT)
        guest.button("发送评论").click()
        expect(guest.text("已发送")).to_be_visible()
        assert not [each for each in asked if link.partition("#")[2] in each]

        follow_notice("有读者评论")
        lin.page.reload()
        lin.button("1 条评论").click()
        expect(lin.page.get_by_label("读者的评论")).to_contain_text(COMMENT)
        expect(lin.page.get_by_role("complementary")).to_contain_text("¥406,800")
        lin.button("交给圆桌").click()
        expect(lin.page.get_by_role("figure", name="访客 王董 的评论")).to_contain_text(COMMENT)
        lin.button("进入第三步").click()
        expect(lin.report()).to_contain_text("Go slowly")
        lin.button("对比版本").click()
        expect(lin.dialog.get_by_label("建议").locator("ins").first).to_contain_text("slowly")
        expect(lin.dialog.get_by_label("各席位的表决")).to_contain_text(re.compile("财务同意→反对"))
        assert lin.accessibility_faults() == []
        lin.button("关闭").click()

        lin.button("记录决定").click()
        lin.box("你的选择").fill("再等一年")
        lin.box("复盘日期").fill("2020-01-01")
        lin.button("保存").click()
        follow_notice("到了复盘")
        lin.link("决定").click()
        lin.page.get_by_role("link", name=re.compile("再等一年.*该复盘了")).click()
        lin.box("实际结果").fill("隔壁关门了")
        lin.type_and_send("月销售额", "14万")
        expect(lin.page.locator("li", has_text="月销售额")).to_contain_text("超出区间")
        expect(lin.page.get_by_label("圆桌当时的建议（第 2 版）")).to_contain_text("it costs too much now")
        lin.page.set_viewport_size(PHONE["viewport"])
        assert is_fit_for_a_phone(lin)
        lin.button("带到新的讨论").click()
        expect(lin.text("以往的决定")).to_be_visible()

        admin.link("成员").click()
        admin.button("移除 lin").click()
        admin.button("移除").click()
        expect(admin.text("已移除")).to_be_visible()
        guest.page.reload()
        expect(guest.text("已过期或已被撤销")).to_be_visible()
        assert (len(hook.received), len(mail.received), provider.unexpected) == (5, 4, [])


@pytest.fixture
def draft_id(api, provider):
    provider.script = building(LEASE)
    return api.wait(api.start(an_intent()))["draftId"]


def test_a_report_from_the_record_alone_is_drawn_again_and_then_rewritten(visit, api, provider):
    provider.script = lambda call: Fail(402) if call.role == "report" else Meeting()(call)
    app = visit(f"/drafts/{api.wait(api.start(an_intent()))['draftId']}/3")
    expect(app.report()).to_contain_text("报告未能写成")
    app.button("重新生成").click()
    expect(app.page.get_by_role("alert")).to_contain_text("报告未能改写")

    provider.script = Meeting()
    app.button("重试").click()
    expect(app.report()).to_contain_text("The plan")
    provider.script = second_thoughts
    app.box("改写").check()
    app.box("追问或修订").fill("短一点")
    app.page.reload()
    app.box("追问或修订").press("Enter")
    expect(app.report()).to_contain_text("The new plan")
    expect(app.box("追问或修订")).to_have_value("")
    app.box("版本").select_option("2")
    expect(app.report()).to_contain_text("The plan")


def test_changed_values_are_taken_to_a_revision(visit, api, provider, draft_id):
    provider.script = second_thoughts
    app = visit(f"/drafts/{draft_id}/3")
    app.type_and_send("月租金", "5.8万")
    app.button("按此修订").click()
    app.button("进入第三步").click()
    app.button("对比版本").click()
    expect(app.dialog.get_by_label("数字")).to_contain_text("¥43,700 → ¥58,000")
    app.button("关闭").click()
    app.box("版本").select_option("1")
    app.page.reload()
    expect(app.report()).to_contain_text("¥406,800")
    expect(app.page.get_by_role("complementary")).to_have_count(0)


def test_an_earlier_decision_is_attached_in_step_1(visit, api, draft_id, no_documents_left):
    api.ok("PUT", f"{DRAFTS}/{draft_id}/decision", json={"choice": "签三年"})
    app = visit()
    app.box("附上以往的决定…").select_option(draft_id)
    expect(app.page.get_by_role("button", name=re.compile("以往的决定"))).to_be_visible()


def test_the_browser_tells_of_what_is_new_and_not_of_what_was(visit, api, draft_id):
    app = visit("/openapi.json")
    app.page.add_init_script(NOTIFICATIONS)
    with app.page.expect_response("**/api/notices"):
        app.go("/decisions")
    api.wait(api.start(intent := an_intent()))
    app.page.wait_for_function("() => told.length")
    assert app.page.evaluate("told") == [[intent, "报告已生成。"]]
