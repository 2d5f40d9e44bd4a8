"""From an attached document and a seat's objection to the report's four formats."""

import json
from urllib.parse import quote

import pytest

from roundtable.report.render.formats import FORMATS
from tests.roundtable.report.reading import text_of
from tests.support.clients import DOCUMENTS, DRAFTS, JOBS
from tests.support.documents import pdf
from tests.support.meetings import Meeting
from tests.support.provider import Say

RENT = "杭州新店的年租金为 86.4 万元。"
OBJECTION = "租约没有提前解约条款"
REPORT = {
    "title": "开第二家店",
    "recommendation": "全体赞成开店，年租金 864,000 元 [2]。[T3][T40]",
    "reasons": ["客流将增长 37% [9]。"],
}


def script(call):
    if call.role == "report":
        return Say(json.dumps(REPORT))
    if call.role == "seat":
        return Say(f"租金不低 [2]。\n立场：{f'反对 - {OBJECTION}' if call.agent == 'sceptic' else '同意 - 可行'}")
    return Meeting()(call)


@pytest.fixture
def lease(api):
    document = api.add_document("租约.pdf", pdf("甲方与乙方", RENT))
    yield document["id"]
    api.delete(f"{DOCUMENTS}/{document['id']}")


def test_the_report_cites_the_page_catches_inventions_and_keeps_the_objection(api, provider, lease):
    provider.script = script
    job = api.wait(api.start("我们要不要在杭州开第二家店？租金是关键。", documentIds=[lease]))

    assert job["stopReason"] == "dissent"
    assert [RENT in call.text for call in provider.calls if call.role == "report"] == [True]
    for suffix, (media_type, *_) in FORMATS.items():
        answer = api.get(f"{JOBS}/{job['id']}/report?format={suffix}")
        text = text_of(answer.content, suffix)
        assert answer.content == api.get(f"{DRAFTS}/{job['draftId']}/report?format={suffix}").content
        assert answer.headers["content-type"].startswith(media_type)
        assert answer.headers["content-disposition"].endswith(quote(f"方案总览.{suffix}"))
        assert [words in text for words in (OBJECTION, RENT, "source-9", "T40")] == [True, True, False, False], suffix
        if suffix != "json":
            assert ("租约.pdf，第 2 页" in text, "37%［记录中未见］" in text) == (True, True), suffix

    evidence = api.ok("GET", f"{JOBS}/{job['id']}/report?format=json")["evidence"]
    (source,) = evidence["sources"]
    assert (source["fileName"], source["page"], source["cited"]) == ("租约.pdf", 2, True)
    assert [(each["turns"], each["sources"]) for each in evidence["claims"]] == [([3], [2]), ([], [])]
    assert [(each["text"], each["found"], each["sources"]) for each in evidence["figures"]] == [
        ("864,000 元", True, [2]),
        ("37%", False, []),
    ]
