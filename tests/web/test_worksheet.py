import re
import threading
import zipfile

import pytest
from playwright.sync_api import expect

from tests.support.meetings import Meeting
from tests.support.provider import Say
from tests.support.routers import Routing, using
from tests.support.waiting import until
from tests.support.worksheets import LEASE, building
from tests.web.app import an_intent, table_of
from tests.web.test_quality import SMALL_CONTROLS

PAYBACK = {"name": "payback", "label": "<b>回本</b>", "formula": "fit_out / sales"}
WRONG_SUM = "年租金 4.37万 × 12 = **54.44万元**，不低。"


def panel_of(app):
    return app.page.get_by_role("complementary", name="测算表")


def figure(app):
    return panel_of(app).locator("strong")


@pytest.fixture
def finished(api, provider):
    provider.script = building(LEASE | {"lines": [*LEASE["lines"], PAYBACK]})
    return api.wait(api.start(an_intent()))


@pytest.mark.usefixtures("no_documents_left")
def test_it_fills_as_seats_speak_and_changed_values_go_back_to_the_table(visit, api, provider):
    first, second = threading.Event(), threading.Event()
    lease = api.add_document("租约.txt", "第二家店的月租金为 43700 元。".encode())
    update = {"lines": [{"name": "fit_out", "value": 216000, "basis": "新报价"}]}
    script = building(LEASE, otherwise=building(update, "finance"))

    def held(call):
        if call.role == "seat":
            (first if call.agent == "strategy" else second).wait(120)
        return script(call)

    provider.script = held
    job = api.start(an_intent(), attended=True, documentIds=[lease["id"]], blindOpening=False)
    app = visit(table_of(job))
    expect(app.turns).to_have_count(1)
    expect(panel_of(app)).to_have_count(0)
    first.set()
    expect(figure(app)).to_have_text("¥406,800")
    expect(app.turns.nth(1)).to_contain_text("测算表：月租金 ¥43,700 · 月销售额 ¥200,000 · 毛利率 30%")
    expect(panel_of(app)).to_contain_text("临界值 ¥55,000")
    panel_of(app).locator(".citing button").click()
    expect(app.dialog).to_contain_text("43700 元")
    app.page.keyboard.press("Escape")

    app.type_and_send("月租金", "5.6万")
    expect(figure(app)).to_have_text("-¥36,000")
    second.set()
    expect(figure(app)).to_have_text("-¥72,000")
    expect(panel_of(app)).to_contain_text("不值得做")
    panel_of(app).get_by_title("装修的修改记录").click()
    expect(app.page.get_by_role("list", name="装修的修改记录")).to_contain_text("¥180,000")
    assert app.accessibility_faults() == []

    api.wait(job, "awaiting_input")
    app.button("交给圆桌").click()
    expect(panel_of(app).get_by_title("月租金的修改记录")).to_contain_text("你")
    expect(app.button("全部还原")).to_have_count(0)
    expect(figure(app)).to_have_text("-¥72,000")
    api.act(job, "cancel")


def test_values_are_typed_kept_reset_and_forked(visit, finished, provider):
    app, calls = visit(table_of(finished)), len(provider.calls)
    for label, typed, result in [
        ("毛利率", "8%", "-¥1,177,200"),
        ("毛利率", "３０", "¥406,800"),
        ("装修", "-4,200", "¥591,000"),
    ]:
        app.type_and_send(label, typed)
        expect(figure(app)).to_have_text(result)
    app.type_and_send("月租金", "4,20")
    expect(app.text("无法识别这个数字")).to_be_visible()
    app.type_and_send("月销售额", "0")
    expect(panel_of(app).get_by_role("alert")).to_contain_text("payback 的除数为零")
    expect(figure(app)).to_have_text("¥591,000")
    expect(app.button("另开假设")).to_be_disabled()
    app.button("还原月销售额").click()
    expect(panel_of(app).get_by_role("alert")).to_have_count(0)

    app.go(f"/drafts/{finished['draftId']}/3")
    expect(figure(app)).to_have_text("¥591,000")
    expect(panel_of(app)).to_contain_text("<b>回本</b>")
    with app.page.expect_download() as download:
        app.link("下载 Excel 文件").click()
    assert zipfile.is_zipfile(download.value.path())
    assert len(provider.calls) == calls

    app.button("另开假设").click()
    app.page.wait_for_url(re.compile("/2$"))
    expect(panel_of(app).get_by_title("装修的修改记录")).to_contain_text("你")
    expect(figure(app)).to_have_text("¥591,000")
    app.button("停止").click()


def test_a_slider_has_one_request_in_flight_and_its_last_value_wins(visit, finished):
    app, held = visit(table_of(finished)), []
    expect(panel_of(app)).to_contain_text("值得做")

    def hold(route):
        """An analysis never comes."""
        if not route.request.post_data_json["analyse"]:
            held.append(route)

    app.page.route("**/recalculate", hold)
    slider = app.box("月租金滑块")
    for _ in range(5):
        slider.press("ArrowRight")
    expect(slider).to_have_attribute("aria-valuetext", "¥44,200")
    assert len(held) == 1
    held[0].continue_()
    expect(figure(app)).to_have_text("¥403,200")
    until(lambda: slider.is_visible() and len(held) == 2, "the second request")
    held[1].continue_()
    expect(figure(app)).to_have_text("¥388,800")
    expect(app.text("正在更新概率")).to_be_visible()
    app.button("全部还原").click()
    expect(figure(app)).to_have_text("¥406,800")


def test_on_a_phone_it_opens_from_a_bar(visit, finished):
    app = visit(table_of(finished), viewport={"width": 390, "height": 844}, has_touch=True, color_scheme="dark")
    app.page.get_by_role("button", name="换个数试试").click()
    app.box("月租金滑块").fill("56000")
    expect(app.dialog).to_contain_text("不值得做")
    app.text("各期数值").click()
    assert app.dialog.evaluate("it => [it, ...it.children].every(each => each.scrollWidth <= innerWidth)")
    assert (app.page.evaluate(SMALL_CONTROLS), app.accessibility_faults()) == ([], [])


def test_a_wrong_sum_is_marked_in_a_bubble_and_in_an_answer(visit, api, provider):
    provider.script = lambda call: Say(WRONG_SUM) if call.role == "seat" else Meeting()(call)
    app = visit(table_of(api.wait(api.start(an_intent()))))
    expect(app.turns.nth(1).locator("mark")).to_have_text(["4.37万 × 12 = ", "54.44万元"])
    expect(app.turns.nth(1).locator("ins")).to_have_text("应为 52.44万元")

    provider.script = Routing(answer=using(then=f"{WRONG_SUM}另有 12 × 12 = 154。"))
    app.go("/ask")
    app.page.locator("textarea").fill("年租金是多少？")
    app.page.keyboard.press("Enter")
    expect(app.page.locator("ins")).to_have_text(["应为 52.44万元", "应为 144"])
    expect(app.page.locator("blockquote")).to_have_count(0)


def test_blind_seats_clash_and_a_scale_keeps_still_under_a_drag(visit, api, provider):
    other = {"lines": [{"name": "fit_out", "value": 216000}]}
    provider.script = building(LEASE, otherwise=building(other, "finance"))
    app = visit(table_of(api.wait(api.start(an_intent(), blindOpening=True))))
    expect(panel_of(app)).to_contain_text("后一种记为 fit_out_finance")
    expect(panel_of(app)).to_contain_text("值得做")

    slider = app.box("月租金滑块")
    slider.hover()
    box = slider.bounding_box()
    app.page.mouse.down()
    app.page.mouse.move(box["x"] + box["width"] + 5, box["y"] + box["height"] / 2, steps=8)
    expect(panel_of(app)).to_contain_text("不值得做")
    assert (slider.input_value(), slider.get_attribute("max"), slider.bounding_box()) == ("65000", "65000", box)
