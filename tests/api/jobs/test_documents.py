"""The user's own documents at the table."""

import json
import re
from dataclasses import replace

import pytest

from tests.support.clients import DOCUMENTS, DRAFTS, JOBS
from tests.support.documents import Heading, docx, pdf
from tests.support.meetings import SEATS, Meeting
from tests.support.provider import Say
from tests.support.routers import tool_results, using
from tests.support.waiting import until

INTENT = "我们要不要在杭州开第二家店？租金是关键。"
RENT = "杭州新店的年租金为 86.4 万元。"


@pytest.fixture
def documents(api):
    lease = api.add_document("租约.pdf", pdf("甲方与乙方", RENT))
    other = api.add_document("别的.md", "杭州第二家店的租金机密：九十九万。".encode())
    yield lease["id"], other["id"]
    for each in (lease, other):
        api.delete(f"{DOCUMENTS}/{each['id']}")


def test_an_attached_passage_reaches_each_seat_and_an_invented_citation_is_not_linked(api, provider, documents):
    seat = using(
        ("knowledge_search", {"query": "租金机密"}), then="年租金 86.4 万元 [2]，行业均值更低 [9]。\n立场：同意 - 可行"
    )

    def script(call):
        if call.role == "leader" and 'role="seat"' in call.text:
            return Say("租金可以承受 [2][7]。")
        return seat(call) if call.role == "seat" else Meeting()(call)

    provider.script = script
    job = api.wait(api.start(INTENT, documentIds=[documents[0]]))

    *_, spoken, closing = api.dialogues(job)
    assert all(RENT in call.text for call in provider.calls if call.role == "seat" and not tool_results(call))
    assert (spoken["content"], closing["content"]) == (
        "年租金 86.4 万元 [2]，行业均值更低 [9]。",
        "租金可以承受 [2][7]。",
    )
    for bubble in (spoken, closing):
        assert [(s["fileName"], s["page"], s["passage"]) for s in bubble["sources"] if s["cited"]] == [
            ("租约.pdf", 2, RENT)
        ]
    everything = json.dumps([[call.body for call in provider.calls], api.dialogues(job)], ensure_ascii=False)
    assert ("九十九万" in everything, "别的.md" in everything) == (False, False)
    assert job["documentIds"] == api.ok("GET", f"{DRAFTS}/{job['draftId']}")["documentIds"] == [documents[0]]


def test_a_drafts_documents_are_read_though_they_share_no_word_with_the_intent(api, provider, documents):
    provider.script = Meeting()
    draft = api.ok("POST", DRAFTS, json={"documentIds": [documents[0]]})

    api.wait(api.start(draftId=draft["id"]))

    assert [RENT in call.text for call in provider.calls if call.role == "seat"] == [True] * 3


def test_an_unknown_document_is_refused_and_makes_no_draft(api):
    before = api.ok("GET", DRAFTS)
    refusal = api.post(JOBS, json={"intent": "Go?", "documentIds": ["gone"]})
    assert (refusal.status_code, "no document 'gone'" in refusal.json()["detail"]) == (404, True)
    assert api.ok("GET", DRAFTS) == before


@pytest.fixture
def add(api):
    added = []

    def add(name, content):
        added.append(api.add_document(name, content.encode() if isinstance(content, str) else content)["id"])
        return added[-1]

    yield add
    for each in added:
        api.delete(f"{DOCUMENTS}/{each}")


ARTICLES = [f"Article {number} sets a charge of {number * 1111} pounds. " * 5 for number in range(1, 41)]
LEDGER = "Shop,Sales\n" + "".join(f"Shop number {number % 7} by the river,{number}\n" for number in range(9000))


def number_of(call, words):
    return int(re.findall(r'cite="\[(\d+)\]"', call.text[: call.text.index(words)])[-1])


def test_every_speaker_reads_a_document_whole_in_the_same_start(api, provider, add):
    lease = add(
        "lease.docx", docx(Heading("Lease"), *ARTICLES, [["Month", "Sales"], *([f"M{n}", n * 7] for n in range(144))])
    )
    provider.script = Meeting(cycles=2)
    draft = api.ok("POST", DRAFTS, json={"documentIds": [lease]})
    api.ok("POST", f"{DRAFTS}/{draft['id']}/intake", json={"message": "Sign it?"})
    estimate = api.ok(
        "POST", f"{JOBS}/estimate", json={"intent": "Sign it?", "draftId": draft["id"], "selectedAgents": SEATS}
    )

    job = api.wait(api.start("Sign it?", draftId=draft["id"]))

    assert {call.role for call in provider.calls} == {"intake", "leader", "seat", "vote", "report"}
    for call in provider.calls:
        assert all(each.strip() in call.text for each in ARTICLES)
        assert "| M143 | 1001 |" in call.text
    assert len({call.text.partition("</document>")[0] for call in provider.calls if call.role != "intake"}) == 1
    coverage = [{"documentId": lease, "fileName": "lease.docx", "whole": True, "warnings": []}]
    report = api.ok("GET", f"{JOBS}/{job['id']}/report", params={"format": "json"})
    assert estimate["documents"] == report["evidence"]["coverage"] == coverage
    assert estimate["usual"]["calls"] == len(provider.calls) - 1
    assert estimate["usual"]["tokens"] < estimate["most"]["tokens"]


def test_the_leader_and_the_writer_cite_what_no_seat_did(api, provider, add):
    lease = add("lease.txt", "\n\n".join(ARTICLES))

    def script(call):
        if call.role == "report":
            return Say(json.dumps({"recommendation": f"Pay 44440 pounds [{number_of(call, 'Article 40 ')}]."}))
        said = Meeting()(call)
        return replace(said, text=f"It is 22220 [{number_of(call, 'Article 20 ')}].") if call.role == "leader" else said

    provider.script = script
    job = api.wait(api.start(documentIds=[lease]))

    [cited] = api.dialogues(job)[0]["sources"]
    assert ("Article 20 " in cited["passage"], cited["cited"]) == (True, True)
    evidence = api.ok("GET", f"{JOBS}/{job['id']}/report", params={"format": "json"})["evidence"]
    assert ["Article 40 " in each["passage"] for each in evidence["sources"] if each["cited"]] == [False, True]
    assert [figure["found"] for figure in evidence["figures"]] == [True]


def test_a_long_sheet_is_described_and_what_one_seat_computes_the_next_ones_see(api, provider, add):
    ids, sql = [add("ledger.csv", LEDGER), add("note.txt", "The rent is 4,200.")], "SELECT SUM(Sales) FROM ledger"

    def script(call):
        if (call.role, call.agent) != ("seat", SEATS[0]):
            return Meeting()(call)
        said = f"Sales are good [{number_of(call, '40495500')}]." if tool_results(call) else ""
        return using(("query_table", {"sql": sql}), then=said)(call)

    provider.script = script
    job = api.wait(api.start(documentIds=ids))

    opening, *_, later = (call for call in provider.calls if call.role in ("leader", "seat"))
    assert 'SQL table ledger, 9,000 rows: "Shop" VARCHAR, "Sales" BIGINT' in opening.text
    assert ("The rent is 4,200." in opening.text, "8999" in opening.text) == (True, False)
    assert later.text.count("40495500") == 1
    assert [each["sql"] for each in api.dialogues(job)[1]["sources"] if each["cited"]] == [sql]
    for kind in ("html", "md"):
        page = api.get(f"{JOBS}/{job['id']}/report", params={"format": kind}).text
        assert re.search(r"read in part: .*ledger.csv", page)
        assert "FROM ledger" in page


def test_a_file_that_comes_in_the_middle_stands_where_it_came_and_a_fork_before_it_lacks_it(api, provider, add):
    lease, quote, other = add("lease.txt", "Rent is 4,200."), add("quote.txt", "Roof is 9,100."), add("b.txt", "Bus 7.")
    provider.script = Meeting()
    job = api.wait(api.start(documentIds=[lease], attended=True), "awaiting_input")
    before = provider.calls[-1]

    assert api.act(job, "messages", documentIds=["gone"]).status_code == 404
    assert api.act(job, "messages", documentIds=[quote]).json()["documentIds"] == [lease, quote]
    api.act(job, "background")
    api.wait(job)

    [brought] = [each for each in api.dialogues(job) if each["role"] == "user"]
    assert brought["documents"] == [{"id": quote, "fileName": "quote.txt"}]
    after = provider.calls[-1]
    assert after.messages[: len(before.messages) - 1] == before.messages[:-1]
    assert (number_of(after, "Rent is"), number_of(after, "Roof is")) == (1, 2)
    assert api.ok("GET", f"{DRAFTS}/{job['draftId']}")["documentIds"] == [lease, quote]

    fork = api.wait(api.act(job, "fork", afterTurn=2, documentIds=[other]).json())
    assert fork["documentIds"] == [lease, other]
    assert [words in provider.calls[-1].text for words in ("Rent is", "Roof is", "Bus 7")] == [True, False, True]


def test_a_document_that_is_deleted_is_sent_no_more(api, provider, add):
    secret = add("secret.txt", "The code is 7741.")
    provider.script = Meeting()
    job = api.wait(api.start(documentIds=[secret], attended=True), "awaiting_input")
    api.delete(f"{DOCUMENTS}/{secret}")
    provider.calls.clear()
    api.act(job, "messages", content="And now?")
    until(lambda: provider.calls, "the leader")
    assert "7741" not in provider.calls[0].text
    api.act(job, "cancel")
