from httpx_sse import connect_sse

from tests.api.jobs.scripts import calls_of, held_at
from tests.api.jobs.shared_state import home_files, refusal
from tests.support.clients import DRAFTS, JOBS, THREADS
from tests.support.meetings import Meeting, second_thoughts
from tests.support.provider import Say
from tests.support.routers import tool_results, using
from tests.support.worksheets import LEASE, building


def test_a_seat_answers_with_the_talk_the_documents_the_worksheet_and_the_report(api, provider):
    lease = api.add_document("lease.txt", "The rent is ¥43,700 a month.".encode())
    provider.script = building(LEASE)
    job = api.wait(api.start(documentIds=[lease["id"]]))
    spoken, thread_id = api.dialogues(job), job["threadIds"]["finance"]
    provider.script = lambda call: Say("Because of the rent [1].")

    answer = api.answer(api.ask("Why?", thread_id=thread_id))

    assert (answer["mode"], answer["content"], answer["routing"]) == ("finance", "Because of the rent [1].", [])
    assert [(each["document_id"], each["number"]) for each in answer["sources"] if each["cited"]] == [(lease["id"], 1)]
    [call] = calls_of(provider, "answer")
    for words in ("You are the seat finance", "The view of sceptic", "¥43,700 a month", "三年净收益", "in two steps"):
        assert words in call.text
    assert call.text.startswith(calls_of(provider, "report")[0].text.rpartition("</ballots>")[0])
    assert not {"write_file", "update_worksheet"} & set(call.tool_names)

    api.answer(api.ask("And then?", thread_id=thread_id))
    assert 'You answered: "Because of the rent [1]."' in provider.calls[-1].text
    assert (api.dialogues(job), api.job(job)["usage"]) == (spoken, job["usage"])


def test_the_leaders_answer_is_streamed(api, provider, job):
    provider.script, release = held_at("answer", lambda call: Say("It pays within a year."))
    path = f"{THREADS}/{job['threadIds'][job['coordinatorName']]}/runs/stream"
    asked = {"assistant_id": "lead_agent", "input": {"messages": ["Why?"]}, "stream_mode": "messages-tuple"}
    pieces = []
    with connect_sse(api, "POST", path, json=asked) as source:
        for event in source.iter_sse():
            if event.event == "messages":
                pieces.append(event.json()[0]["content"])
                release.set()
    assert ("".join(pieces), len(pieces) > 1) == ("It pays within a year.", True)
    assert "You are the leader" in provider.calls[-1].text


def test_it_reads_a_file_that_comes_with_the_question_and_those_that_seats_wrote(api, provider):
    writer = using(("write_file", {"path": "plan.md", "content": "Step one"}))
    provider.script = lambda call: (writer if call.role == "seat" else Meeting())(call)
    job = api.wait(api.start(orchestrationMode="chain", selectedAgents=["finance"]))
    quote = api.add_document("quote.txt", b"The new quote is 250,000.")
    provider.script = using(("read_file", {"path": "plan.md"}), then="It is dearer [1].")

    answer = api.answer(api.ask("And this?", thread_id=job["threadIds"]["finance"], document_ids=[quote["id"]]))

    assert tool_results(provider.calls[-1]) == ["Step one"]
    assert [each["file_name"] for each in answer["sources"] if each["cited"]] == ["quote.txt"]
    assert api.job(job)["documentIds"] == []


def test_it_waits_for_a_revision_and_then_speaks_of_the_newest_report(api, provider, job, draft):
    thread_id = job["threadIds"]["finance"]
    provider.script, release = held_at("leader", second_thoughts)
    revised = api.ok("POST", f"{draft}/revisions", json={"message": "Now?"})
    assert refusal(api.post(f"{THREADS}/{thread_id}/runs", json={"input": {"messages": "Why?"}})) == (
        409,
        "thread_busy",
    )
    release.set()
    api.wait(revised)
    provider.script, _ = held_at("leader")
    api.act(api.ok("POST", f"{draft}/revisions", json={"message": "Dropped"}), "cancel")
    provider.script = lambda call: Say("So.")

    api.answer(api.ask("Why?", thread_id=thread_id))

    [call] = calls_of(provider, "answer")
    assert ("The new plan" in call.text, "Dropped" in call.text) == (True, False)
    api.ok("DELETE", f"{DRAFTS}/{job['draftId']}")
    assert [api.get(path).status_code for path in (f"{THREADS}/{thread_id}", f"{JOBS}/{job['id']}")] == [404, 404]


def test_another_model_answers_and_revises_where_that_of_the_talk_is_gone(service, api, provider):
    lease = api.add_document("lease.txt", b"The rent is 43,700 a month.")
    config = f'models: [{{name: old, model: openai/old, api_base: "{provider.url}", api_key: sk-old}}]'
    with home_files(service, {"config.yaml": config}):
        job = api.wait(api.start(model="old", documentIds=[lease["id"]]))
    provider.script = lambda call: Say("So.")

    answer = api.answer(api.ask("Why?", thread_id=job["threadIds"]["finance"], model_name="openai/scripted"))

    assert answer["content"] == "So."
    provider.script = second_thoughts
    wish = {"message": "Now?", "model": "openai/scripted"}
    assert api.wait(api.ok("POST", f"{DRAFTS}/{job['draftId']}/revisions", json=wish))["model"] == "openai/scripted"
