"""What vouches for a figure, and how the report tells its origin and a wrong sum."""

import pytest

from roundtable.figures.sums import corrections_in
from roundtable.report.content import Content
from roundtable.report.report import Report
from roundtable.sources import Source
from roundtable.talk.turns import Turn
from tests.roundtable.report.reading import text_in
from tests.roundtable.report.talks import ENGLISH

in_each_page = pytest.mark.parametrize("suffix", ["html", "md", "docx"])


def _report(written, *said, asked="Should we?", passages=(), sql=None) -> Report:
    sources = [
        Source(number=number, title="Lease", passage=text, cited=True, sql=sql)
        for number, text in enumerate(passages, start=1)
    ]
    seat = {"cycle": 1, "role": "seat", "agent_id": "finance", "name": "Finance", "sources": sources}
    turns = [
        Turn(number=number, content=text, corrections=corrections_in(text), **seat)
        for number, text in enumerate(said or ["Yes."], start=1)
    ]
    table = ENGLISH.table.model_copy(update={"intent": asked})
    return ENGLISH.but(table=table, turns=turns, content=Content(recommendation=written)).report()


def _origins(*texts, **record):
    return [figure.origin for figure in _report(*texts, **record).evidence.figures]


@pytest.mark.parametrize(
    ("written", "given"),
    [
        ("$524,400", "¥524,400"),
        ("USD 524,400", "RMB 524,400"),
        ("US$500", "HK$500"),
        ("$500", "500 customers"),
        ("12 clinics", "12 days"),
        ("12 clinics", "12 nurses"),
        ("£4,200 a year", "£4,200/month"),
        ("a profit of £50k", "a £50k loss"),
        ("£50,000", "It nets -£50,000"),
        ("a gain of 1,200", "| Net | (1,200) |"),
        ("增长 12%", "下降了12%"),
        ("盈利 30 万元", "亏损30万元"),
        ("520,000", "524,400"),
        ("about 530,000", "524,400"),
        ("3%", "千分之三"),
        ("1980 customers", "since 1980"),
        ("年租4.37万元", "月租4.37万元"),
        ("Annual rent is £4,200", "Monthly rent: £4,200"),
        ("$4,200 per year", "$4,200/mo"),
        ("USD 9,000", "CAD 9,000"),
        ("1,200 square metres", "1,200 sq ft"),
    ],
)
def test_another_figure_does_not_vouch(written, given):
    assert _origins(written, asked=given) == [None]


@pytest.mark.parametrize(
    ("written", "given"),
    [
        ("52.4万", "524,400"),
        ("about 520,000", "524,400"),
        ("12%", "12.14%"),
        ("0.3%", "千分之三"),
        ("3‰", "0.3%"),
        ("a loss of £50k", "It nets -£50,000"),
        ("-£4,200", "The rent is £4,200"),
        ("30 clinics", "30 practices"),
        ("1980 customers", "1,980"),
        ("每月租金 4.37万元", "月租4.37万元"),
        ("£4,200 a month", "Monthly rent: £4,200"),
        ("1,200 square feet", "1,200 sq ft"),
    ],
)
def test_the_same_figure_in_other_words_does(written, given):
    assert _origins(written, asked=given) == ["given"]


def test_the_same_words_are_traced_anew_where_their_sign_differs():
    assert _origins("A loss of £50k. Later, a profit of £50k.", asked="We made a loss of £50k.") == ["given", None]


def test_a_cited_figure_must_be_in_the_source_that_is_cited():
    passages = ["The rent is £4,200.", "The deposit is £9,000."]
    report = _report("Rent is £4,200 [1]. The deposit is £9,000 [1].", "It is £9,000 [1].", passages=passages)

    assert [(each.origin, each.miscited) for each in report.evidence.figures] == [("given", False), (None, True)]
    assert "£9,000 [not in the source cited]" in text_in(report, "html")


def test_a_querys_result_is_computed():
    assert _origins("We sold 7,310 [1].", passages=["total\n7310"], sql="SELECT sum(n) FROM t") == ["computed"]


def test_a_wrong_result_vouches_for_nothing_and_the_right_one_is_computed():
    said = ["£4,370 × 12 = £54,440", "So it is £54,440 a year, or about £52,000."]

    assert _origins("£54,440; £52,440; about £52,000; £4,370", *said) == [None, "computed", "computed", "estimate"]


@in_each_page
def test_each_origin_is_told_where_the_figure_stands(suffix):
    report = _report("Pay £41 then £84 then £43 then £44.", "£42 × 2 = £84, or £43.", asked="Is £41 fair?")
    text = text_in(report, suffix).replace(" [", "").replace("]", "")

    assert "Pay £41 then £84calc. then £43est. then £44not in the record." in text
    assert "is only a speaker's estimate" in text


@in_each_page
def test_a_wrong_sum_is_marked_in_the_writers_text_and_in_the_record(suffix):
    text = text_in(_report("It is 700 + 200 = **800** in all.", "So **12*400 = 4,900** a year."), suffix)

    assert "[should be 900] in all." in text
    assert "12*400 = 4,900 [should be 4,800] a year." in text


@in_each_page
def test_a_figure_that_was_stored_with_no_origin_has_no_tag(suffix):
    stored = _report("A loss of £43.", "A loss of £43.").model_dump(mode="json")
    stored["evidence"]["figures"] = [{"text": "£43", "found": True, "turns": [1]}]
    text = text_in(Report.model_validate(stored), suffix)

    assert ("est." in text, "not in the record" in text) == (False, False)
