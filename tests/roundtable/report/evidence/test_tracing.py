"""Claims, citations and dissent lead back to the record, in every format."""

import json
import re

import pytest

from roundtable.documents.document import Attachment
from roundtable.report.content import Content
from roundtable.report.evidence.findings import Claim
from roundtable.report.render.formats import FORMATS
from roundtable.report.words import words_in
from roundtable.talk.turns import Ledger, Position
from tests.roundtable.report.reading import page_of, text_in, word_file
from tests.roundtable.report.talks import CHINESE, ENGLISH

in_each_format = pytest.mark.parametrize("suffix", FORMATS)
in_each_page = pytest.mark.parametrize("suffix", ["html", "md", "docx"])
in_each_language = pytest.mark.parametrize("talk", [ENGLISH, CHINESE], ids=["en", "zh"])


def _writing(recommendation, talk=ENGLISH, **content):
    return talk.but(content=Content(recommendation=recommendation, **content)).report()


def _changing(talk, index, **changes):
    turns = list(talk.turns)
    turns[index] = turns[index].model_copy(update=changes)
    return talk.but(turns=turns)


@pytest.mark.parametrize(
    ("marks", "turns", "sources"),
    [
        ("[T4][T5]", (4, 5), ()),
        ("[T4, T99, T0]", (4,), ()),
        ("[turns 4, 6 and 7]", (4, 6, 7), ()),
        ("【发言 4】", (4,), ()),
        ("[T4-T6]", (4, 5, 6), ()),
        ("[T4, 1]", (4,), (1,)),
        ("[1][9]", (4,), (1,)),
        ("[T99]", (), ()),
    ],
)
def test_only_turns_and_sources_that_exist_are_kept(marks, turns, sources):
    report, invented = _writing(f"Go. {marks}"), "[9]" * ("[9]" in marks)

    assert report.evidence.claims == (
        Claim(path="recommendation", turns=turns, sources=sources, inferred="4" not in marks),
    )
    assert report.content.recommendation.replace(" ", "") == "Go." + "[1]" * len(sources) + invented
    assert report.summary == "Go." + invented


def test_a_claim_with_no_marks_is_traced_by_its_figures_then_by_its_wording():
    reasons = [
        "It leaves £260k.",
        "Staff would type each booking twice.",
        "Mars is red.",
        "An attestation adds 6 months.",
    ]
    report = _writing("Serve 1400 clinics.", reasons=reasons)

    assert report.evidence.claims == (
        Claim(path="recommendation", request=True, inferred=True),
        Claim(path="reasons.0", turns=(5,), inferred=True),
        Claim(path="reasons.1", turns=(7,), inferred=True),
        Claim(path="reasons.2", inferred=True),
        Claim(path="reasons.3", turns=(6,), inferred=True),
    )
    assert text_in(report, "html").count("No turn or source was found") == 1


def test_a_figure_leads_to_its_source_before_the_turn_that_repeats_it():
    report = CHINESE.report()

    (figure,) = (each for each in report.evidence.figures if each.text == "86.4 万元")
    assert (figure.origin, figure.turns, figure.sources) == ("given", (5,), (1,))
    assert page_of(report).xpath("//a[.='86.4 万元']/@href") == ["#source-1"]


def test_the_samples_raise_only_the_alarm_that_they_deserve():
    assert [[figure.text for figure in talk.report().evidence.unfound] for talk in (ENGLISH, CHINESE)] == [[], ["10%"]]


@in_each_page
def test_an_invented_figure_is_marked_wherever_it_stands(suffix):
    report = _writing(
        "Grow **41**%.",
        options=[{"name": "A", "cost": "£42k"}],
        comparisons=[{"columns": ["A"], "rows": [{"label": "Staff", "cells": ["43"]}]}],
        charts=[{"unit": "£ thousands", "points": [{"label": "A", "value": 44}, {"label": "B", "value": 340}]}],
        timeline=[{"when": "June", "what": "45 clinics"}] * 2,
    )
    marked = re.findall(r"(\d\d)\D{0,9} \[not in the record\]", text_in(report, suffix))

    assert sorted({*marked}) == ["41", "42", "43", "44", "45"]


@in_each_page
def test_a_citation_shows_its_passage_file_and_page(suffix):
    text = text_in(CHINESE.report(), suffix)

    assert "厂房租约.pdf，第 2 页" in text
    assert "厂房年租金为人民币 864,000 元，按季支付。" in text


@in_each_format
def test_a_passage_that_nothing_rests_on_is_left_out(suffix):
    assert "Munich" not in text_in(ENGLISH.report(), suffix)
    assert "Munich" in text_in(_writing("Sue there [2]."), suffix)


def test_a_link_is_kept_only_to_an_address_that_the_user_or_a_source_gave():
    talk = _changing(ENGLISH, 1, content="See https://example.invalid/ours.")
    report = _writing("[Ours](https://example.invalid/ours), [a study](https://example.invalid/made-up)", talk)

    assert report.content.recommendation == "[Ours](https://example.invalid/ours), a study"


@in_each_page
def test_the_report_says_when_no_source_was_consulted_or_cited(suffix):
    words = words_in("en")
    table = ENGLISH.table.model_copy(update={"documents": (Attachment(id="a", file_name="unread.pdf"),)})
    unread = _changing(ENGLISH, 3, content="Go.", sources=()).but(table=table)
    uncited = _changing(ENGLISH, 3, content="Go.", sources=ENGLISH.turns[3].sources[1:])
    texts = [text_in(_writing("Go [1].", talk), suffix) for talk in (unread, uncited, ENGLISH)]

    assert [words["no_source"] in text for text in texts] == [True, False, False]
    assert [words["none_cited"] in text for text in texts] == [False, True, False]
    assert ("unread.pdf" in texts[0], "source-1" in texts[0]) == (True, False)


@in_each_format
@pytest.mark.parametrize("content", [None, Content(recommendation="全体赞成。")])
def test_an_objection_stands_whatever_the_model_wrote(suffix, content):
    assert CHINESE.turns[5].position.reason in text_in(CHINESE.but(content=content).report(), suffix)


def test_an_objection_with_no_reason_is_the_seats_whole_turn():
    (objection,) = _changing(CHINESE, 5, position=Position(stance="object")).report().objections

    assert (objection.turn, objection.text) == (6, CHINESE.turns[5].content)


@in_each_page
def test_changes_of_mind_and_the_last_ledger_come_from_the_record(suffix):
    talk = _changing(ENGLISH, 2, ledger=Ledger(open=("Everything [8]",))).but(content=None)
    text = " ".join(text_in(talk.report(), suffix).split())
    changes, ledger = re.search("Who changed their mind(.*)last ledger(.*)Why the talk ended", text).groups()

    assert re.search("Legal and risk.*Objects.*Turn 6.*Agrees.*Turn 8.*Provided that", changes)
    assert "Finance" not in changes
    assert re.search("Turn 9.*Settled.*breaks the limit.*Still open.*will pay €140", ledger)
    assert ("Everything" in ledger, "Everything" in text, "[8]" in text) == (False, True, True)


@in_each_page
def test_a_report_of_a_talk_in_which_no_seat_spoke_says_so(suffix):
    notice = words_in("en")["no_seat_heard"]

    assert notice in text_in(_writing("Ask again.", ENGLISH.but(turns=(), reason="budget")), suffix)
    assert notice not in text_in(ENGLISH.report(), suffix)


@in_each_language
def test_every_link_within_a_file_has_its_target(talk):
    report = talk.report()
    page, word, markdown = page_of(report), word_file(report).element, FORMATS["md"].render(report)
    headings = {heading.lower().replace(" ", "-") for heading in re.findall(r"(?m)^#+ (.*)", markdown)}

    assert (
        {"source-1", "turn-4"}
        < {link[1:] for link in page.xpath("//@href") if link[0] == "#"}
        <= {*page.xpath("//@id")}
    )
    assert {"source_1", "turn_4"} < {*word.xpath("//@w:anchor")} <= {*word.xpath("//w:bookmarkStart/@w:name")}
    assert set() < {*re.findall(r"\]\(#(.*?)\)", markdown)} <= headings


def test_the_json_keeps_its_public_shape():
    exported = json.loads(text_in(CHINESE.report(), "json"))
    reason = CHINESE.turns[5].position.reason

    assert " ".join(exported) == (
        "version title summary language intent ownWords whatIf "
        "writtenOn model smallModel content fault stopReason consensusPercentage "
        "vote seats answers record files worksheet evidence degraded objections changesOfMind ledger"
    )
    assert exported["content"]["reasons"][0].endswith("86.4 万元 [1]。")
    assert exported["seats"][2]["position"] == {"stance": "object", "reason": reason, "proposal": None}
    assert exported["objections"] == [{"agentId": "customer", "name": "顾客代表", "turn": 6, "text": reason}]
    assert [(each["earlier"], each["earlierTurn"], each["turn"]) for each in exported["changesOfMind"]] == [
        ("object", 5, 7)
    ]
    assert exported["ledger"] == {
        "turn": 8,
        "settled": ["明年不自建工厂"],
        "open": ["盲测是否先于试点", "代工报价"],
        "proposal": None,
    }
    assert exported["evidence"]["claims"][1] == {
        "path": "reasons.0", "request": False, "turns": [5], "sources": [1], "inferred": False
    }  # fmt: skip
