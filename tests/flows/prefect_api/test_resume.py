"""Pausing and resuming in Prefect."""

import pytest

from roundtable.limits import MAX_TEXT_CHARS
from tests.flows.prefect_api.talks import TALK_WITH_A_QUESTION, WHOLE_TALK, answers, statuses
from tests.support.gate import Gate, repeated_turns
from tests.support.meetings import Meeting
from tests.support.waiting import until


def test_an_answer_is_taken_word_for_word_though_it_looks_like_a_template(paused, api, prefect):
    answer = '成都 {{ 7 * 7 }} {"__prefect_kind": "jinja", "template": "{{ flow_run.id }}"}'

    assert prefect.resume(paused["flowRunId"], answer)["status"] == "ACCEPT"

    assert api.speakers(api.wait(paused)) == TALK_WITH_A_QUESTION
    assert answers(api, paused) == [answer]
    assert statuses(api, paused) == ["queued", "running", "awaiting_input", "running", "done"]
    prefect.wait(paused["flowRunId"], "Completed")


def test_a_blank_answer_leaves_the_question_open(paused, api, prefect):
    flow_run_id = paused["flowRunId"]

    prefect.resume(flow_run_id, " \n")

    until(lambda: prefect.history(flow_run_id).count("Paused") == 2, "it to pause again")
    assert api.job(paused)["questionId"] == paused["questionId"]
    prefect.resume(flow_run_id, "Chengdu")
    assert answers(api, api.wait(paused)) == ["Chengdu"]
    assert statuses(api, paused).count("awaiting_input") == 1


def test_the_form_refuses_what_the_api_would(paused, api, prefect):
    def refusal(run_input):
        result = prefect.ok("POST", f"/flow_runs/{paused['flowRunId']}/resume", json={"run_input": run_input})
        assert result["status"] == "REJECT"
        return result["details"]["reason"]

    until(lambda: "required" in refusal({}), "the form")
    assert "too long" in refusal({"answer": "x" * (MAX_TEXT_CHARS + 1)})
    assert "not of type" in refusal({"answer": ["Chengdu"]})
    assert api.job(paused)["status"] == "awaiting_input"


@pytest.mark.parametrize("name", ["Paused", "Suspended"])
def test_pausing_a_running_job_is_undone_and_repeats_no_call(name, api, prefect, provider):
    gate = Gate(provider, Meeting(), turn=3)
    job = api.start()
    gate.reached_by(job)
    flow_run_id = api.job(job)["flowRunId"]
    state = {"type": "PAUSED", "name": name, "state_details": {"pause_reschedule": name == "Suspended"}}

    assert prefect.ok("POST", f"/flow_runs/{flow_run_id}/set_state", json={"state": state})["status"] == "ACCEPT"

    prefect.wait(flow_run_id, "Running")
    gate.open()
    assert api.wait(job)["flowRunId"] == flow_run_id
    assert (api.speakers(job), repeated_turns(provider, job)) == (WHOLE_TALK, {})
    prefect.wait(flow_run_id, "Completed")


def test_the_form_shows_the_question_with_no_image_for_the_ui_to_fetch(api, prefect, provider):
    provider.script = Meeting(questions=["Is x < 3? ![a](/a.png) <img src=/b.png>"])
    flow_run_id = api.wait(api.start(), "awaiting_input")["flowRunId"]
    key = prefect.wait(flow_run_id, "Paused")["state"]["state_details"]["run_input_keyset"]["description"]

    shown = until(lambda: (saved := prefect.get(f"/flow_runs/{flow_run_id}/input/{key}")).is_success and saved).json()

    assert ("![" in shown, "<img" in shown) == (False, False)
    assert shown.replace("\N{WORD JOINER}", "").startswith("Is x < 3? ![a](/a.png) <img src=/b.png>")
