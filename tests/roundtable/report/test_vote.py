"""What the page says of agreement, suppositions and numbers in brackets."""

import json
from pathlib import Path

import pytest

from roundtable.report.content import Content
from roundtable.report.render.formats import FORMATS
from roundtable.report.report import Report
from roundtable.talk.table import Supposition
from tests.roundtable.citation_cases import DATA
from tests.roundtable.report.reading import page_of, text_in
from tests.roundtable.report.talks import CHINESE, ENGLISH, Talk
from tests.roundtable.talk import tables

in_each_page = pytest.mark.parametrize("suffix", ["html", "md", "docx"])


def top_of(report, suffix):
    return " ".join(text_in(report, suffix).split()).partition("Options compared")[0].partition("What each seat")[0]


def report_of(talk):
    return Talk(talk.table, tuple(talk.turns), talk.step.reason, Content(recommendation="Go.")).report()


@in_each_page
def test_people_see_the_count_the_proposal_and_each_reservation(suffix):
    report = ENGLISH.report()
    top = top_of(report, suffix)

    assert (report.consensus_percentage, "100%" in top) == (100, False)
    assert "3 agree, 1 with a reservation" in top
    assert "Pilot through one reseller, with counsel" in top
    assert "Nobody has tested the €140 price with a German clinic." in top
    assert "1 票同意，1 票保留，1 席无有效票" in text_in(CHINESE.report(), suffix)


@in_each_page
def test_an_ending_with_no_vote_says_so(suffix):
    report = ENGLISH.but(turns=ENGLISH.turns[:-1], reason="max_cycles").report()

    assert report.vote is None
    assert "No vote was taken" in top_of(report, suffix)


def test_objections_follow_from_the_ballots():
    talk = tables.Talk(tables.table_of()).dispatch("abc").speak("object", "agree", "agree")
    exported = json.loads(text_in(report_of(talk.conclude("Wait.").vote("agree", "object", None)), "json"))

    assert exported["objections"] == [{"agentId": "b", "name": "B", "turn": 5, "text": "so I vote"}]
    assert [seat["position"] and seat["position"]["stance"] for seat in exported["seats"]] == ["agree", "object", None]
    assert (exported["vote"]["proposal"], exported["changesOfMind"]) == ("Wait.", [])


def test_a_ballot_on_the_same_proposal_can_be_a_change_of_mind():
    talk = tables.Talk(tables.table_of("a")).dispatch("a", proposal="Wait.").speak("object").conclude("Wait.")
    (change,) = report_of(talk.vote("agree")).changes_of_mind

    assert (change.earlier, change.earlier_turn, change.stance, change.turn) == ("object", 2, "agree", 3)


@in_each_page
def test_a_report_from_before_votes_opens_as_it_was_drawn(suffix):
    stored = Report.model_validate_json((Path(__file__).parent / "samples" / "stored-0.1.json").read_bytes())
    text = text_in(stored, suffix)

    assert (f"{stored.consensus_percentage}%" in text, "表决" in text) == (True, False)


@in_each_page
def test_a_fork_of_a_fork_names_all_that_it_supposes(suffix):
    what_if = Supposition(after_turn=4, message="Wages rise", earlier_messages=("The rent doubles",))
    report = ENGLISH.but(table=ENGLISH.table.model_copy(update={"what_if": what_if})).report()

    assert "It supposes: The rent doubles; Wages rise" in top_of(report, suffix)


def test_a_figure_that_only_the_users_own_words_hold_is_theirs():
    talk = ENGLISH.but(table=ENGLISH.table.model_copy(update={"own_words": "We have £73,500 put by."}))
    (figure,) = talk.but(content=Content(recommendation="Spend the £73,500.")).report().evidence.figures

    assert (figure.found, figure.request) == (True, True)


def test_numbers_in_brackets_stay_and_only_citations_are_linked():
    data = "The output is [1], in [1, 2] months, of rows[1]."
    content = Content(title="Take [1-2] years", recommendation=f"{data} It holds [1, 2].", reasons=DATA)
    report = ENGLISH.but(content=content).report()
    links = page_of(report).xpath("//div[@class='lead']//a[@class='cite']")

    assert (report.title, report.summary, report.content.reasons) == (content.title, f"{data} It holds.", tuple(DATA))
    assert [(link.text, link.get("href")) for link in links] == [("1", "#source-1"), ("2", "#source-2")]
    assert r"It holds \[[1](#source-1), [2](#source-2)\]." in FORMATS["md"].render(report)


def test_a_citation_that_was_made_up_is_not_linked_to_a_later_source_of_that_number():
    turns = list(ENGLISH.turns)
    turns[2] = turns[2].model_copy(update={"content": "Studies show it [1]."})
    page = page_of(ENGLISH.but(turns=turns).report())

    assert "Studies show it [1]." in page.get_element_by_id("turn-3").text_content()
    assert [len(page.xpath(f"//*[@id='turn-{number}']//a[@class='cite']")) for number in (3, 4)] == [0, 1]


def test_a_seats_position_leads_to_where_it_was_stated():
    talk = tables.Talk(tables.table_of("a")).dispatch("a", proposal="Wait.").speak("agree").conclude("Sign.")
    assert "so I vote (Turn 3)" in text_in(report_of(talk.vote("reserve")), "md").partition("What each seat")[2]


def test_a_position_on_an_earlier_proposal_is_not_told_as_silence():
    talk = tables.Talk(tables.table_of("a")).dispatch("a").speak("agree").dispatch("a", proposal="Wait.")
    report = Talk(talk.table, tuple(talk.turns), "user", Content(recommendation="Go.")).report()
    assert "No position on the last proposal" in text_in(report, "html")
