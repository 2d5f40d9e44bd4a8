"""The formats that a report comes in, by their files' suffixes."""

import json
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from roundtable.report.brief import Brief, brief_of
from roundtable.report.prose import UNPRINTABLE
from roundtable.report.render.brief import brief_as_docx, brief_as_html, brief_as_markdown
from roundtable.report.render.html import render_html
from roundtable.report.render.markdown import render_markdown
from roundtable.report.render.word.document import render_docx
from roundtable.report.report import Report, View

_VERSION = 1

Suffix = Literal["html", "md", "docx", "json"]


def _render_json(report: Report) -> str:
    last = report.last_with_ledger
    return _as_json(
        {
            **report.model_dump(mode="json"),
            "objections": [objection.model_dump() for objection in report.objections],
            "changesOfMind": [change.model_dump() for change in report.changes_of_mind],
            "ledger": {"turn": last.number, **last.ledger.model_dump()} if last and last.ledger else None,
        }
    )


def _brief_as_json(brief: Brief) -> str:
    return _as_json({"view": "brief", **brief.model_dump(mode="json")})


def _as_json(fields: dict[str, Any]) -> str:
    text = json.dumps({"version": _VERSION, **fields}, ensure_ascii=False, indent=2)
    return UNPRINTABLE.sub(lambda control: f"\\u{ord(control[0]):04x}", text) + "\n"


class Format(NamedTuple):
    media_type: str
    full: Callable[[Report], str | bytes]
    brief: Callable[[Brief], str | bytes]

    def render(self, report: Report, view: View = "full") -> str | bytes:
        return self.brief(brief_of(report)) if view == "brief" else self.full(report)


FORMATS: dict[Suffix, Format] = {
    "html": Format("text/html", render_html, brief_as_html),
    "md": Format("text/markdown", render_markdown, brief_as_markdown),
    "docx": Format(
        "application/vnd.openxmlformats-officedocument.wordprocessingml.document", render_docx, brief_as_docx
    ),
    "json": Format("application/json", _render_json, _brief_as_json),
}
