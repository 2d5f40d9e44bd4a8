"""The service's errors are shown in the app's language, with their names, limits, files and lines."""

import re

from playwright.sync_api import expect

from tests.api.jobs.shared_state import home_files
from tests.support.clients import JOBS
from tests.support.provider import Fail
from tests.web.app import an_intent, table_of

FILES = {
    "agents/baker/SOUL.md": "You bake.",
    "agents/baker/config.yaml": "name: Tom\nmodel_settings: {temperature: 3}",
    "agents/cook/SOUL.md": "You cook.",
    "agents/cook/config.yaml": "model: gone",
    "config.yaml": "models: [{name: My (work), model: openai/m, api_key: $NOT_SET_ANYWHERE}]",
}


def test_settings_explain_in_chinese(visit, service):
    with home_files(service, FILES):
        app = visit("/settings/seats", locale="en-US")
        expect(app.text("line 2: model_settings.temperature: Input should be less than or equal to 2")).to_be_visible()
        app.button("中文").click()
        path = service.home / "agents/baker/config.yaml"
        expect(app.page.get_by_role("alert")).to_have_text(f"{path} 第 2 行：model_settings.temperature：不能大于 2")
        expect(app.text("config.yaml 中没有名为 'gone' 的模型，将改用圆桌的模型或默认模型。")).to_be_visible()

        app.button("新建席位").click()
        app.box("名称").fill("Cook")
        app.box("提示词").fill("做菜。")
        app.button("保存").click()
        expect(app.dialog.get_by_role("alert")).to_have_text("已有标识为 'cook' 的席位。请直接编辑它，或换一个标识。")
        app.button("取消").click()

        app.link("模型").click()
        expect(app.text("模型 My (work) 需要环境变量 NOT_SET_ANYWHERE，请设置后重启服务。")).to_be_visible()
        app.button("添加模型").click()
        app.button("OpenAI 兼容接口").click()
        for box, text in {"接口地址": "网关", "API 密钥": "两个 词", "模型": "m"}.items():
            app.box(box).fill(text)
        app.button("保存并测试").click()
        expect(app.dialog.get_by_role("alert")).to_have_text(
            "API 密钥：只需填写密钥本身，不能带空格或其他文字，请重新粘贴；"
            "接口地址：请填写网址，如 https://api.example.com/v1"
        )


def test_a_stored_error_follows_the_switch_and_stays_english_in_the_api(visit, api, provider):
    provider.script = lambda call: Fail(400, "bad temperature")
    job = api.wait(api.start(an_intent(), selectedAgents=["finance"]), "error")
    english = "The model openai/scripted refused the request (HTTP 400), naming temperature. Check its settings"
    assert job["error"].startswith(english)
    app = visit(table_of(job))
    expect(app.page.get_by_role("alert")).to_have_text(
        "模型 openai/scripted 拒绝了请求 (HTTP 400)，问题在于 temperature。请检查它的设置，或换一个模型。"
    )
    app.button("EN").click()
    expect(app.page.get_by_role("alert")).to_have_text(re.compile(f"^{re.escape(english)}"))


def test_no_refusal_shows_a_pattern(api):
    refused = [
        api.post(JOBS, json={"intent": "Bake?", "draftId": "a b"}),
        api.post("/api/threads", json={"thread_id": "a b"}),
        api.patch("/api/agents/finance", json={"soul": "a\0b"}),
    ]
    assert [each.json()["detail"].partition(": ")[2][:27] for each in refused] == [
        "must be 1 to 64 letters, di",
        "must be 1 to 128 ASCII lett",
        "cannot hold a NUL character",
    ]
