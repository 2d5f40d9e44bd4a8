import re
import threading
from pathlib import Path
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from tests.support.documents import pdf
from tests.support.provider import Fail, Say
from tests.support.routers import Routing, plain_answer, using
from tests.support.waiting import until

FORMULAS = "\\(x^2\\), $a_1*b*\\{c\\}$ and\n\\[\n- a \\\\ b\n\\]"
NO_FORMULAS = r"$5 *or* $6, \[x\], `\(y\)`"


@pytest.mark.usefixtures("no_documents_left")
def test_a_document_is_added_searched_cited_and_deleted(visit, provider):
    app = visit("/knowledge")
    held = []
    app.page.route("**/api/knowledge/documents?language=zh", lambda route: held.append(route), times=1)
    app.choose_files(
        {"员工手册.pdf": pdf("公司简介", "员工每年享有年假二十七天。"), "加密.pdf": pdf("Secret", password="x")}
    )
    app.link("提问").click()
    app.link("知识库").click()
    until(lambda: app.text("正在读取 员工手册.pdf").is_visible() and held, "the upload")
    held[0].continue_()
    expect(app.text("密码")).to_be_visible()
    app.link("提问").click()
    app.link("知识库").click()
    expect(app.text("密码")).to_be_visible()
    app.box("搜索文档内容").fill("年假")
    expect(app.text("第 2 页")).to_be_visible()
    assert app.accessibility_faults() == []

    provider.script = Routing(
        ("fast", "rag"), ("fast",), lambda call: Say("二十七天 [1]。") if call.agent == "rag" else plain_answer(call)
    )
    app.link("提问").click()
    app.type_and_send("你的问题", "员工每年有几天年假？")
    app.text(re.compile("→.*检查通过")).click()
    expect(app.page.get_by_label("路由过程")).to_contain_text(
        "路由理由：It fits.检查意见：A part is left out.遗漏：what fast left out"
    )
    assert "The answer of fast" not in app.page.content()
    assert app.accessibility_faults() == []
    app.button("来源 1").click()
    expect(app.dialog).to_contain_text(re.compile("员工手册.pdf.*第 2 页.*年假二十七天"))
    app.button("关闭").click()

    app.button("交给圆桌讨论").click()
    expect(app.box("你的意图")).to_have_value("员工每年有几天年假？")

    expect(app.button("移除员工手册.pdf")).to_be_visible()

    app.link("知识库").click()
    app.choose_files({"员工手册.pdf": pdf("员工每年享有年假三十天。")})
    expect(app.text("较早的同名文档")).to_be_visible()
    expect(app.page.get_by_role("listitem").last).to_contain_text(re.compile("较早版本.*2 个段落"))
    app.button("替换").click()
    expect(app.page.get_by_role("listitem").last).to_contain_text(re.compile("已被替换.*2 个段落"))
    for left in (1, 0):
        app.button("删除员工手册.pdf").first.click()
        app.button("删除").click()
        expect(app.dialog).to_have_count(0)
        expect(app.button("删除员工手册.pdf")).to_have_count(left)
    expect(app.text("还没有文档")).to_be_visible()


def test_a_fixed_mode_hands_back_a_file_and_the_thread_is_kept(visit, provider):
    question = f"写一份清单 {uuid4().hex[:6]}"
    provider.script = using(
        ("write_file", {"path": "清单 #1.md", "content": "- 租约"}), then=f"写好了。{FORMULAS}\n\n{NO_FORMULAS}"
    )
    app = visit("/ask")
    app.box("模式").select_option("taskChat")
    app.page.reload()
    expect(app.box("模式")).to_have_value("taskChat")
    app.type_and_send("你的问题", question)

    with app.page.expect_download() as download:
        app.link("清单 #1.md").click()

    assert Path(download.value.path()).read_text(encoding="utf-8") == "- 租约"
    assert {call.role for call in provider.calls} == {"answer"}
    app.link("全部提问").click()
    app.link(question).click()
    expect(app.page.locator(".prose p")).to_have_text([f"写好了。{FORMULAS}", r"$5 or $6, [x], \(y\)"])


def test_a_question_is_stopped_fails_and_is_asked_again(visit, provider):
    def assert_listed_as(mark):
        app.link("全部提问").click()
        expect(app.page.get_by_role("listitem").filter(has_text=first)).to_contain_text(mark)
        app.link(first).click()

    first = f"你好？{uuid4().hex[:6]}"
    provider.script = Routing(answer=lambda call: Say("迟到的回答", hold=threading.Event()))
    app = visit("/ask")
    app.type_and_send("你的问题", first)
    expect(app.text("正在作答")).to_be_visible()
    until(lambda: any(call.role == "answer" for call in provider.calls), "the answer's call")
    assert_listed_as("进行中")
    app.button("停止").click()
    expect(app.text("已停止，未作答")).to_be_visible()

    provider.script = lambda call: Fail(401)
    app.button("重试").click()
    expect(app.text("服务商不接受这个密钥")).to_be_visible()
    expect(app.turns).to_have_text([first])
    assert_listed_as("出错")

    provider.script = Routing(["fast"] * 3, failing=["fast"])
    app.type_and_send("你的问题", "还在吗？")
    expect(app.page.get_by_role("status").filter(has_text="结果可能不完整")).to_be_visible()
    expect(app.page.get_by_text("结果可能不完整")).to_have_count(1)
    expect(app.text("服务商不接受这个密钥")).to_be_visible()
    expect(app.button("重试")).to_have_count(0)
    app.button("交给圆桌讨论").click()
    expect(app.box("你的意图")).to_have_value(f"{first}\n\n还在吗？")
