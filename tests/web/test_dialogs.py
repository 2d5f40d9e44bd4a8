"""Dialogs keep the focus and what was typed in them, and a finger can hit every control."""

import json

import pytest
from playwright.sync_api import expect

from tests.service.scripts import meeting_where
from tests.service.shared_state import CHAINS
from tests.support.clients import DRAFTS
from tests.support.documents import pdf
from tests.support.meetings import Meeting
from tests.support.provider import Say
from tests.web.app import an_intent, table_of
from tests.web.test_intent import ASKS

# A box that is ticked is hit by its label. A link within a line of text is part of that text.
SMALL_CONTROLS = """() => [...document.querySelectorAll('a, button, input, select, summary, textarea')]
    .filter(it => it.checkVisibility() && getComputedStyle(it).display != 'inline' && !it.closest('.prose'))
    .map(it => [it, it.closest('label') ?? it])
    .filter(([it, target]) => Math.min(target.offsetWidth, target.offsetHeight) < 44)
    .map(([it, target]) => `${target.offsetWidth}x${target.offsetHeight} ${it.outerHTML.slice(0, 200)}`)"""


def test_escape_and_the_cross_ask_before_a_form_is_thrown_away(visit, api, provider):
    provider.script = Meeting()
    job = api.start(an_intent())
    api.wait(job)
    app = visit(table_of(job))
    opener = app.turns.nth(1).get_by_role("button", name="假如")
    opener.click()
    app.page.keyboard.press("Escape")
    expect(opener).to_be_focused()

    opener.click()
    supposition = app.dialog.get_by_role("textbox")
    expect(supposition).to_be_focused()
    supposition.fill("假如租金翻倍")
    app.page.keyboard.press("Escape")
    app.button("继续编辑").click()
    expect(supposition).to_be_focused()
    app.button("关闭").click()
    expect(app.dialog.get_by_role("alert")).to_have_text("这里填写的内容还没有保存。")
    expect(supposition).to_have_value("假如租金翻倍")
    app.button("放弃").click()
    expect(opener).to_be_focused()


def test_the_focus_outlasts_a_button_that_is_disabled_busy_or_gone(visit, api):
    api.ok("POST", CHAINS, json={"title": "焦点", "seats": ["finance", "sceptic"]})
    app, held = visit("/settings/chains"), []
    app.button("编辑焦点").click()
    expect(app.box("名称")).to_be_focused()
    app.button("将反方前移").press("Enter")
    expect(app.button("将反方前移")).to_be_disabled()
    expect(app.button("将反方前移")).to_be_focused()
    app.button("将财务前移").press("Enter")
    app.button("将财务后移").press("Enter")
    expect(app.button("将财务后移")).to_be_focused()

    app.page.route(f"**{CHAINS}/*", lambda route: held.append(route), times=1)
    app.button("保存").press("Enter")
    expect(app.button("保存")).to_be_disabled()
    expect(app.button("保存")).to_be_focused()
    held[0].continue_()
    expect(app.button("编辑焦点")).to_be_focused()

    app.button("删除焦点").click()
    expect(app.button("取消")).to_be_focused()
    app.button("删除").click()
    expect(app.page.locator("main ul")).to_be_focused()
    app.page.keyboard.press("Tab")
    expect(app.page.locator("main ul button").first).to_be_focused()


def test_a_dialog_from_the_history_takes_the_focus_and_gives_it_back(visit, api):
    api.ok("POST", DRAFTS, json={"title": (title := an_intent())})
    app = visit()
    for answer in ("取消", "删除"):
        app.entry(title).hover()
        app.button(f"删除{title}").click()
        expect(app.button("取消")).to_be_focused()
        app.button(answer).click()
        expect(app.button("历史记录")).to_be_focused()


@pytest.mark.usefixtures("no_documents_left")
def test_every_control_on_a_phone_is_44_px(visit, api, provider):
    def check(words):
        expect(app.text(words)).to_be_visible()
        assert app.page.evaluate(SMALL_CONTROLS) == [], words
        assert app.page.evaluate("document.documentElement.scrollWidth <= 390"), words

    provider.script = meeting_where("intake", Say(json.dumps(ASKS)), meeting=Meeting(questions=["何时开业？"]))
    app = visit("/knowledge", viewport={"width": 390, "height": 844})
    app.choose_files({"租约.pdf": pdf("第二家店的年租金为 86.4 万元。")})
    check("个段落")
    app.go("/ask")
    expect(app.box("你的问题")).to_be_visible()
    check("提问")
    app.go("/")
    check("你要做什么决定？")
    app.type_and_send("你的意图", intent := an_intent())
    check("预算多少？")
    app.button("跳过，直接选席位").click()
    app.box("固定顺序").check()
    check("套用链路")
    app.box("总控调度").check()
    for seat in ("战略", "财务"):
        app.box(seat).check()
    check("安排圆桌")
    app.start(api)
    check("何时开业？")
    app.entry(intent)
    check(intent)
    app.entry(intent).click()
    check("停止后台")
    app.page.keyboard.press("Escape")
    app.button("Yes").click()
    expect(app.button("进入第三步")).to_be_visible()
    check("待确认")
    app.button("进入第三步").click()
    check("打印")
    for tab, opener in (("seats", "新建席位"), ("chains", "新建链路"), ("models", "添加模型")):
        app.go(f"/settings/{tab}")
        expect(app.page.locator("main li").first).to_be_visible()
        check(opener)
        app.button(opener).click()
        check("取消")
