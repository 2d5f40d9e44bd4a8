"""The report as one self-contained page."""

from collections.abc import Sequence

import nh3
from markdown_it.common.utils import escapeHtml
from markdown_it.token import Token
from markupsafe import Markup

from roundtable.report.prose import clip, parser, plain_text
from roundtable.report.report import Report
from roundtable.report.tables import tables_of
from roundtable.report.templating import environment
from roundtable.report.words import words_in

_PAGE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"
# Browsers take `sandbox` only from a header, so the saved file carries the rest.
CONTENT_SECURITY_POLICY = f"sandbox; {_PAGE_POLICY}"

_CLEANER = nh3.Cleaner(
    tags={*"a blockquote br code div em hr li ol p pre s strong table tbody td th thead tr ul".split()},  # noqa: SIM905
    attributes={"a": {"href"}, "ol": {"start"}, "td": {"style"}, "th": {"style"}},
    allowed_classes={"p": {"heading"}, "div": {"scroll"}},
    filter_style_properties={"text-align"},
    url_schemes={"http", "https"},
)
# A speaker's headings stay out of the page's outline, and a wide table scrolls by itself.
_REPLACED_TAGS = {
    "heading_open": '<p class="heading">',
    "heading_close": "</p>",
    "table_open": '<div class="scroll"><table>',
    "table_close": "</table></div>",
}


def render_html(report: Report) -> str:
    return _TEMPLATES.get_template("page.html.jinja").render(
        report=report,
        tables=tables_of(report.content),
        words=words_in(report.language),
        policy=_PAGE_POLICY,
    )


def _prose(markdown: str) -> Markup:
    return Markup(_CLEANER.clean(_PARSER.render(markdown)))


def _replaced_tag(_renderer: object, tokens: Sequence[Token], index: int, *_: object) -> str:
    return _REPLACED_TAGS[tokens[index].type]


def _image_as_words(_renderer: object, tokens: Sequence[Token], index: int, *_: object) -> str:
    return escapeHtml(tokens[index].content)


_PARSER = parser()
_PARSER.add_render_rule("image", _image_as_words)
for _name in _REPLACED_TAGS:
    _PARSER.add_render_rule(_name, _replaced_tag)

_TEMPLATES = environment(autoescape=True)
_TEMPLATES.filters.update(prose=_prose, plain_text=plain_text, clip=clip)
