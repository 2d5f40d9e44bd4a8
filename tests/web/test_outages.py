"""A model that is away, as the table and the chain dialog show it, and a provider's models in Settings."""

from playwright.sync_api import expect

from tests.api.jobs.test_outages import first_is_away, models
from tests.support.trials import writing_its_calls
from tests.web.app import an_intent, table_of


def test_a_wait_says_which_model_why_and_when_and_a_button_goes_on_with_another(visit, service, api, provider):
    provider.script = first_is_away
    with models(service, provider):
        job = api.start(intent := an_intent(), model="first")
        app = visit(table_of(job))
        expect(app.text("模型 first 过载或出现故障。下次重试：")).to_be_visible()
        app.entry(intent).click()
        app.dialog.get_by_label("其他模型").select_option("second")
        app.dialog.get_by_role("button", name="换用这个模型继续").click()
        assert api.wait(job)["model"] == "second"
        expect(app.page.get_by_text("下次重试")).to_have_count(0)


def test_a_model_is_picked_from_its_providers_list_and_tested(visit, service, provider):
    provider.script, provider.pages = writing_its_calls, {"/v1/models": {"data": [{"id": "tiny"}, {"id": "huge"}]}}
    with models(service, provider):
        app = visit("/settings/models")
        app.button("添加模型").click()
        app.button("硅基流动").click()
        app.box("接口地址").fill(provider.url)
        app.box("API 密钥").fill("sk-listed")
        app.button("获取可用列表").click()
        app.box("服务商提供的列表").select_option("tiny")
        app.button("保存并测试").click()
        expect(app.text("用工具调用派发任务：不行。")).to_be_visible()
        expect(app.text("已改为按固定格式作答")).to_be_visible()
    provider.pages = {}
