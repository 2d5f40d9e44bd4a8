"""Files at the table: what is said before the start, files that come later, and a citation's way to its place."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.meetings import Meeting
from tests.support.provider import Say
from tests.support.routers import Routing, tool_results, using
from tests.support.scans import scanned_lease
from tests.web.app import an_intent

pytestmark = pytest.mark.usefixtures("no_documents_left")

LEASE = (
    "# 租约\n\n"
    + "".join(f"## 第{n}条\n\n本条约定第 {n} 项。\n\n" for n in range(1, 131))
    + "租金 ~~4,200~~ 3,650 元。"
)
LEDGER = "门店,销售额\n" + "".join(f"沿河第{n % 7}分店,{n}\n" for n in range(9000))
SQL = 'SELECT SUM("销售额") AS 合计 FROM 流水'


def script(call):
    if call.role != "seat":
        return Meeting()(call)
    rent = re.findall(r'cite="(\[\d+\])"', call.text[: call.text.index("3,650")])[-1]
    total = re.findall(r'cite="(\[\d+\])"', "".join(tool_results(call)))
    return using(
        ("query_table", {"sql": SQL}), then=f"租金不高 {rent}。销售很好 {''.join(total)}。\n立场：同意 - 可行"
    )(call)


def test_a_talk_says_what_it_will_read_and_its_citations_open_at_their_place(visit, api, provider):
    provider.script = script
    app = visit()
    app.choose_files({"租约.md": LEASE.encode(), "流水.csv": LEDGER.encode()})
    expect(app.button("移除流水.csv")).to_be_visible()
    app.set_the_table(an_intent())
    outlook = app.page.get_by_role("region", name="预计情况")
    expect(outlook).to_contain_text(re.compile("租约.md读全文.*流水.csv只读一部分.*调用模型约 13 次"))
    assert app.accessibility_faults() == []
    job = app.start(api)
    api.wait(job, "awaiting_input")

    app.button("来源 130").first.click()
    app.button("在文档中查看").click()
    cited = app.dialog.last.locator("[aria-current=true]")
    expect(cited).to_have_text("第130条本条约定第 130 项。 租金 4,200 3,650 元。")
    expect(cited).to_be_in_viewport()
    expect(cited.locator("s")).to_have_text("4,200")
    assert app.accessibility_faults() == []
    app.button("上一部分").click()
    expect(app.dialog.last).to_contain_text("第1条")
    app.page.keyboard.press("Escape")
    app.page.keyboard.press("Escape")

    app.page.get_by_role("button", name=re.compile("流水.csv 查询")).first.click()
    expect(app.dialog.locator("pre")).to_have_text(SQL)
    expect(app.dialog.get_by_role("cell")).to_have_text("40495500")
    app.button("关闭").click()

    app.choose_files({"报价.txt": "屋顶 <i>九千</i> 元".encode()})
    expect(app.button("移除报价.txt")).to_be_visible()
    app.button("发送").click()
    app.button("报价.txt").click()
    expect(app.dialog).to_contain_text("屋顶 <i>九千</i> 元")
    assert len(api.job(job)["documentIds"]) == 3
    api.act(job, "cancel")


def test_a_question_takes_a_scan_and_its_follow_up_and_its_roundtable_keep_it(visit, provider):
    provider.script = Routing(answer=lambda call: Say(f"有 {call.text.count('</document>')} 份文件。"))
    app = visit("/ask")
    app.choose_files({"扫描件.pdf": scanned_lease(1)})
    expect(app.text("共 1 页扫描件")).to_be_visible()
    expect(app.text("OCR")).to_be_visible()
    expect(app.button("移除扫描件.pdf")).to_be_visible()
    app.type_and_send("你的问题", "租金是多少？")
    expect(app.text("有 1 份文件")).to_be_visible()
    app.type_and_send("你的问题", "为什么？")
    expect(app.page.get_by_text("有 1 份文件")).to_have_count(2)
    app.button("交给圆桌讨论").last.click()
    expect(app.box("你的意图")).to_have_value("租金是多少？\n\n为什么？")
    expect(app.button("移除扫描件.pdf")).to_be_visible()
