import json
import re

from benchmarks.performance.bill import repeated_share
from benchmarks.performance.meeting import Standard
from tests.support.clients import JOBS
from tests.support.meetings import REPORT, dispatch
from tests.support.provider import Fail, Say

SEATS = [f"seat-{number}" for number in range(16)]
INTENT = "Should we open a second shop? " * 20
MESSAGE = "We will never borrow money for this."
OBJECTION = "the lease has no break clause"
WINDOW = 16_000


def numbers_in(call):
    return [int(number) for number in re.findall(r'<turn number="(\d+)"', call.text)]


def talkative(call):
    if len(call.text) // 4 > WINDOW:
        return Fail(400, "This model's maximum context length is 16000 tokens.", code="context_length_exceeded")
    match call.role:
        case "summary":
            return Say("The seats went on. " * 200)
        case "report":
            return Say(json.dumps(REPORT))
        case "leader" if left := re.search(r"Cycles left: (\d)", call.text):
            return dispatch(SEATS, f"Go on, with {left[1]} left.", "Next.\nOPEN: the lease")
        case "leader":
            return Say("Go ahead, over one objection.")
    objects = call.agent == SEATS[0] and "with 8 left" in call.text.rpartition("<your_turn>")[2]
    return Say("There is much to say. " * 150 + (f"\nPOSITION: object - {OBJECTION}" if objects else ""))


def test_eight_cycles_of_sixteen_talkative_seats_fit_a_window_that_no_one_configured(api, provider):
    provider.script = talkative
    job = api.start(INTENT, selectedAgents=[{"agentId": seat, "soul": "You talk."} for seat in SEATS])
    api.ok("POST", f"{JOBS}/{job['id']}/messages", json={"content": MESSAGE})

    job = api.wait(job, seconds=600)

    bubbles = api.dialogues(job)
    assert (job["stopReason"], len(bubbles), job["step3"]["degraded"]) == ("dissent", 8 * 17 + 2, False)
    assert bubbles[-18]["ledger"] == {"settled": [], "open": ["the lease"], "proposal": None}
    answered = [call for call in provider.calls if call.usage]
    assert len(provider.calls) - len(answered) == 1
    summarised = [number for call in answered if call.role == "summary" for number in numbers_in(call)]
    assert summarised == list(range(1, len(summarised) + 1))
    for call in [call for call in answered if call.role != "summary"][-100:]:
        assert [words in call.text for words in (INTENT.strip(), MESSAGE, OBJECTION)] == [True] * 3
    assert job["usage"]["promptTokens"] == sum(call.usage["prompt_tokens"] for call in answered)


def test_a_prompt_that_cannot_be_shortened_ends_the_job_with_the_cause(api, provider):
    provider.script = lambda call: Fail(400, "prompt is too long")
    job = api.wait(api.start("word " * 9000), "error")
    assert (job["errorCode"], len(provider.calls)) == ("model_prompt_too_long", 1)


def test_most_of_what_six_cycles_send_repeats_the_start_of_an_earlier_call(api, provider):
    provider.script = Standard(cycles=6, seconds=0, chunks=1)
    api.wait(api.start())
    assert repeated_share([call.as_cached for call in provider.calls]) >= 0.7
