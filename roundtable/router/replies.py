"""Reads the router's choice, the check's verdict and a researcher's plan, however a model wrote them."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from roundtable.errors import RoundtableError
from roundtable.models.calls import Reply
from roundtable.models.parsing.lenient_json import json_spans, read_json
from roundtable.models.parsing.text_calls import text_of
from roundtable.router.inquiry import Mode
from roundtable.router.outcomes import Choice, Verdict

_MODE_KEYS = ("mode", "subagent_mode", "subagent_type")
_WRITTEN_MODE = re.compile(r"""select\\?_mode\W{1,30}(?:(?:parameter\W+(?:name\W+)?)?mode\W{1,8})?([\w-]++)""")
_TRUTHS = {"true": True, "yes": True, "1": True, "通过": True, "是": True}
_TRUTHS |= {"false": False, "no": False, "0": False, "不通过": False, "未通过": False, "否": False}
_NOTHING = {"", "none", "n/a", "null", "无", "没有"}
_MOST_CHARS, _MOST_PARTS = 500, 12


class Unreadable(RoundtableError):
    """Ask again. The message tells the model what was wrong."""


def read_choice(reply: Reply, modes: Sequence[Mode]) -> Choice:
    named = [
        (text_of(each[key]), text_of(each.get("reason")))
        for each in _objects(reply)
        for key in _MODE_KEYS
        if key in each
    ]
    in_text = [(name, "") for name in (*_WRITTEN_MODE.findall(reply.content), reply.content)]
    for name, reason in named + in_text:
        for mode in modes:
            if _bare(name) and _bare(name) in map(_bare, (mode.id, mode.agent.name, *mode.agent.aliases)):
                return Choice(mode=mode.id, reason=reason[:_MOST_CHARS])
    raise Unreadable(f"Call select_mode, with one of: {', '.join(mode.id for mode in modes)}.")


def read_verdict(reply: Reply) -> Verdict:
    """Nothing doubtful is a pass: not a cut reply, not two verdicts that differ, not a pass with parts missing."""
    given = [] if reply.truncated else [each for each in _objects(reply) if "passed" in each]
    truths = {_TRUTHS.get(str(each["passed"]).strip().casefold()) for each in given}
    if truths not in ({True}, {False}):
        raise Unreadable('Reply with one JSON object: {"passed": true or false, "reason": "…", "missing_parts": []}.')
    missing = _texts(given[-1].get("missing_parts", given[-1].get("missingParts")))
    reason = text_of(given[-1].get("reason"))[:_MOST_CHARS]
    return Verdict(passed=truths == {True} and not missing, reason=reason, missing_parts=missing)


def read_queries(reply: Reply) -> tuple[str, ...]:
    """A query has words: in prose, `[1, 2]` is a citation."""
    for plan in (read_json(reply.content), *(span.value for span in json_spans(reply.content))):
        listed = plan.get("queries") if isinstance(plan, dict) else plan if isinstance(plan, list) else None
        if queries := tuple(text for text in _texts(listed) if any(map(str.isalpha, text))):
            return queries
    return ()


def read_answer(reply: Reply) -> str:
    """Of a small model, which was held to `{answer}`."""
    given = read_json(reply.content)
    return (text_of(given.get("answer")) if isinstance(given, dict) else "") or reply.content


def _objects(reply: Reply) -> Iterator[dict[str, Any]]:
    for written in (*(call.arguments for call in reply.tool_calls), reply.content):
        for span in json_spans(written):
            yield from _unwrapped(span.value)


def _unwrapped(value: object) -> Iterator[dict[str, Any]]:
    if isinstance(value, list):
        for item in value:
            yield from _unwrapped(item)
    elif isinstance(value, dict):
        yield value
        for key in value.keys() & {"arguments", "parameters", "function", "select_mode"}:
            yield from _unwrapped(read_json(value[key]) if isinstance(value[key], str) else value[key])


def _texts(value: object) -> tuple[str, ...]:
    if isinstance(value, str) and value.lstrip().startswith("["):
        value = read_json(value)
    texts = (text_of(item)[:_MOST_CHARS] for item in (value if isinstance(value, list) else [value]))
    return tuple(dict.fromkeys(text for text in texts if text.casefold() not in _NOTHING))[:_MOST_PARTS]


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()
