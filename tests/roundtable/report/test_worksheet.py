"""The worksheet in the report."""

import pytest

from roundtable.report.content import Content
from roundtable.report.writer.coercion import coerce_content
from roundtable.report.writer.writing import report_prompt
from tests.roundtable.report.reading import page_of, text_in
from tests.roundtable.report.talks import CHINESE, ENGLISH, TODAY, WORKSHEET

in_each_page = pytest.mark.parametrize("suffix", ["html", "md", "docx"])


def _report(recommendation, **content):
    return ENGLISH.but(worksheet=WORKSHEET, content=Content(recommendation=recommendation, **content)).report()


@in_each_page
@pytest.mark.parametrize("content", [None, Content(recommendation="Sign it.")])
def test_the_verdict_the_analysis_and_every_line_are_shown(suffix, content):
    text = " ".join(text_in(ENGLISH.but(worksheet=WORKSHEET, content=content).report(), suffix).split())

    assert text.index(WORKSHEET.verdict) < text.index("drawn independently")
    for part in ("£40,000 to £60,000", "£55,000", "71%", "£43,700", "Turn 5 · Finance", "SUM(cash) - 180000"):
        assert part in text
    assert "£16,300 in period 1; £16,300 in period 36" in text


def test_the_pictures_come_wide_and_narrow_and_a_basis_links_to_its_source():
    (section,) = page_of(CHINESE.but(worksheet=WORKSHEET).report()).xpath("//section[@id='worksheet']")

    assert [each.get("viewbox").split()[2] for each in section.xpath(".//svg")] == ["680", "350"] * 2
    assert section.xpath(".//a[@class='cite']/@href") == ["#source-1"]


def test_its_figures_have_their_origins():
    written = "Rent £43,700; sales £200,000; gain about £407,000; flips at £55,000; 7 chances in 10; a loss of £406,800"
    origins = [each.origin for each in _report(written).evidence.figures]

    assert origins == ["given", "estimate", "computed", "computed", "computed", None]


@pytest.mark.parametrize(
    ("recommendation", "goes_ahead", "way"),
    [
        ("Look elsewhere.", False, "advice_against"),
        ("**Do not sign** the lease.", None, "advice_against"),
        ("不建议签约。", None, "advice_against"),
        ("Do not sign a longer one.", True, None),
        ("Do not sign unless the rent is capped.", None, None),
        ("Do not delay.", None, None),
        ("Sign the lease.", None, None),
    ],
)
def test_advice_that_goes_against_it_is_said_to(recommendation, goes_ahead, way):
    report = _report(recommendation, goes_ahead=goes_ahead)

    assert report.against_worksheet == way
    assert ("it is not to go ahead, though Gain comes to £406,800" in text_in(report, "md")) == bool(way)


@pytest.mark.parametrize("kind", [{"small": True}, {"small": False}, {"small": False, "held": True}])
def test_the_writer_is_asked_which_way_it_advises_only_where_a_line_decides(kind):
    for worksheet in (WORKSHEET, WORKSHEET.model_copy(update={"decides": None, "analysis": None})):
        prompt = report_prompt(ENGLISH.table, ENGLISH.turns, "consensus", today=TODAY, worksheet=worksheet, **kind)

        assert ("goesAhead" in prompt.schema["required"]) == bool(worksheet.decides)
        assert ("goesAhead" in str(prompt.messages[-1])) == bool(worksheet.decides)


@pytest.mark.parametrize(("said", "read"), [("Yes", True), (False, False), ("否", False), ("unclear", None)])
def test_its_answer_is_read_leniently(said, read):
    assert coerce_content({"recommendation": "Go.", "goes_ahead": said}).goes_ahead is read
