"""A question's own files, and its thread's context."""

import pytest

from tests.support.clients import DOCUMENTS, THREADS
from tests.support.provider import Say
from tests.support.routers import Routing, tool_results, using

LEAVE = "员工每年享有十天带薪年假，这是二〇二四年董事会的决定。"


@pytest.fixture
def files(api):
    contents = {
        "休假.txt": LEAVE,
        "别的.txt": "年假的机密：九十九天。",
        "fares.csv": "Line,Fare\n" + "".join(f"The line to the harbour,{number}\n" for number in range(9000)),
    }
    added = [api.add_document(name, text.encode())["id"] for name, text in contents.items()]
    yield added
    for each in added:
        api.delete(f"{DOCUMENTS}/{each}")


@pytest.mark.parametrize("mode", ["fast", "rag"])
def test_any_mode_reads_the_attached_files_alone_and_the_check_sees_the_sources(api, provider, files, mode):
    provider.script = Routing([mode], answer=lambda call: Say("十天 [1]。"))
    run = api.ask("年假有多少天？", document_ids=files[:1])
    [source] = api.answer(run)["sources"]
    assert (source["passage"], source["cited"]) == (LEAVE, True)
    assert [call.role for call in provider.calls if LEAVE in call.text] == ["answer", "check"]
    assert not any("九十九" in call.text for call in provider.calls)
    asked = api.ok("GET", f"{THREADS}/{run['thread_id']}")["values"]["messages"][0]
    assert asked["additional_kwargs"]["documents"] == [{"id": files[0], "fileName": "休假.txt"}]


def test_a_sheet_too_long_for_the_prompt_goes_to_a_mode_that_can_query_it(api, provider, files):
    provider.script = Routing(["rag"], answer=using(("query_table", {"sql": "SELECT MAX(Fare) * 2 FROM fares"})))
    api.answer(api.ask("Twice the highest fare?", document_ids=files[2:]))
    route, *_, last, _ = provider.calls
    assert "- fast:" not in route.text
    assert "| 17998 |" in tool_results(last)[0]


def test_a_bare_follow_up_is_searched_by_the_question_before_it(api, provider, files):
    provider.script = lambda call: Say("如上。")
    api.answer(first := api.ask("带薪年假有多少天？", "rag"))
    api.answer(api.ask("为什么？", "rag", first["thread_id"]))
    assert LEAVE in provider.calls[-1].messages[-1]["content"]


def test_an_unknown_document_is_refused(api):
    thread = api.ok("POST", THREADS)["thread_id"]
    order = {"input": {"messages": ["Why?"]}, "context": {"document_ids": ["gone"]}}
    assert api.post(f"{THREADS}/{thread}/runs", json=order).status_code == 404


def test_a_follow_up_keeps_the_files_until_it_names_none(api, provider, files):
    provider.script = lambda call: Say("如上。")
    api.answer(first := api.ask("年假有多少天？", "fast", document_ids=files[:1]))
    for context in ({}, {"document_ids": []}, {}):
        api.answer(api.ask("为什么？", "fast", first["thread_id"], **context))
    assert [LEAVE in call.text for call in provider.calls] == [True, True, False, False]
