"""The report as Markdown, for Prefect's artifact and for download."""

from roundtable.report.prose import clip, plain_text
from roundtable.report.report import Report
from roundtable.report.safe_markdown import literal, safe_blocks, safe_line
from roundtable.report.tables import tables_of
from roundtable.report.templating import environment
from roundtable.report.words import words_in

_TEMPLATES = environment(autoescape=False)
_TEMPLATES.filters.update(literal=literal, line=safe_line, blocks=safe_blocks, plain_text=plain_text, clip=clip)


def render_markdown(report: Report) -> str:
    page = _TEMPLATES.get_template("page.md.jinja")
    return page.render(report=report, tables=tables_of(report.content), words=words_in(report.language)) + "\n"
