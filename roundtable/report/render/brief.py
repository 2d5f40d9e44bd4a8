"""The brief as a page, as Markdown and as a Word file."""

from typing import Any

from roundtable.report.brief import Brief
from roundtable.report.evidence.marking import NO_MARKS
from roundtable.report.render.html import html_page
from roundtable.report.render.markdown import markdown_page
from roundtable.report.render.word.document import word_file
from roundtable.report.render.word.plots import plot_of_chart, plot_of_swings
from roundtable.report.render.worksheet import SheetView
from roundtable.report.words import words_in

_INPUTS = 3


def brief_as_html(brief: Brief) -> str:
    return html_page("brief", **_parts(brief), title=brief.title, bars=_INPUTS, no_marks=NO_MARKS)


def brief_as_markdown(brief: Brief) -> str:
    return markdown_page("brief", **_parts(brief))


def brief_as_docx(brief: Brief) -> bytes:
    sheet = _sheet(brief)
    plots = {"swings": plot_of_swings(sheet, _INPUTS)} if sheet and sheet.swings else {}
    plots |= {"chart-0": plot_of_chart(brief.chart, NO_MARKS)} if brief.chart else {}
    return word_file(brief_as_html(brief), plots, brief.title, brief.language, brief.written_on, is_compact=True)


def _sheet(brief: Brief) -> SheetView | None:
    return SheetView(brief.worksheet, brief.language, brief.against_worksheet) if brief.worksheet else None


def _parts(brief: Brief) -> dict[str, Any]:
    words, sheet = words_in(brief.language), _sheet(brief)
    own = words["brief"]
    figures = sheet.deciding_inputs(_INPUTS) if sheet else []
    notices = [
        *(own[name] for name in ("what_if", "degraded", "small_model") if getattr(brief, name)),
        sheet and sheet.warning,
    ]
    marks, shown = (words["notes"]["estimate"].strip(), own["unverified"].strip()), f"{brief!r}{figures}"
    footer = [
        words["sheet"]["ranges"] if figures else "",
        own["key"].format(*marks) if any(mark in shown for mark in marks) else "",
        own["footer"],
    ]
    return {
        "brief": brief,
        "words": words,
        "sheet": sheet,
        "figures": figures,
        "notices": list(filter(None, notices)),
        "footer": ("" if brief.language == "zh" else " ").join(filter(None, footer)),
    }
