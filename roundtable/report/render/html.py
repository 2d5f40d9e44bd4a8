"""The report as one self-contained page."""

from collections.abc import Sequence
from typing import Any

import nh3
from markdown_it.common.utils import escapeHtml
from markdown_it.token import Token
from markupsafe import Markup

from roundtable.report.evidence.marking import NO_MARKS, Marks
from roundtable.report.prose import clip, parse, parser, plain_text, printable
from roundtable.report.render.drawing.charts import draw_chart
from roundtable.report.render.drawing.matrix import draw_matrix
from roundtable.report.render.drawing.odds import draw_distribution, draw_swings
from roundtable.report.render.drawing.timeline import draw_timeline
from roundtable.report.render.references import Link, References
from roundtable.report.render.tables import risk_matrix, tables_of
from roundtable.report.render.templating import environment
from roundtable.report.render.worksheet import sheet_view
from roundtable.report.report import Report
from roundtable.report.words import tally, why_degraded, words_in

_PAGE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"
# Browsers take `sandbox` only from a header, so the saved file carries the rest.
CONTENT_SECURITY_POLICY = f"sandbox; {_PAGE_POLICY}"

_CLEANER = nh3.Cleaner(
    tags={*"a blockquote br code div em hr li mark ol p pre s small strong sup table tbody td th thead tr ul".split()},  # noqa: SIM905
    attributes={"a": {"href", "title"}, "ol": {"start"}, "td": {"style"}, "th": {"style"}},
    allowed_classes={"a": {"cite", "figure", "given", "computed", "estimate"}, "p": {"heading"}, "div": {"scroll"}},
    filter_style_properties={"text-align"},
    url_schemes={"http", "https"},
)
_CITATION = '<a class="cite"'  # It stays on the line of the word before it.
# A speaker's headings stay out of the page's outline, and a wide table scrolls by itself.
_REPLACED_TAGS = {
    "heading_open": '<p class="heading">',
    "heading_close": "</p>",
    "table_open": '<div class="scroll"><table>',
    "table_close": "</table></div>",
}


def render_html(report: Report) -> str:
    references = References(report)

    def prose(markdown: str, marks: Marks = NO_MARKS) -> Markup:
        page = _PARSER.renderer.render(parse(markdown, marks), _PARSER.options, {"references": references})
        return Markup(_CLEANER.clean(page.replace(f" {_CITATION}", f"&nbsp;{_CITATION}")))

    return html_page(
        "page",
        report=report,
        title=report.title,
        why_degraded=why_degraded(report.fault, report.language),
        refs=references,
        prose=prose,
        tables=tables_of(report.content),
        matrix=risk_matrix(report.content),
        sheet=sheet_view(report),
        tally=tally(report.vote, report.language),
        words=words_in(report.language),
    )


def html_page(template: str, **values: Any) -> str:
    return printable(_TEMPLATES.get_template(f"{template}.html.jinja").render(values, policy=_PAGE_POLICY))


def _replaced_tag(_renderer: object, tokens: Sequence[Token], index: int, *_: object) -> str:
    return _REPLACED_TAGS[tokens[index].type]


def _image_as_words(_renderer: object, tokens: Sequence[Token], index: int, *_: object) -> str:
    return escapeHtml(tokens[index].content)


def _citation(_renderer: object, tokens: Sequence[Token], index: int, _options: object, env: dict[str, Any]) -> str:
    token = tokens[index]
    return _link("cite", token.content, [env["references"].source(token.meta["citation"])])


def _figure(_renderer: object, tokens: Sequence[Token], index: int, _options: object, env: dict[str, Any]) -> str:
    written, figure, references = tokens[index].content, tokens[index].meta["figure"], env["references"]
    note = references.in_content.note_on(figure)
    if not figure.found:
        return str(Markup("<mark>{}<small>{}</small></mark>").format(written, note))
    places, look = list(references.to(figure)), f"figure {figure.origin or ''}".strip()
    link = _link(look, written, places, references.hint(figure)) if places else escapeHtml(written)
    return f"{link}<sup>{escapeHtml(note.strip(' []［］'))}</sup>" if note else link


def _correction(_renderer: object, tokens: Sequence[Token], index: int, *_: object) -> str:
    return str(Markup(" <mark>{}</mark>").format(tokens[index].content.strip()))


def _link(look: str, text: str, places: Sequence[Link], above: Sequence[str] = ()) -> str:
    hint = "\n".join([*above, *(place.label for place in places)])
    return str(Markup('<a class="{}" href="#{}" title="{}">{}</a>').format(look, places[0].anchor, hint, text))


_PARSER = parser()
_PARSER.add_render_rule("image", _image_as_words)
_PARSER.add_render_rule("citation", _citation)
_PARSER.add_render_rule("figure", _figure)
_PARSER.add_render_rule("correction", _correction)
for _name in _REPLACED_TAGS:
    _PARSER.add_render_rule(_name, _replaced_tag)

_TEMPLATES = environment(autoescape=True)
_TEMPLATES.filters.update(plain_text=plain_text, clip=clip)
_TEMPLATES.globals.update(draw_chart=draw_chart, draw_matrix=draw_matrix, draw_timeline=draw_timeline)
_TEMPLATES.globals.update(draw_swings=draw_swings, draw_distribution=draw_distribution)
