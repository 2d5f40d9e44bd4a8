"""The formats that a report comes in, by their files' suffixes."""

import json
from collections.abc import Callable
from typing import Literal, NamedTuple

from roundtable.report.prose import UNPRINTABLE
from roundtable.report.render.html import render_html
from roundtable.report.render.markdown import render_markdown
from roundtable.report.render.word.document import render_docx
from roundtable.report.report import Report

_VERSION = 1

Suffix = Literal["html", "md", "docx", "json"]


def _render_json(report: Report) -> str:
    last = report.last_with_ledger
    exported = {
        "version": _VERSION,
        **report.model_dump(mode="json"),
        "objections": [objection.model_dump() for objection in report.objections],
        "changesOfMind": [change.model_dump() for change in report.changes_of_mind],
        "ledger": {"turn": last.number, **last.ledger.model_dump()} if last and last.ledger else None,
    }
    text = json.dumps(exported, ensure_ascii=False, indent=2)
    return UNPRINTABLE.sub(lambda control: f"\\u{ord(control[0]):04x}", text) + "\n"


class Format(NamedTuple):
    media_type: str
    render: Callable[[Report], str | bytes]


FORMATS: dict[Suffix, Format] = {
    "html": Format("text/html", render_html),
    "md": Format("text/markdown", render_markdown),
    "docx": Format("application/vnd.openxmlformats-officedocument.wordprocessingml.document", render_docx),
    "json": Format("application/json", _render_json),
}
