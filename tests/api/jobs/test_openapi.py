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
from tests.support.processes import Service, environment_for, run
from tests.support.provider import Fail
from tests.support.worksheets import LEASE, building

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# Models are changed in a run of their own, so that no call can go to a made-up address.
MODELS = "^/api/models"
# These switch sign-in on, so they have a service of their own.
PEOPLE = "^/api/(session|users|invites|tokens|channels)"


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


def generate(service, folder, settings, *options):
    (folder / "schemathesis.toml").write_text(settings)
    options += ("--checks", CHECKS, "--seed", "1", "--generation-database", "none", "--suppress-health-check", "all")
    options += ("--no-shrink", "--request-timeout", "180")  # Cleanup takes every job that earlier tests have left.
    return run(service.environment, "schemathesis", "run", f"{service.url}/openapi.json", *options, cwd=folder)


def remove_documents(api):
    for document_id in ids_in(api, DOCUMENTS, limit=1000):
        api.ok("DELETE", f"{DOCUMENTS}/{document_id}")


@pytest.mark.slow
def test_generated_requests_on_a_report_and_its_link_get_only_documented_answers(service, api, provider, tmp_path):
    provider.script = building(LEASE)
    draft_id = api.wait(api.start())["draftId"]
    token = api.ok("POST", f"{DRAFTS}/{draft_id}/shares", json={"comments": True})["token"]
    api.ok("PUT", f"{DRAFTS}/{draft_id}/decision", json={"choice": "Sign"})
    provider.script = lambda call: Fail(402)
    settings = f'[parameters]\ndraft_id = "{draft_id}"\ntoken = "{token}"'
    paths = r"^/api/(shared/|roundtable-drafts/\{draft_id\}/(report|revisions|shares|comments|decision|job))"

    result = generate(
        service, tmp_path, settings, "--include-path-regex", paths, "--phases", "coverage,fuzzing", "-n", "30"
    )

    remove_documents(api)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.slow
@pytest.mark.process
def test_generated_requests_about_people_get_only_documented_answers(shared_provider, tmp_path):
    """No channel is tested, and no job is there to be told of, so nothing is sent to a made-up address."""
    with Service(environment_for(tmp_path / "home", shared_provider.url), "--no-worker") as service:
        token = run(service.environment, "roundtable", "users", "add", "ada", "--admin").stdout.split()[-1]
        options = ["--include-path-regex", PEOPLE, "--exclude-operation-id", "try_channel", "-H", f"X-Api-Key: {token}"]
        result = generate(service, tmp_path, "", *options, "--phases", "coverage,fuzzing", "-n", "20")
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    "paths", [("--exclude-path-regex", f"{MODELS}|{PEOPLE}"), ("--include-path-regex", MODELS)], ids=["most", "models"]
)
def test_generated_requests_get_only_documented_answers(service, api, provider, tmp_path, paths):
    provider.script = lambda call: Fail(402)  # So that each job, and its stream, ends at once.
    agents, chains = api.ok("GET", AGENTS), ids_in(api, CHAINS)
    # A 502 is the documented answer of the intake when its model fails.
    settings = '[checks.not_a_server_error]\nexpected-statuses = ["2xx", "4xx", 502]'

    with home_files(service):
        result = generate(service, tmp_path, settings, *paths, "--phases", "fuzzing", "-n", "10")

    for chain_id in set(ids_in(api, CHAINS, limit=1000)) - set(chains):
        api.ok("DELETE", f"{CHAINS}/{chain_id}")
    remove_documents(api)
    assert result.returncode == 0, result.stdout + result.stderr
    assert api.ok("GET", AGENTS) == agents
