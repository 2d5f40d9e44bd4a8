"""What holds on every screen: text stays text, all can use it, and it stays light."""

import gzip
import json
import re

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from playwright.sync_api import expect

from api import web
from tests.api.jobs.scripts import meeting_where
from tests.support.clients import DRAFTS
from tests.support.documents import pdf
from tests.support.meetings import Meeting, dispatch, question
from tests.support.provider import Say
from tests.web.app import an_intent, table_of
from tests.web.pace import Pace
from tests.web.test_intent import ASKS

# A box that is ticked is hit by its label. A link within a line of text is part of that text.
SMALL_CONTROLS = """() => [...document.querySelectorAll('a, button, input, select, summary, textarea')]
    .filter(it => it.checkVisibility() && getComputedStyle(it).display != 'inline' && !it.closest('.prose, .citing'))
    .map(it => [it, it.closest('label') ?? it])
    .filter(([it, target]) => Math.min(target.offsetWidth, target.offsetHeight) < 44)
    .map(([it, target]) => `${target.offsetWidth}x${target.offsetHeight} ${it.outerHTML.slice(0, 200)}`)"""


def test_markup_from_users_and_models_runs_nothing_and_fetches_nothing(visit, service, api, provider):
    bait = f"{service.url}/bait"  # On our own origin, so that the page's policy is not what stops it.
    name = f"<img src={bait} onerror=ran()>"
    markup = f"{name}<script>ran()</script><iframe src={bait}></iframe>\n\n![pixel]({bait}) [go](javascript:ran())"
    leading = [question(markup, [name]), dispatch(["odd"], markup, markup), Say(f"We go ahead. {markup}")]
    replies = {
        "seat": Say(f"{markup}\nPOSITION: object - {name}", reasoning=markup),
        "vote": Say(f"POSITION: object - {name}"),
        "report": Say(json.dumps(dict.fromkeys(["title", "summary", "recommendation"], markup))),
    }
    provider.script = lambda call: leading.pop(0) if call.role == "leader" else replies[call.role]
    app, asked = visit(bypass_csp=True), []
    app.page.context.expose_function("ran", lambda: asked.append("a script ran"))
    app.page.context.on("request", lambda request: "bait" in request.url and asked.append(request.url))

    job = api.start(markup, selectedAgents=[{"agentId": "odd", "name": name, "soul": "Object."}])
    app.entry("<img src=").click()
    expect(app.stage("odd")).to_contain_text(name)
    app.button(name).click()
    app.button("查看").click()
    expect(app.report()).to_contain_text("<script>ran()</script>")
    expect(app.turns.nth(3)).to_contain_text(re.compile(re.escape("<script>ran()</script>") + ".*图片：pixel", re.S))
    assert app.page.locator("main").locator("img, script, a[href^=javascript]").count() == 0
    expect(app.go(f"/drafts/{job['draftId']}/1").box("交给圆桌的议题")).to_have_value(markup)
    assert asked == []


@pytest.mark.parametrize(
    "options",
    [{"color_scheme": "light"}, {"color_scheme": "dark", "viewport": {"width": 390, "height": 844}}],
    ids=["light-wide", "dark-phone"],
)
@pytest.mark.usefixtures("no_documents_left")
def test_no_screen_has_a_serious_accessibility_fault_scrolls_sideways_or_is_too_fine_for_a_finger(
    visit, api, provider, options
):
    def check(words):
        expect(app.text(words)).to_be_visible()
        assert app.accessibility_faults() == [], words
        assert app.page.evaluate("document.documentElement.scrollWidth <= innerWidth"), words
        assert not is_phone or app.page.evaluate(SMALL_CONTROLS) == [], words

    table = Say("| 方案 | 投入 |\n|---|---|\n| 自建 | 800 |\n\n- [x] 已核实\nPOSITION: object - 太贵", reasoning="想")
    script = meeting_where("strategy", table, meeting=Meeting(questions=["何时开业？"]))
    pace = Pace(provider, "finance", script=meeting_where("intake", Say(json.dumps(ASKS)), meeting=script))
    app, is_phone = visit("/knowledge", **options), "viewport" in options
    if is_phone:
        app.choose_files({"租约.pdf": pdf("第二家店的年租金为 86.4 万元。")})
        check("个段落")
        expect(app.go("/ask").box("你的问题")).to_be_visible()
        check("提问")
    app.go("/")
    check("你要做什么决定？")
    app.type_and_send("你的意图", intent := an_intent())
    check("预算多少？")
    app.button("跳过，直接选席位").click()
    app.box("固定顺序").check()
    check("套用链路")
    app.box("总控调度").check()
    for seat in ("战略", "财务", "反方"):
        app.box(seat).check()
    check("安排圆桌")
    app.start(api)
    check("何时开业？")
    app.button("Yes").click()
    check("The view of")
    app.entry(intent)
    check("进行中")
    app.entry(intent).click()
    check("停止后台")
    app.page.keyboard.press("Escape")
    pace.let_go()
    check("待确认")
    app.button("进入第三步").click()
    expect(app.box("追问或修订")).to_be_visible()
    check("分享")
    for opener, words in (("导出", "打印"), ("记录决定", "你的选择"), ("分享", "链接打开后看到的内容")):
        app.button(opener).click()
        check(words)
        app.page.keyboard.press("Escape")
    for tab, opener in (("seats", "新建席位"), ("chains", "新建链路"), ("models", "添加模型")):
        app.go(f"/settings/{tab}")
        expect(app.page.locator("main li").first).to_be_visible()
        check(opener)
        app.button(opener).click()
        check("取消")
    app.go("/settings/account")
    check("未开启登录")
    for path, words in (
        ("/settings/people", "此后必须登录"),
        ("/settings/notices", "还没有地址"),
        ("/decisions", "决定"),
    ):
        expect(app.go(path).page.locator("main h1")).to_be_visible()
        check(words)


def test_the_history_and_the_dialog_are_worked_by_keyboard(visit, api, provider):
    Pace(provider, "strategy")
    api.start(intent := an_intent())
    app = visit()
    expect(app.box("你的意图")).to_be_focused()
    app.button("历史记录").press("Enter")
    expect(app.entry(intent)).to_be_visible()
    for key in ("ArrowDown", "Enter"):
        app.page.keyboard.press(key)
    expect(app.stage("strategy")).to_be_visible()
    expect(app.dialog.locator(":focus")).to_have_count(1)
    app.page.keyboard.press("Escape")
    expect(app.button("历史记录")).to_be_focused()


def test_a_long_talk_is_all_there_and_streaming_touches_only_the_live_turn(visit, api, provider):
    pace, paced = Pace(provider, "leader"), provider.script
    provider.script = lambda call: Say("前情提要。") if call.role == "summary" else paced(call)
    long_turn = "## 要点\n\n" + "- **现金流**是关键，租金不能超过营收的一成五。\n" * 40
    dialogues = [{"agentId": "finance", "content": f"{long_turn}\n第 {number} 段"} for number in range(130)]
    draft = api.ok("POST", DRAFTS, json={"step2": {"dialogues": dialogues}})
    app = visit(
        table_of(api.start(an_intent(), draftId=draft["id"], threadIds={"finance": draft["id"]}, attended=True))
    )
    expect(app.turns).to_have_count(130)
    expect(app.speaking).to_be_in_viewport()

    app.page.mouse.move(500, 400)
    app.page.mouse.wheel(0, -4000)
    expect(app.button("回到最新")).to_be_visible()
    app.turns.evaluate_all(
        "all => { window.touched = 0; const watcher = new MutationObserver(changes => touched += changes.length);"
        "const anything = {subtree: true, childList: true, attributes: true, characterData: true};"
        "all.forEach(it => watcher.observe(it, anything)) }"
    )
    pace.let_go()
    expect(app.text("待确认")).to_be_visible()
    expect(app.turns.last).not_to_be_in_viewport()
    assert app.page.evaluate("touched") == 0
    app.button("回到最新").click()
    expect(app.turns.last).to_be_in_viewport()


def test_the_first_load_is_under_250_kb_of_gzipped_script(visit):
    app, scripts = visit("/openapi.json"), []
    app.page.on("response", lambda response: response.request.resource_type == "script" and scripts.append(response))
    expect(app.go("/").box("你的意图")).to_be_visible()
    assert {each.headers["content-encoding"] for each in scripts} == {"gzip"}
    assert 0 < sum(len(gzip.compress(each.body(), 6)) for each in scripts) < 250_000


def test_without_the_built_app_the_page_says_what_to_install(tmp_path):
    app = FastAPI()
    web.install(app, tmp_path)
    response = TestClient(app).get("/")
    assert (response.status_code, "Node.js 20.19" in response.text) == (200, True)
