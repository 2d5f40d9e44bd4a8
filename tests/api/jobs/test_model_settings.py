"""Models are added and tested through the API, and their keys never come back."""

from tests.api.jobs.shared_state import home_files, refusal
from tests.support.provider import Fail
from tests.support.trials import able

MODELS = "/api/models"
KEY = "sk-second-5f2a9c0d"


def test_a_new_model_is_used_at_once_and_its_key_is_never_shown(service, api, provider):
    with home_files(service):
        given = {"name": "team/big", "model": "openai/big", "apiBase": provider.url, "apiKey": KEY}
        added = api.post(MODELS, json=given)
        assert (added.status_code, added.json()["hasKey"], added.json()["editable"]) == (201, True, True)
        assert refusal(api.post(MODELS, json=given)) == (409, "model_exists")

        api.wait(api.start(model="team/big"))
        assert {(call.body["model"], call.headers["Authorization"]) for call in provider.calls} == {
            ("big", f"Bearer {KEY}")
        }
        changed = api.patch(f"{MODELS}/team/big", json={"maxTokens": 900})
        assert KEY not in added.text + changed.text + api.get(MODELS).text + service.output
        assert api.delete(f"{MODELS}/team/big").status_code == 204
        assert [model["name"] for model in api.ok("GET", MODELS)] == ["openai/scripted"]


def test_the_test_call_says_whether_it_worked_and_is_not_retried(api, provider):
    replies = [Fail(500)]
    provider.script = lambda call: replies.pop() if replies else able(call)
    bad, good = (api.ok("POST", "/api/model-tests", json={"name": "openai/scripted"}) for _ in range(2))
    assert (good["ok"], good["error"], bad["ok"], len(provider.calls)) == (True, None, False, 8)
    assert "500" in bad["error"]
    assert api.post("/api/model-tests", json={"name": "other"}).status_code == 422
