"""Whether the figures that a file's questions need are before each speaker, and how much of that a cache could hold."""

import json
import re
from pathlib import Path
from typing import Any

from benchmarks.bench import bench
from benchmarks.performance.bill import repeated_share
from tests.support.documents import Heading, docx
from tests.support.meetings import Meeting
from tests.support.processes import Service
from tests.support.provider import Call, Response, Say

_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?(?<!,)")
_TURN_CHARS = 1200


def prompts(data: Path, items: int = 14) -> None:
    """DATA has a line of TAT-QA for each item. Its first items make one Word file, for three cycles of three seats."""
    chosen = [json.loads(line) for line in data.read_text().splitlines()[:items]]
    parts = [
        part
        for at, each in enumerate(chosen, 1)
        for part in (Heading(f"Note {at}"), *each["paragraphs"], each["table"])
    ]
    needed = [figure for each in chosen for figure in _figures_needed(each)]
    with bench() as setting, Service(setting.environment) as service:
        setting.provider.script = _talk
        document = service.api.add_document("annual report.docx", docx(*parts))
        service.api.wait(service.api.start("Should we invest in this company?", documentIds=[document["id"]]))
        calls = list(setting.provider.calls)
    for role in ("leader", "seat", "vote", "report"):
        shown = [set(_NUMBER.findall(call.text)) for call in calls if call.role == role]
        least = min(sum(figure in each for figure in needed) for each in shown)
        print(f"{role}: at least {least} of {len(needed)} figures in each of {len(shown)} prompts")
    sent = [json.dumps(call.messages, ensure_ascii=False) for call in calls]
    print(f"Bytes that repeat an earlier call's start: {repeated_share(sent):.1%}, of {len(calls)} calls")


def _figures_needed(item: dict[str, Any]) -> set[str]:
    """Those of its answers and derivations that stand in it, as the 2 of an average does not."""
    given = " ".join([*item["paragraphs"], *(cell for row in item["table"] for cell in row)])
    used = " ".join(f"{each['derivation']} {each['answer']}" for each in item["questions"])
    return set(_NUMBER.findall(used)) & set(_NUMBER.findall(given))


def _talk(call: Call) -> Response:
    if call.role == "seat":
        return Say(f"{f'The view of {call.agent}. ' * _TURN_CHARS:.{_TURN_CHARS}}\nPOSITION: agree - it holds up")
    return Meeting(cycles=3)(call)
