"""The forms of Settings lose nothing, save once, and take what is clear."""

import re

import pytest
from playwright.sync_api import expect

from tests.api.jobs.shared_state import AGENTS, CHAINS, home_files, refusal
from tests.support.clients import JOBS
from tests.support.provider import Say

MODELS = "/api/models"
KEY = "sk-typed-in-the-browser"


@pytest.fixture(autouse=True)
def nothing_left(service, api):
    with home_files(service):
        yield
    for chain in own_chains(api):
        api.ok("DELETE", f"{CHAINS}/{chain['id']}")


def own_chains(api):
    return [chain for chain in api.ok("GET", CHAINS) if not chain["builtin"]]


def own_seats(api):
    return [(seat["id"], seat["soul"]) for seat in api.ok("GET", AGENTS) if not seat["builtin"]]


def own_models(api):
    return [(model["name"], model["model"]) for model in api.ok("GET", MODELS) if model["editable"]]


def lose_the_reply(app, button):
    """The service acts on the request, and the page hears nothing."""

    def pass_on(route):
        if route.request.method == "GET":
            return route.fallback()
        assert route.fetch().ok
        return route.abort()

    app.page.route("**/api/**", pass_on)
    app.button(button).click()
    expect(app.dialog.get_by_role("alert")).to_contain_text("连不上服务")
    app.page.unroute("**/api/**")


def save(app, button="保存"):
    """By two clicks in one moment."""
    app.button(button).evaluate("it => { it.click(); it.click() }")
    expect(app.dialog).to_have_count(0)


def test_a_seats_prompt_outlasts_escape_back_and_a_reload(visit):
    app = visit("/settings/chains")
    app.link("席位").click()
    app.button("新建席位").click()
    app.box("提示词").fill("你只关心税。")
    app.page.keyboard.press("Escape")
    expect(app.text("还没有保存")).to_be_visible()
    app.page.go_back()
    expect(app.dialog).to_have_count(0)
    app.page.go_forward()
    expect(app.box("提示词")).to_have_value("你只关心税。")
    app.page.reload()
    expect(app.box("提示词")).to_have_value("你只关心税。")
    app.button("取消").click()
    app.button("新建席位").click()
    expect(app.box("提示词")).to_have_value("")


def test_the_model_form_keeps_what_was_typed_and_takes_what_is_clear(visit, api, provider):
    provider.script = lambda call: Say("ready")
    app = visit("/settings/models")
    app.button("添加模型").click()
    typed = {"API 密钥": f"Bearer {KEY}", "名称": "DeepSeek (work)", "模型": "house (new)"}
    for name, text in typed.items():
        app.box(name).fill(text)
    app.button("OpenAI 兼容接口").click()
    app.box("接口地址").fill(address := provider.url.removeprefix("http://"))
    app.button("通义千问").click()
    app.button("OpenAI 兼容接口").click()
    for name, text in (typed | {"接口地址": address}).items():
        expect(app.box(name)).to_have_value(text)
    assert KEY not in app.page.evaluate("JSON.stringify([sessionStorage, localStorage, history.state])")

    app.button("保存并测试").click()
    expect(app.dialog.get_by_role("alert")).to_contain_text("服务商文档中的模型名")
    app.box("模型").fill("house")
    save(app, "保存并测试")
    expect(app.text("调用成功")).to_be_visible()
    assert {call.headers["Authorization"] for call in provider.calls} == {f"Bearer {KEY}"}
    assert own_models(api) == [("DeepSeek (work)", "openai/house")]
    app.button("删除DeepSeek (work)").click()
    lose_the_reply(app, "删除")
    save(app, "删除")
    assert own_models(api) == []


@pytest.mark.parametrize("name", ["tax", "vat"], ids=["as-it-was", "renamed"])
def test_saving_again_after_a_lost_reply_makes_one_of_each(visit, api, provider, name):
    provider.script = lambda call: Say("ready")
    app = visit("/settings/seats")
    app.button("新建席位").click()
    app.box("名称").fill("tax")
    app.box("提示词").fill("先算税。")
    lose_the_reply(app, "保存")
    app.page.reload()
    app.box("名称").fill(name)
    app.box("提示词").fill("只算税。")
    save(app)
    assert own_seats(api) == [(name, "只算税。")]

    app.link("链路").click()
    app.button("新建链路").click()
    app.box("名称").fill("tax")
    app.button("财务").click()
    lose_the_reply(app, "保存")
    app.box("名称").fill(name)
    save(app)
    assert [chain["title"] for chain in own_chains(api)] == [name]

    app.link("模型").click()
    app.button("添加模型").click()
    app.button("OpenAI 兼容接口").click()
    for box, text in {"接口地址": provider.url, "模型": "house", "名称": "tax"}.items():
        app.box(box).fill(text)
    lose_the_reply(app, "保存并测试")
    app.box("名称").fill(name)
    save(app, "保存并测试")
    expect(app.text("调用成功")).to_be_visible()
    assert own_models(api) == [(name, "openai/house")]


def test_a_double_click_saves_once_and_a_taken_id_is_still_refused(visit, api):
    app = visit("/settings/chains")
    app.button("新建链路").click()
    app.box("名称").fill("把关")
    app.button("财务").click()
    save(app)
    assert len(own_chains(api)) == 1

    app.link("席位").click()
    app.button("新建席位").click()
    api.ok("POST", AGENTS, json={"id": "tax", "soul": "Someone else's."})
    app.box("名称").fill("tax")
    app.box("提示词").fill("我的。")
    for _ in range(2):
        with app.page.expect_response(lambda response: response.status == 409):
            app.button("保存").click()
    assert own_seats(api) == [("tax", "Someone else's.")]


def test_a_form_sends_only_what_was_changed_in_it_and_in_its_own_language(visit, api):
    chain = api.ok("POST", CHAINS, json={"title": "把关", "seats": ["finance"]})
    app = visit("/settings/chains", locale="en-US")
    app.button("中文").click()
    app.button("编辑把关").click()
    api.ok("PATCH", f"{CHAINS}/{chain['id']}", json={"seats": ["legal"]})
    app.box("名称").fill("终审")
    save(app)
    assert [(each["title"], each["seats"]) for each in own_chains(api)] == [("终审", ["legal"])]

    app.link("席位").click()
    app.button("编辑财务").click()
    api.ok("PATCH", f"{AGENTS}/finance", json={"soul": "Newer."})
    app.box("名称").fill("CFO")
    save(app)
    seats = [api.ok("GET", f"{AGENTS}/finance", params={"language": each}) for each in ("zh", "en")]
    assert [(each["name"], each["soul"]) for each in seats] == [("CFO", "Newer."), ("Finance", "Newer.")]


def test_a_seat_that_chains_hold_is_deleted_only_once_they_are_named(visit, api):
    api.ok("POST", AGENTS, json={"id": "tax", "soul": "Tax."})
    api.ok("POST", CHAINS, json={"id": "audit", "title": "查账", "seats": ["finance", "tax"]})
    refused = api.delete(f"{AGENTS}/Tax")
    assert (refusal(refused), "'查账' (audit)" in refused.json()["detail"]) == ((409, "seat_in_use"), True)
    api.ok("PATCH", f"{AGENTS}/finance", json={"soul": "Count."})
    assert api.delete(f"{AGENTS}/finance").status_code == 204

    app = visit("/settings/seats")
    app.button("删除tax").click()
    expect(app.dialog.get_by_role("alert")).to_contain_text("“查账”")
    save(app, "删除")
    app.link("链路").click()
    expect(app.page.get_by_role("alert")).to_have_text(re.compile("无法发起.*tax"))
    assert api.ok("GET", f"{CHAINS}/audit")["missingSeats"] == ["tax"]
    refused = api.post(JOBS, json={"intent": "Audit?", "chain": {"id": "audit"}})
    assert (refusal(refused), "'tax'" in refused.json()["detail"]) == ((422, "unknown_agent"), True)
