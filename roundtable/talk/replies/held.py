"""Puts a reply that was held to a schema in the usual form. One that did not keep to it is left to be read as it is."""

import json
from collections.abc import Sequence

from roundtable.models.calls import Json, Prompt, Reply, ToolCall
from roundtable.models.parsing.lenient_json import read_json
from roundtable.models.parsing.text_calls import ASK, DISPATCH, text_of
from roundtable.models.shapes import is_cut, mended
from roundtable.talk.schemas import HELD_VOTES


def as_leaders_reply(reply: Reply, prompt: Prompt, moves: Sequence[str]) -> Reply:
    given = _given(reply, prompt)
    if given is None or "dispatch" in given or reply.tool_calls:
        return reply
    tasks = given["tasks"].items() if isinstance(given.get("tasks"), dict) else ()
    calls = {
        "dispatch": [_call(DISPATCH, agent_name=seat, task=text) for seat, task in tasks if (text := text_of(task))],
        "ask": [_call(ASK, question=question)] if (question := text_of(given.get("question"))) else [],
    }
    move = text_of(given.get("next")).lower() or next((move for move in moves if calls.get(move)), moves[-1])
    if move != "close" and not calls.get(move):  # It is not a summing-up, and must not be taken for one.
        return reply.model_copy(update={"content": "", "tool_calls": tuple(calls["dispatch"] or calls["ask"])})
    points = given["open"] if isinstance(given.get("open"), list) else []
    ledger = [("PROPOSAL", given.get("proposal")), *(("OPEN", point) for point in points)]
    lines = [text_of(given["say"]), *(f"{label}: {line}" for label, text in ledger if (line := _one_line(text)))]
    return reply.model_copy(update={"content": "\n".join(lines), "tool_calls": tuple(calls.get(move, ()))})


def as_seats_reply(reply: Reply, prompt: Prompt) -> Reply:
    if (given := _given(reply, prompt)) is None:
        return reply
    said = "\n\n".join(filter(None, (text_of(given["say"]), _cited_facts(given.get("facts")))))
    position = f"POSITION: {_one_line(given.get('stance'))} - {_one_line(given.get('reason'))}"
    content = f"{said}\n\n{position}" if given.get("stance") else said
    return reply.model_copy(update={"content": content, "truncated": given["was_cut"]})


def as_ballot(reply: Reply, prompt: Prompt) -> Reply:
    given = mended(read_json(reply.content), prompt.schema) if prompt.schema else None
    if not (isinstance(given, dict) and (stance := HELD_VOTES.get(text_of(given.get("vote"))))):
        return reply
    return reply.model_copy(update={"content": f"POSITION: {stance} - {_one_line(given.get('reason'))}"})


def _cited_facts(facts: object) -> str:
    listed = [each for each in facts if isinstance(each, dict)] if isinstance(facts, list) else []
    lines = (f"- {fact} [{text_of(each.get('source'))}]" for each in listed if (fact := _one_line(each.get("fact"))))
    return "\n".join(dict.fromkeys(line.removesuffix(" []") for line in lines))


def _given(reply: Reply, prompt: Prompt) -> Json | None:
    value = read_json(reply.content) if prompt.schema and not reply.truncated else None
    if not (prompt.schema and isinstance(value, dict) and "say" in value):
        return None
    was_cut = isinstance(value["say"], str) and is_cut(value["say"], prompt.schema["properties"]["say"])
    return dict(mended(value, prompt.schema)) | {"was_cut": was_cut}


def _call(name: str, **arguments: str) -> ToolCall:
    return ToolCall(name=name, arguments=json.dumps(arguments))


def _one_line(value: object) -> str:
    return " ".join(text_of(value).split())
