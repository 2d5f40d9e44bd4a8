"""Settings, the first visit, and signing in."""

import re

from playwright.sync_api import expect

from tests.api.jobs.shared_state import AGENTS, home_files
from tests.support.processes import run
from tests.support.provider import Fail, Say

KEY = "sk-typed-in-the-browser"


def test_a_seat_is_made_edited_and_deleted_and_a_builtin_one_restored(visit, service, api):
    with home_files(service):
        app = visit("/settings/seats")
        app.button("新建席位").click()
        app.box("名称").fill("Tax Adviser")
        app.box("提示词").fill("你只关心税。")
        app.box("法务").check()
        app.button("保存").click()
        for name in ("Tax Adviser", "财务"):
            app.button(f"编辑{name}").click()
            app.box("提示词").fill("先算税。")
            app.button("保存").click()
        expect(app.text("已修改")).to_be_visible()
        made, edited = (api.ok("GET", f"{AGENTS}/{each}") for each in ("tax-adviser", "finance"))
        assert (made["soul"], made["avatarType"], edited["soul"], edited["name"]) == (
            "先算税。",
            "legal",
            "先算税。",
            "Finance",
        )

        app.button("删除Tax Adviser").click()
        app.button("删除").click()
        app.button("恢复内置的财务").click()
        app.button("恢复").click()
        expect(app.page.get_by_text(re.compile("已修改|Tax Adviser"))).to_have_count(0)


def test_a_chain_is_made_edited_and_deleted(visit):
    app = visit("/settings/chains")
    app.button("新建链路").click()
    app.box("名称").fill("快速把关")
    app.button("财务").click()
    app.button("保存").click()
    app.button("编辑快速把关").click()
    app.button("反方").click()
    app.button("将反方前移").click()
    app.button("保存").click()
    expect(app.page.get_by_text("反方 → 财务", exact=True)).to_be_visible()
    app.button("删除快速把关").click()
    app.button("删除").click()
    expect(app.page.get_by_text("快速把关")).to_have_count(0)


def test_a_model_is_added_tested_and_mended_and_its_key_is_not_shown_again(visit, service, provider):
    provider.script = lambda call: Say("ready") if call.headers["Authorization"] == f"Bearer {KEY}" else Fail(401)
    with home_files(service):
        app = visit("/settings/models")
        app.button("添加模型").click()
        app.button("OpenAI 兼容接口").click()
        app.box("接口地址").fill(provider.url)
        app.box("API 密钥").fill("sk-mistyped")
        app.box("模型").fill("house-model")
        app.button("保存并测试").click()
        expect(app.page.get_by_role("alert")).to_contain_text("不接受这个密钥")

        app.button("编辑house-model").click()
        app.box("API 密钥").fill(KEY)
        app.button("保存并测试").click()
        expect(app.text("调用成功")).to_be_visible()
        app.button("编辑house-model").click()
        expect(app.box("API 密钥")).to_have_value("")
        assert KEY not in app.page.content()
        assert provider.calls[-1].body["model"] == "house-model"


def test_a_first_visit_leads_to_the_models_then_to_samples_then_to_signing_in(visit, fresh_install):
    app = visit("/ask", url=fresh_install.url, locale="en-US")
    app.link("Try the local model first").click()
    expect(app.text("This is a small model")).to_be_visible()
    app.type_and_send("Your question", "Anyone there?")
    expect(app.speaking).to_contain_text(re.compile("Waiting for a worker.*roundtable worker"))

    app = visit(url=fresh_install.url, locale="en-US")
    expect(app.text("Welcome to Roundtable")).to_be_visible()
    assert app.page.url.endswith("/settings/models")
    app.button("Add a model").click()
    for provider in ("DeepSeek", "Qwen", "OpenAI", "Anthropic", "Ollama", "Kimi", "GLM", "Gemini", "OpenAI-compatible"):
        expect(app.button(provider)).to_be_visible()
    app.button("Cancel").click()

    app.link("Try the local model first").click()
    app.button("History").click()
    app.dialog.get_by_role("button", name="café").click()
    expect(app.box("Your intent")).to_have_value(re.compile("^Our café"))
    app.button("Continue").click()
    expect(app.page.get_by_role("alert")).to_contain_text("No worker is running")

    token = run(fresh_install.environment, "roundtable", "users", "add", "bob").stdout.split()[-1]
    app.go("/settings/models").button("Use a token").click()
    app.type_and_send("Access token", "rt_wrong")
    expect(app.page.get_by_role("alert")).to_contain_text("not valid")
    assert app.accessibility_faults() == []
    app.type_and_send("Access token", token)
    expect(app.text("Only an admin can change these.")).to_be_visible()
    expect(app.button("Add a model")).to_have_count(0)
    app.link("Account").click()
    app.button("Sign out").click()
    expect(app.box("Password")).to_be_visible()
