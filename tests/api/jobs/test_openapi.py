"""The service keeps to its own OpenAPI document."""

from typing import get_args

import pytest
from jsonschema import Draft202012Validator

from roundtable.agents.agent import AvatarType
from roundtable.events import Event
from tests.api.jobs.scripts import held_at, meeting_where
from tests.api.jobs.shared_state import AGENTS, CHAINS, home_files, ids_in
from tests.support.clients import DOCUMENTS, DRAFTS, JOBS, SEARCH
from tests.support.documents import pdf
from tests.support.meetings import Meeting
from tests.support.processes import run
from tests.support.provider import Fail
from tests.support.worksheets import LEASE, building

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# Models are changed in a run of their own, so that no call can go to a made-up address.
MODELS = "^/api/models"
# These would switch sign-in on for the tests that follow, or send to a made-up address.
LEFT_OUT = "^(add_first_admin|create_channel)$"


@pytest.fixture
def document(api):
    return api.ok("GET", "/openapi.json")


def validator(document, schema):
    return Draft202012Validator({**schema, "components": document["components"]})


def answer_of(document, path, media_type="application/json"):
    return validator(document, document["paths"][path]["get"]["responses"]["200"]["content"][media_type]["schema"])


def test_avatar_types_are_listed(document):
    for name in ("Node", "AgentView"):
        assert document["components"]["schemas"][name]["properties"]["avatarType"]["enum"] == list(get_args(AvatarType))


def test_every_kind_of_event_and_the_finished_job_fit_their_schemas(api, provider, document):
    provider.script = meeting_where("finance", Fail(429), Fail(402), meeting=Meeting(questions=["How much?"]))
    failed = api.wait(api.start(), "awaiting_input")
    api.act(failed, "resume", answer="Ten")
    seen = api.all_events(failed)
    provider.script, release = held_at("finance")
    job = api.act(failed, "retry").json()
    with api.events(job, params={"after": 0}) as events:
        for event in events:
            seen.append(event)
            if event["type"] == "delta":
                release.set()

    answer_of(document, JOBS + "/{job_id}/stream", "text/event-stream").validate({"id": "1", "data": "{}"})
    data = document["components"]["schemas"]["StreamMessage"]["properties"]["data"]
    stream = validator(document, data["contentSchema"])
    assert {event["type"] for event in seen} == {kind.model_fields["type"].default for kind in get_args(Event)}
    assert [event for event in seen if not stream.is_valid(event)] == []
    assert not stream.is_valid({"type": "status", "status": "asleep"})
    answer_of(document, JOBS + "/{job_id}").validate(api.job(job))
    answer_of(document, JOBS + "/{job_id}/dialogues").validate(api.dialogues(job))
    answer_of(document, DRAFTS + "/{draft_id}").validate(api.ok("GET", f"{DRAFTS}/{job['draftId']}"))


def test_a_document_and_its_hits_fit_their_schemas(api, document):
    added = api.add_document("tea.pdf", pdf("Green tea"))
    hits, listed = api.search("tea", documentId=added["id"]), api.ok("GET", DOCUMENTS)
    api.ok("DELETE", f"{DOCUMENTS}/{added['id']}")
    assert (hits[0]["page"], listed[0]) == (1, added)
    answer_of(document, SEARCH).validate(hits)
    answer_of(document, DOCUMENTS).validate(listed)


@pytest.mark.slow
def test_generated_requests_on_a_report_and_its_link_get_only_documented_answers(service, api, provider, tmp_path):
    provider.script = building(LEASE)
    draft_id = api.wait(api.start())["draftId"]
    token = api.ok("POST", f"{DRAFTS}/{draft_id}/shares", json={"comments": True})["token"]
    api.ok("PUT", f"{DRAFTS}/{draft_id}/decision", json={"choice": "Sign"})
    provider.script = lambda call: Fail(402)
    (tmp_path / "schemathesis.toml").write_text(f'[parameters]\ndraft_id = "{draft_id}"\ntoken = "{token}"')
    paths = r"^/api/(shared/|roundtable-drafts/\{draft_id\}/(report|revisions|shares|comments|decision|job))"
    options = [
        "--checks",
        CHECKS,
        "--include-path-regex",
        paths,
        "--phases",
        "coverage,fuzzing",
        "--max-examples",
        "30",
    ]
    options += ["--seed", "1", "--generation-database", "none", "--suppress-health-check", "all", "--no-shrink"]

    result = run(service.environment, "schemathesis", "run", f"{service.url}/openapi.json", *options, cwd=tmp_path)

    for document_id in ids_in(api, DOCUMENTS, limit=1000):
        api.ok("DELETE", f"{DOCUMENTS}/{document_id}")
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.slow
@pytest.mark.parametrize("side", ["exclude", "include"], ids=["all but models", "models"])
def test_generated_requests_get_only_documented_answers(service, api, provider, tmp_path, side):
    provider.script = lambda call: Fail(402)  # So that each job, and its stream, ends at once.
    agents, chains = api.ok("GET", AGENTS), ids_in(api, CHAINS)
    options = ["--checks", CHECKS, f"--{side}-path-regex", MODELS, "--phases", "fuzzing", "--max-examples", "10"]
    options += ["--seed", "1", "--generation-database", "none", "--suppress-health-check", "all", "--no-shrink"]
    options += ["--exclude-operation-id-regex", LEFT_OUT]
    options += ["--request-timeout", "180"]  # Cleanup takes every job that the tests before this have left.

    # A 502 is the documented answer of the intake when its model fails.
    (tmp_path / "schemathesis.toml").write_text('[checks.not_a_server_error]\nexpected-statuses = ["2xx", "4xx", 502]')
    with home_files(service):
        result = run(service.environment, "schemathesis", "run", f"{service.url}/openapi.json", *options, cwd=tmp_path)
    for chain_id in set(ids_in(api, CHAINS, limit=1000)) - set(chains):
        api.ok("DELETE", f"{CHAINS}/{chain_id}")

    for document_id in ids_in(api, DOCUMENTS, limit=1000):
        api.ok("DELETE", f"{DOCUMENTS}/{document_id}")

    assert result.returncode == 0, result.stdout + result.stderr
    assert api.ok("GET", AGENTS) == agents
