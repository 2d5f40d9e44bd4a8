from pathlib import Path
from typing import get_args

import pytest

from roundtable.report.content import Content, Gist
from roundtable.report.render.formats import FORMATS
from roundtable.report.render.html import render_html
from roundtable.report.render.markdown import render_markdown
from roundtable.report.report import Answer, Report
from roundtable.report.words import words_in
from roundtable.talk.turns import StopReason, Turn
from tests.roundtable.report.reading import text_in
from tests.roundtable.report.talks import CHINESE, ENGLISH

in_each_format = pytest.mark.parametrize("render", [render_html, render_markdown])


@pytest.mark.parametrize(("talk", "name"), [(ENGLISH, "plan-overview.html"), (CHINESE, "方案总览.html")])
def test_a_report_is_the_same_after_storage(talk, name):
    report = Report.model_validate_json(talk.report().model_dump_json())

    assert report == talk.report()
    assert (report.file_name, report.title, report.degraded) == (name, talk.content.title, False)


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_report_stored_by_the_first_version_opens_whole_and_claims_no_check(suffix):
    stored = Report.model_validate_json((Path(__file__).parent / "samples" / "stored-0.1.json").read_bytes())
    text, words = text_in(stored, suffix), words_in("zh")
    said = [stored.title, stored.intent, stored.content.summary, stored.content.risks[1].mitigation]
    said += [stored.seats[2].position.reason, stored.record[5].content, stored.answers[0].text]
    claims = [words[name] for name in ("no_source", "sources", "figures", "nowhere", "no_basis")]

    assert [each for each in said if each not in text] == []
    assert [each for each in claims if each in text] == []
    assert stored.evidence is None


def test_the_facts_come_from_the_record():
    invented = CHINESE.content.model_copy(update={"gists": (Gist(seat="legal", gist="同意。"),)})
    report = CHINESE.but(content=invented).report()

    assert report.consensus_percentage == 38
    assert [seat.agent_id for seat in report.seats_that("object")] == ["customer"]
    assert [(seat.agent_id, seat.gist) for seat in report.silent_seats] == [("legal", "")]


def test_a_gist_finds_its_seat_by_id_or_name():
    assert [bool(seat.gist) for seat in CHINESE.report().seats] == [True, True, True, False]


def test_an_answer_keeps_its_question_and_a_message_has_none():
    message = Turn(number=10, cycle=1, role="user", agent_id="user", name="You", content="Think of France.")

    assert ENGLISH.but(turns=(*ENGLISH.turns, message)).report().answers == (
        Answer(question=ENGLISH.turns[0].decision.text, text=ENGLISH.turns[1].content),
        Answer(text="Think of France."),
    )


def test_a_speakers_reasoning_is_not_kept():
    turns = [turn.model_copy(update={"reasoning": "thinking aloud"}) for turn in ENGLISH.turns]

    assert "thinking aloud" not in ENGLISH.but(turns=turns).report().model_dump_json()


@in_each_format
def test_an_objection_follows_the_recommendation_though_the_model_left_it_out(render):
    page = render(CHINESE.but(content=Content(recommendation="全体赞成。")).report())
    objection = CHINESE.turns[5].position.reason

    assert page.rindex("全体赞成。") < page.index(objection) < page.index("各席位观点")


@in_each_format
def test_sections_come_in_order(render):
    names = "recommendation options numbers plan risks assumptions open_questions answers seats changes ledger"
    names += " why_ended sources figures record"
    heading = "<h2>{}</h2>" if render is render_html else "\n## {}\n"
    page = render(ENGLISH.report()).replace("&#39;", "'")
    places = [page.index(heading.format(words_in("en")[name])) for name in names.split()]

    assert places == sorted(places)


@in_each_format
def test_empty_sections_and_columns_are_left_out(render):
    page = render(ENGLISH.but(content=Content(recommendation="Go.", plan=[{"action": "Hire"}])).report())

    assert "Hire" in page
    assert [word for word in ("Options compared", "Risks", "Assumptions", "Owner") if word in page] == []
    assert "a clinic a month. The direct launch breaks" in page  # In place of a gist.


@in_each_format
@pytest.mark.parametrize("talk", [ENGLISH, CHINESE])
@pytest.mark.parametrize("reason", get_args(StopReason))
def test_each_ending_is_told_as_itself_even_with_no_turns(render, talk, reason):
    report = talk.but(turns=(), content=None, reason=reason).report()
    page = render(report).replace("&#39;", "'")
    endings = words_in(report.language)["ending"]

    assert [name for name, sentence in endings.items() if sentence in page] == [reason]
    assert report.summary == endings[reason]
    assert words_in(report.language)["none_taken"] in page


@in_each_format
def test_with_no_content_the_leaders_summing_up_leads(render):
    report = ENGLISH.but(content=None).report()
    page = render(report)

    assert report.degraded
    assert report.title == ENGLISH.table.intent
    assert report.summary.startswith("Pilot through one reseller, and decide")
    assert page.index("from the record alone") < page.index("Pilot through") < page.index("What each seat")


@in_each_format
def test_a_dispatch_is_not_passed_off_as_a_summing_up(render):
    page = render(ENGLISH.but(content=None, turns=ENGLISH.turns[:-1], reason="budget").report())

    assert page.index("there is no recommendation") < page.index("We will weigh a direct launch")


@in_each_format
@pytest.mark.parametrize("talk", [ENGLISH, CHINESE])
def test_only_a_small_models_report_says_how_to_set_a_real_one(render, talk):
    assert "ROUNDTABLE_MODEL" in render(talk.report(small_model=True))
    assert "ROUNDTABLE_MODEL" not in render(talk.report())


def test_text_that_the_small_schema_cut_ends_on_a_whole_sentence_or_word():
    content = Content(recommendation=("Run a pilot. It costs 1.5 " + "million " * 50)[:320], title="Launch " * 10)
    mended = ENGLISH.but(content=content).report(small_model=True).content

    assert mended.recommendation == "Run a pilot."
    assert mended.title.endswith(" Launch…")
    assert ENGLISH.but(content=content).report().content == content


def test_both_languages_have_the_same_words():
    def keys(words):
        return {key: list(value) if isinstance(value, dict) else None for key, value in words.items()}

    assert keys(words_in("zh")) == keys(words_in("en"))
