import shutil
import subprocess
from io import BytesIO
from zipfile import ZipFile

import pytest
from pypdf import PdfReader

from roundtable.report.brief import brief_of
from roundtable.report.content import Content
from roundtable.report.render.formats import FORMATS
from roundtable.talk.table import Supposition
from roundtable.talk.turns import Ballot
from tests.roundtable.report.reading import text_in
from tests.roundtable.report.talks import CHINESE, ENGLISH, WORKSHEET, saying_everywhere
from tests.support.browser import chromium, local_page

in_each_page = pytest.mark.parametrize("suffix", ["html", "md", "docx"])


def brief(talk, suffix):
    return " ".join(text_in(talk.report(), suffix, "brief").split())


def at_its_longest(text, language):
    talk = saying_everywhere(text)
    seats = [talk.table.seats[0].model_copy(update={"id": f"seat-{number}"}) for number in range(16)]
    spoken = [
        talk.turns[3].model_copy(update={"agent_id": seat.id, "number": n}) for n, seat in enumerate(seats, start=4)
    ]
    ballots = tuple(Ballot(agent_id=seat.id, name=text, stance="object", reason=text) for seat in seats)
    closing = talk.turns[4].model_copy(update={"ballots": ballots, "number": 20})
    lists = {name: getattr(talk.content, name) * 9 for name in ("reasons", "plan", "risks")}
    return talk.but(
        table=talk.table.model_copy(update={"seats": tuple(seats), "language": language}),
        turns=(*talk.turns[:3], *spoken, closing),
        content=talk.content.model_copy(update=lists),
        worksheet=WORKSHEET,
    )


PAGES = [
    (ENGLISH, 1),
    (CHINESE, 1),
    (ENGLISH.but(worksheet=WORKSHEET), 1),
    (CHINESE.but(worksheet=WORKSHEET), 1),
    (at_its_longest("Many words of a usual length. " * 99, "en"), 2),
    (at_its_longest("这句话很长而且没有要停下来的意思，" * 99, "zh"), 2),
]


@in_each_page
def test_it_has_what_someone_who_was_not_there_needs(suffix):
    talk = CHINESE.but(worksheet=WORKSHEET)
    text, shown = brief(talk, suffix), brief_of(talk.report())

    parts = [shown.question, shown.recommendation, shown.tally, shown.objections[0].reason, shown.risks[0].risk]
    for part in (*parts, shown.steps[0].action, WORKSHEET.verdict, "£55,000", "£200,000［估］", "AI"):
        assert part in text


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("talk", [ENGLISH, CHINESE, ENGLISH.but(content=None)], ids=["en", "zh", "degraded"])
def test_no_format_has_a_turn_a_passage_a_basis_or_the_users_asides(talk, suffix):
    asides = {"own_words": "My partner is leaving.", "what_if": Supposition(after_turn=2, message="My partner stays.")}
    talk = talk.but(worksheet=WORKSHEET, table=talk.table.model_copy(update=asides))
    spoken = [turn.content for turn in talk.turns if turn.content and not turn.closes]
    passages = [source.passage for turn in talk.turns for source in turn.sources]
    text = brief(talk, suffix)

    assert [each for each in (*spoken, *passages, "My partner", "shop next door", "[1]") if each[:40] in text] == []


def test_a_doubtful_figure_and_a_wrong_sum_keep_their_marks():
    content = Content(recommendation="Spend £987,654, since 12 × 30 = 400.")
    assert brief_of(ENGLISH.but(content=content).report()).recommendation.startswith("Spend £987,654 [unverified]")
    assert "[should be 360]" in brief(ENGLISH.but(content=content), "html")


@pytest.mark.parametrize("lead", range(95, 112))
def test_a_text_is_never_cut_within_a_figure_or_before_its_mark(lead):
    content = Content(recommendation="签。", reasons=["长" * lead + "要9,876,543元" + "长" * 50])
    [reason] = brief_of(CHINESE.but(content=content).report()).reasons
    assert "9" not in reason or "9,876,543元［未核实］" in reason


@in_each_page
def test_what_was_written_stays_text(suffix):
    markup = "&lt;i&gt; <script>x()</script> | =1+1"
    assert "<script>x()</script> | =1+1" in brief(saying_everywhere(markup), suffix)
    assert suffix == "docx" or "<script" not in FORMATS[suffix].render(saying_everywhere(markup).report(), "brief")


@pytest.mark.parametrize(("view", "charts"), [("brief", 1), ("full", 2 + len(CHINESE.content.charts))])
def test_word_has_the_charts_with_their_data(view, charts):
    report = CHINESE.but(worksheet=WORKSHEET).report()
    file = ZipFile(BytesIO(content := FORMATS["docx"].render(report, view)))

    assert [sum(name.startswith(f"word/{part}") for name in file.namelist()) for part in ("charts/chart", "embed")] == [
        charts
    ] * 2
    assert file.read("word/document.xml").count(b"<c:chart ") == charts
    assert b"<c:v>-133200" in file.read("word/charts/chart1.xml")
    assert content == FORMATS["docx"].render(report, view)


@pytest.mark.process
def test_chromium_prints_it_on_one_page_and_on_two_at_its_longest():
    with chromium() as browser, local_page(browser) as (page, _):
        for talk, pages in PAGES:
            page.set_content(FORMATS["html"].render(talk.report(), "brief"))
            assert len(PdfReader(BytesIO(page.pdf(prefer_css_page_size=True))).pages) == pages


@pytest.mark.process
@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_draws_it_on_as_many(tmp_path):
    for number, (talk, _) in enumerate(PAGES):
        (tmp_path / f"{number}.docx").write_bytes(FORMATS["docx"].render(talk.report(), "brief"))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", "pdf", *tmp_path.glob("*.docx")], cwd=tmp_path, check=True
    )

    assert [len(PdfReader(each).pages) for each in sorted(tmp_path.glob("*.pdf"))] == [pages for _, pages in PAGES]
