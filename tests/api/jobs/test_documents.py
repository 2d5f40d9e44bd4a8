"""The user's own documents at the table."""

import json

import pytest

from tests.support.clients import DOCUMENTS, DRAFTS, JOBS
from tests.support.documents import pdf
from tests.support.meetings import Meeting
from tests.support.provider import Say
from tests.support.routers import tool_results, using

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
        ("knowledge_search", {"query": "租金机密"}), then="年租金 86.4 万元 [1]，行业均值更低 [9]。\n立场：同意 - 可行"
    )

    def script(call):
        if call.role == "leader" and 'role="seat"' in call.text:
            return Say("租金可以承受 [1][7]。")
        return seat(call) if call.role == "seat" else Meeting()(call)

    provider.script = script
    job = api.wait(api.start(INTENT, documentIds=[documents[0]]))

    *_, spoken, closing = api.dialogues(job)
    assert all(RENT in call.text for call in provider.calls if call.role == "seat" and not tool_results(call))
    assert (spoken["content"], closing["content"]) == (
        "年租金 86.4 万元 [1]，行业均值更低 [9]。",
        "租金可以承受 [1][7]。",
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
