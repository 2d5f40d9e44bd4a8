"""Agents, chains and health."""

from tests.api.jobs.shared_state import AGENTS, CHAINS, home_files, ids_in, refusal
from tests.support.clients import JOBS


def test_health_counts_the_worker(api):
    health = api.ok("GET", "/api/health")
    assert (health["status"], health["workers"]) == ("ok", 1)


def test_built_in_names_follow_the_language_asked_for(api):
    path = f"{AGENTS}/finance"
    assert api.ok("GET", path)["name"] == "Finance"
    assert api.ok("GET", path, headers={"Accept-Language": "zh-CN,en"})["name"] == "财务"
    assert api.ok("GET", f"{CHAINS}/risk-review", params={"language": "zh"})["title"] == "风险评审"
    assert ids_in(api, AGENTS, limit=2, offset=1) == ["data", "engineering"]


def test_an_agent_is_made_changed_and_deleted_as_a_folder(service, api):
    path, folder = f"{AGENTS}/baker", service.home / "agents/baker"
    with home_files(service):
        made = api.ok("POST", AGENTS, json={"id": "Baker", "soul": "You bake.", "tool_groups": []})
        assert (made["id"], made["kind"], made["builtin"], made["toolGroups"]) == ("baker", "seat", False, [])
        assert (folder / "SOUL.md").read_text() == "You bake.\n"
        assert refusal(api.post(AGENTS, json={"id": "baker", "soul": "Again."})) == (409, "conflict")

        assert api.ok("PATCH", path, json={"name": "Tom"}) == api.ok("GET", path) == {**made, "name": "Tom"}

        assert [api.delete(path).status_code, api.get(path).status_code, folder.exists()] == [204, 404, False]


def test_deleting_the_change_to_a_built_in_agent_brings_it_back(service, api):
    path = f"{AGENTS}/finance"
    shipped = api.ok("GET", path)
    with home_files(service):
        assert api.ok("PUT", path, json={"soul": "You count."})["overridesBuiltin"]
        api.ok("DELETE", path)
        assert (api.ok("GET", path), api.delete(path).status_code) == (shipped, 409)


def test_a_broken_agent_is_named_by_file_and_line_and_stops_no_other(service, api):
    files = {"agents/baker/SOUL.md": "You bake.", "agents/baker/config.yaml": "name: Tom\n\tskills: ["}
    with home_files(service, files):
        *sound, broken = api.ok("GET", AGENTS)
        response = api.post(JOBS, json={"intent": "Bake?", "selectedAgents": ["baker"]})
        assert api.start()["status"] == "queued"

    assert ({agent["error"] for agent in sound}, "config.yaml, line 2" in broken["error"]) == ({None}, True)
    assert (refusal(response), broken["error"] in response.json()["detail"]) == ((422, "broken_agent"), True)


def test_a_broken_config_is_named_by_file_and_line(service, api):
    jobs = ids_in(api, JOBS)
    with home_files(service, {"config.yaml": "models:\n\t- name: a"}):
        responses = [api.post(JOBS, json={"intent": "Bake?"}), api.get("/api/models")]

    assert {refusal(response) for response in responses} == {(503, "config_error")}
    assert all("config.yaml, line 2" in response.json()["detail"] for response in responses)
    assert ids_in(api, JOBS) == jobs


def test_a_chain_is_made_changed_and_deleted(api):
    asked, path = {"id": "pair", "title": "Pair", "seats": ["Legal", "财务", "legal"]}, f"{CHAINS}/pair"
    made = api.ok("POST", CHAINS, json=asked)
    assert (made["seats"], made["builtin"], ids_in(api, CHAINS)[0]) == (["legal", "finance", "legal"], False, "pair")
    assert refusal(api.post(CHAINS, json=asked)) == (409, "already_exists")
    assert refusal(api.patch(path, json={"title": "Lost", "seats": ["astrologer"]})) == (422, "unknown_agent")

    assert api.ok("PATCH", path, json={"seats": ["data"]}) == api.ok("GET", path) == {**made, "seats": ["data"]}

    assert [api.delete(path).status_code, api.get(path).status_code] == [204, 404]


def test_built_in_chains_stay_as_they_are(api):
    path = f"{CHAINS}/risk-review"
    taken = api.post(CHAINS, json={"id": "risk-review", "title": "Mine", "seats": ["data"]})
    responses = (taken, api.patch(path, json={"title": "Mine"}), api.delete(path))
    assert {refusal(response) for response in responses} == {(409, "builtin")}
    assert ids_in(api, CHAINS)[-3:] == ["business-case", "product-launch", "risk-review"]
