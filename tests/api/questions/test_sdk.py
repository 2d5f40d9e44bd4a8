"""The real `langgraph-sdk` client against the threads API."""

import threading

import httpx
import pytest
from langgraph_sdk import get_client

from tests.support.meetings import Meeting
from tests.support.provider import Fail, Say
from tests.support.routers import Routing
from tests.support.waiting import until

ALL = ["values", "messages-tuple", "custom"]


def asking(text):
    return {"messages": [{"role": "user", "content": text}]}


def said(values):
    return [(message["type"], message["content"]) for message in values["messages"]]


def streamed_text(parts):
    return "".join(part.data[0]["content"] for part in parts if part.event == "messages")


@pytest.fixture
def held(provider):
    release = threading.Event()
    provider.script = Routing(answer=lambda call: Say("A slow answer.", hold=release))
    yield release
    release.set()


def answering(provider):
    return until(lambda: next((call for call in provider.calls if call.role == "answer"), None))


@pytest.mark.parametrize("base", ["/api", "/api/langgraph"])
async def test_a_question_is_streamed(service, provider, base):
    async with get_client(url=service.url + base, api_key=None) as client:
        thread = await client.threads.create(metadata={"topic": "tax"})
        stream = client.runs.stream(thread["thread_id"], "router", input=asking("What is VAT?"), stream_mode=ALL)
        parts = [part async for part in stream]
        state = await client.threads.get_state(thread["thread_id"])

    assert (parts[0].event, parts[-1].event) == ("metadata", "end")
    stages = [part.data["stage"] for part in parts if part.event == "custom"]
    assert stages == ["routing", "answering", "checking", "checked"]
    assert streamed_text(parts) == "The answer of fast."
    assert [part.data for part in parts if part.event == "values"][-1] == state["values"]
    assert said(state["values"]) == [("human", "What is VAT?"), ("ai", "The answer of fast.")]
    assert [(each["mode"], each["passed"]) for each in state["values"]["routing"]] == [("fast", True)]
    assert [call.role for call in provider.calls] == ["route", "answer", "check"]


def test_a_thread_remembers_its_earlier_runs(sdk, provider):
    thread_id = sdk.threads.create()["thread_id"]
    first = sdk.runs.wait(thread_id, "router", input=asking("My name is Wen."))
    # Some clients send the whole history each time.
    values = sdk.runs.wait(thread_id, "router", input={"messages": [*first["messages"], ["user", "And my name?"]]})

    assert [kind for kind, _ in said(values)] == ["human", "ai", "human", "ai"]
    shown = [message["content"] for message in provider.calls[-2].messages[1:]]
    assert shown == ["My name is Wen.", "The answer of fast.", "And my name?"]
    assert "My name is Wen." in provider.calls[-3].text
    assert [run["status"] for run in sdk.runs.list(thread_id)] == ["success", "success"]


def test_a_client_that_left_rejoins_where_it_was(sdk, held):
    thread_id = sdk.threads.create()["thread_id"]
    stream = sdk.runs.stream(thread_id, "router", input=asking("Why?"), stream_mode=ALL)
    before = [next(stream) for _ in range(3)]
    stream.close()
    held.set()

    run_id = before[0].data["run_id"]
    after = list(sdk.runs.join_stream(thread_id, run_id, last_event_id=before[-1].id))

    assert before + after == list(sdk.runs.join_stream(thread_id, run_id))
    assert said(sdk.runs.join(thread_id, run_id))[-1] == ("ai", streamed_text(after))


def test_a_busy_thread_refuses_a_run_until_the_first_is_cancelled(sdk, provider, held):
    thread_id = sdk.threads.create()["thread_id"]
    run = sdk.runs.create(thread_id, "router", input=asking("Why?"))
    call = answering(provider)
    assert sdk.threads.get(thread_id)["status"] == "busy"
    with pytest.raises(httpx.HTTPStatusError) as refused:
        sdk.runs.create(thread_id, "router", input=asking("And?"))
    assert refused.value.response.status_code == 409

    sdk.runs.cancel(thread_id, run["run_id"])

    until(lambda: call.aborted)
    assert sdk.runs.get(thread_id, run["run_id"])["status"] == "interrupted"
    assert list(sdk.runs.join_stream(thread_id, run["run_id"]))[-1].event == "end"
    held.set()
    assert said(sdk.runs.wait(thread_id, "router", input=asking("And?")))[-1] == ("ai", "A slow answer.")


def test_a_run_may_end_when_its_client_leaves(sdk, provider, held):
    thread_id = sdk.threads.create()["thread_id"]
    stream = sdk.runs.stream(thread_id, "router", input=asking("Why?"), on_disconnect="cancel")
    run_id = next(stream).data["run_id"]
    call = answering(provider)
    stream.close()

    until(lambda: call.aborted)
    assert sdk.runs.get(thread_id, run_id)["status"] == "interrupted"


def test_deleting_a_thread_stops_its_run(sdk, api, provider, held):
    thread_id = sdk.threads.create()["thread_id"]
    sdk.runs.create(thread_id, "router", input=asking("Why?"))
    call = answering(provider)

    sdk.threads.delete(thread_id)

    until(lambda: call.aborted)
    assert api.get(f"/api/threads/{thread_id}").status_code == 404


def test_a_failure_is_an_error_event_and_is_raised_by_wait(sdk, provider):
    provider.script = lambda call: Fail(402)
    parts = list(sdk.runs.stream(None, "router", input=asking("Why?")))

    assert [part.event for part in parts] == ["metadata", "values", "error", "end"]
    assert sdk.threads.get(parts[0].data["thread_id"])["status"] == "error"
    assert sdk.runs.wait(None, "router", input=asking("Why?"), raise_error=False)["__error__"] == parts[2].data


def test_threads_are_found_by_their_metadata(sdk):
    made = [sdk.threads.create(metadata={"shelf": "search", "n": n})["thread_id"] for n in range(3)]

    def found(**options):
        return [thread["thread_id"] for thread in sdk.threads.search(**options)]

    assert found(metadata={"shelf": "search"}) == made[::-1]
    assert found(metadata={"shelf": "search"}, limit=1, offset=1) == found(metadata={"n": 1}) == [made[1]]


def test_any_agent_answers_by_itself(sdk, provider):
    values = sdk.runs.wait(None, "finance", input=asking("What is EBIT?"))

    assert (said(values)[-1], values["routing"]) == (("ai", "The answer of finance."), [])
    assert [call.role for call in provider.calls] == ["answer"]


def test_a_jobs_threads_show_the_talk_and_take_questions(sdk, api, provider):
    provider.script = Meeting()
    job = api.wait(api.start())
    thread_id = job["threadIds"]["finance"]

    seen = said(sdk.threads.get_state(thread_id)["values"])
    assert [kind for kind, _ in seen] == ["human", "human", "human", "ai"]
    assert (seen[0][1], seen[-1][1]) == (job["intent"], "The view of finance at turn 3.")

    provider.script = Routing()
    assert said(sdk.runs.wait(thread_id, "finance", input=asking("Why so?")))[:4] == seen
    assert "The view of strategy" in provider.calls[-1].text


async def test_an_enqueued_question_waits_for_the_one_before_and_reads_its_answer(service, provider, held):
    async with get_client(url=f"{service.url}/api", api_key=None) as client:
        thread_id = (await client.threads.create())["thread_id"]
        order = {"context": {"subagent_mode": "fast"}, "multitask_strategy": "enqueue"}
        _, second, third = [
            await client.runs.create(thread_id, "router", input=asking(text), **order) for text in ("A?", "B?", "C?")
        ]
        answering(provider)
        await client.runs.cancel(thread_id, third["run_id"])
        assert (await client.threads.get(thread_id))["status"] == "busy"
        assert ((await client.runs.get(thread_id, second["run_id"]))["status"], len(provider.calls)) == ("pending", 1)
        held.set()
        values = await client.runs.join(thread_id, second["run_id"])

    assert [text for _, text in said(values)] == ["A?", "A slow answer.", "B?", "A slow answer."]
    assert "A slow answer." in provider.calls[1].text


async def test_state_is_updated_threads_are_counted_and_assistants_are_found(service, provider):
    async with get_client(url=f"{service.url}/api", api_key=None) as client:
        thread_id = (await client.threads.create(metadata={"topic": "counted"}))["thread_id"]
        await client.threads.update_state(thread_id, {"title": "Rent", **asking("I run a bakery.")})
        values = await client.runs.wait(thread_id, "router", input=asking("Why?"), context={"subagent_mode": "fast"})

        assert (values["title"], said(values)[0]) == ("Rent", ("human", "I run a bakery."))
        assert (len(await client.runs.list(thread_id)), "I run a bakery." in provider.calls[0].text) == (1, True)
        assert await client.threads.count(metadata={"topic": "counted"}) == 1
        [router] = await client.assistants.search(graph_id="router")
        assert await client.assistants.get("router") == router
