import re
import threading
from pathlib import Path
from uuid import uuid4

import pytest
from playwright.sync_api import expect

from tests.support.documents import pdf, scanned_pdf
from tests.support.provider import Fail, Say
from tests.support.routers import Routing, plain_answer, using
from tests.support.waiting import until


@pytest.mark.usefixtures("no_documents_left")
def test_a_document_is_added_searched_cited_and_deleted(visit, provider):
    app = visit("/knowledge")
    app.choose_files({"扫描件.pdf": scanned_pdf(), "员工手册.pdf": pdf("公司简介", "员工每年享有年假二十七天。")})
    expect(app.text("这是扫描件")).to_be_visible()
    app.box("搜索文档内容").fill("年假")
    expect(app.text("第 2 页")).to_be_visible()
    assert app.accessibility_faults() == []

    provider.script = Routing(
        ("fast", "rag"), ("fast",), lambda call: Say("二十七天 [1]。") if call.agent == "rag" else plain_answer(call)
    )
    app.link("提问").click()
    app.type_and_send("你的问题", "员工每年有几天年假？")
    app.text(re.compile("→.*检查通过")).click()
    expect(app.text("遗漏：what fast left out")).to_be_visible()
    assert "The answer of fast" not in app.page.content()
    assert app.accessibility_faults() == []
    app.button("来源 1").click()
    expect(app.dialog).to_contain_text(re.compile("员工手册.pdf.*第 2 页.*年假二十七天"))
    app.button("关闭").click()

    app.button("交给圆桌讨论").click()
    expect(app.box("你的意图")).to_have_value("员工每年有几天年假？")

    app.link("知识库").click()
    app.button("删除员工手册.pdf").click()
    app.button("删除").click()
    expect(app.text("还没有文档")).to_be_visible()


def test_a_fixed_mode_hands_back_a_file_and_the_thread_is_kept(visit, provider):
    question = f"写一份清单 {uuid4().hex[:6]}"
    provider.script = using(("write_file", {"path": "清单 #1.md", "content": "- 租约"}), then="写好了。")
    app = visit("/ask")
    app.box("模式").select_option("taskChat")
    app.type_and_send("你的问题", question)

    with app.page.expect_download() as download:
        app.link("清单 #1.md").click()

    assert Path(download.value.path()).read_text(encoding="utf-8") == "- 租约"
    assert {call.role for call in provider.calls} == {"answer"}
    app.link("全部提问").click()
    app.link(question).click()
    expect(app.text("写好了。")).to_be_visible()


def test_a_question_is_stopped_fails_and_is_asked_again(visit, provider):
    provider.script = Routing(answer=lambda call: Say("迟到的回答", hold=threading.Event()))
    app = visit("/ask")
    app.type_and_send("你的问题", "你好？")
    expect(app.text("正在作答")).to_be_visible()
    until(lambda: any(call.role == "answer" for call in provider.calls), "the answer's call")
    app.button("停止").click()
    expect(app.text("已停止，未作答")).to_be_visible()

    provider.script = lambda call: Fail(401)
    app.button("重试").click()
    expect(app.text("服务商不接受这个密钥")).to_be_visible()

    provider.script = Routing()
    app.button("重试").click()
    expect(app.text("The answer of fast.")).to_be_visible()
