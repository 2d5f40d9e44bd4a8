"""The report as Markdown, for Prefect's artifact and for download."""

from roundtable.report.prose import clip, plain_text, printable
from roundtable.report.references import References
from roundtable.report.report import Report
from roundtable.report.safe_markdown import literal, safe_address, safe_blocks, safe_line
from roundtable.report.tables import risk_matrix, tables_of
from roundtable.report.templating import environment
from roundtable.report.words import tally, words_in

_TEMPLATES = environment(autoescape=False)
_TEMPLATES.filters.update(
    literal=literal, line=safe_line, blocks=safe_blocks, address=safe_address, plain_text=plain_text, clip=clip
)


def render_markdown(report: Report) -> str:
    page = _TEMPLATES.get_template("page.md.jinja").render(
        report=report,
        refs=References(report, by_heading=True),
        tables=tables_of(report.content),
        matrix=risk_matrix(report.content),
        tally=tally(report.vote, report.language),
        words=words_in(report.language),
    )
    return printable(page) + "\n"
