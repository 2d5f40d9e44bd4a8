"""The report as JSON. Other programs read this shape: add to it, and take nothing away."""

import json

from roundtable.report.prose import UNPRINTABLE
from roundtable.report.report import Report

_VERSION = 1


def render_json(report: Report) -> str:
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
