"""`roundtable/start`: a job that begins in Prefect."""

import pytest

from roundtable.limits import MAX_TEXT_CHARS
from tests.flows.prefect_api.talks import WHOLE_TALK, statuses
from tests.support.clients import DRAFTS, JOBS
from tests.support.meetings import SEATS, Meeting
from tests.support.provider import Fail

START = "roundtable/start"


@pytest.mark.parametrize("intent", ["Is {budget} or {{ 7 * 7 }} enough?", "要不要在成都开第二家店？"])
def test_it_makes_a_draft_and_a_job_and_is_named_after_the_intent(intent, api, prefect, provider, operator):
    flow_run_id = operator.launch(START, intent=intent)

    job = api.wait(operator.job_of(flow_run_id))

    assert prefect.wait(flow_run_id, "Completed")["name"] == job["intent"] == intent
    assert (api.speakers(job), statuses(api, job)) == (WHOLE_TALK, ["queued", "running", "done"])
    assert api.ok("GET", f"{DRAFTS}/{job['draftId']}")["step3"] == job["step3"]
    assert not any("ask_clarification" in call.tool_names for call in provider.calls)
    assert [each["id"] for each in api.ok("GET", JOBS, params={"draftId": job["draftId"], "status": "all"})] == [
        job["id"]
    ]


@pytest.mark.parametrize(
    ("parameters", "told"),
    [
        ({"intent": " \n"}, "The intent is empty."),
        ({"intent": "x" * (MAX_TEXT_CHARS + 1)}, "50,000 characters at most"),
        ({"seats": ["finance", "astrologer"]}, "astrologer"),
        ({"model": "oracle"}, "oracle"),
        ({"user": "nobody"}, "There is no user 'nobody'."),
    ],
    ids=["blank", "long", "seat", "model", "user"],
)
def test_bad_input_fails_with_a_plain_message_and_makes_nothing(parameters, told, api, prefect, provider, operator):
    def newest():
        return [[each["id"] for each in api.ok("GET", path, params={"limit": 1})] for path in (JOBS, DRAFTS)]

    before = newest()

    flow_run = prefect.wait(operator.launch(START, **{"intent": "Expand?", **parameters}), "Failed")

    assert told in flow_run["state"]["message"]
    assert "exception" not in flow_run["state"]["message"]
    assert (newest(), provider.calls) == (before, [])


def test_a_retry_goes_on_in_the_same_draft(api, prefect, provider, operator):
    provider.script = lambda call: Fail(401) if call.role == "seat" else Meeting()(call)
    flow_run_id = operator.launch(START, intent="Expand?", seats=SEATS)
    failed = api.wait(operator.job_of(flow_run_id), "error")
    prefect.wait(flow_run_id, "Failed")
    provider.script = Meeting()

    operator.retry(flow_run_id)

    job = api.wait(operator.job_of(flow_run_id, 2))
    assert (job["draftId"], api.speakers(job)) == (failed["draftId"], WHOLE_TALK)
