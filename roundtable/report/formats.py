"""The formats that a report comes in, by their files' suffixes."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from roundtable.report.export import render_json
from roundtable.report.html import render_html
from roundtable.report.markdown import render_markdown
from roundtable.report.report import Report
from roundtable.report.word.document import render_docx

Suffix = Literal["html", "md", "docx", "json"]


class Format(NamedTuple):
    media_type: str
    render: Callable[[Report], str | bytes]


FORMATS: dict[Suffix, Format] = {
    "html": Format("text/html", render_html),
    "md": Format("text/markdown", render_markdown),
    "docx": Format("application/vnd.openxmlformats-officedocument.wordprocessingml.document", render_docx),
    "json": Format("application/json", render_json),
}
