"""Reads the leader's decision from its reply. When in doubt it asks again: a close cannot be taken back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from roundtable.echoes import own_words
from roundtable.errors import RoundtableError
from roundtable.models.calls import Caller, Reply
from roundtable.models.parsing.lenient_json import json_spans, read_json
from roundtable.models.parsing.text_calls import (
    ASK,
    DISPATCH,
    SEAT_KEYS,
    TOOL_NAME,
    Call,
    named_calls,
    split_calls,
    text_of,
)
from roundtable.talk.replies.ledger import split_ledger
from roundtable.talk.replies.seat_names import find_seat
from roundtable.talk.rules import LeaderSpeaks
from roundtable.talk.table import Table
from roundtable.talk.turns import Assignment, Conclusion, Dispatch, Ledger, Question

# What is left of a call that could not be read. A tool's name in a sentence is not among these.
_CALL_REMAINS = re.compile(
    rf"""{TOOL_NAME}(?:\s*+(?:\{{|--\w)|["']\s*+[:}}]| [\w-]++ ["'“])|["']\s*+:\s*+["']{TOOL_NAME}"""
    rf"""|^\W{{0,8}}{TOOL_NAME}(?:\W{{0,8}}$|[*`]*+[:：])"""
    rf"""|(?:action|tool|function|工具)\W{{0,3}}[:：]\W{{0,4}}{TOOL_NAME}|<{TOOL_NAME}"""
    r"""|agent\\?_?name\W{0,3}[:：=>]|--agent.name|["'](?:dispatch|tool_calls?|function_call)\\?["']\s*+:"""
    r"|(?<!`)</?(?:tool|function)[_ ]?(?:call|use)|<function=|<invoke\s|<parameter[=\s]|[|｜]DSML[|｜]"
    r"|<[|｜]tool|\[TOOL_CALLS]",
    re.IGNORECASE | re.MULTILINE,
)
_PROMISED_CALL = re.compile(
    r"(?:(?:\bI will|\bI['’]ll|\blet me|\blet['’]s)(?: now)? (?:call|use|invoke)|^(?:calling|invoking))"
    rf"(?: the)?\W{{1,3}}{TOOL_NAME}|(?:我将|我来|现在|接下来|正在)(?:调用|使用)\W{{0,3}}{TOOL_NAME}",
    re.IGNORECASE | re.MULTILINE,
)
_CODE = re.compile(r"```(?!(?:json\w?|markdown|md|text)\b)\w++\n(?:(?!```).)*+```", re.DOTALL | re.IGNORECASE)
_FENCE = re.compile(r"```\w*+")
_MARKUP = re.compile(r"\A\s*+(?:\{|<[!?/]?[a-z])|<[|｜][^<>]{1,40}[|｜]>|</?think>", re.IGNORECASE)
_NO_WORDS = re.compile(r"[a-z]?|null|none|nil|nan|undefined|true|false|objectobject")
_NOT_LETTER = re.compile(r"[\W\d_]")
_MOJIBAKE = re.compile(r"[\ufffd\x00-\x08\x0e-\x1f]")
_LOOP = re.compile(r"(.{1,40}?)\1{3,}+")


class UnusableReply(RoundtableError):
    """Ask the leader again, with this message: it says what was wrong and what to do."""

    code = "unusable_reply"


@dataclass(frozen=True)
class Reading:
    content: str
    decision: Dispatch | Question | Conclusion
    ledger: Ledger | None = None


def read_leader_reply(reply: Reply, table: Table, step: LeaderSpeaks) -> Reading:
    if reply.truncated:
        raise UnusableReply("Your reply was cut off before its end. Give it again, more briefly.")
    prose, written = split_calls(reply.content)
    calls = [call for native in reply.tool_calls for call in named_calls(native.name, native.arguments)]
    calls += written
    if any(call.arguments is None for call in calls) or _CALL_REMAINS.search(prose):
        raise UnusableReply(f"Your reply held a tool call that could not be read. {_advice(table, step)}")
    prose, ledger = split_ledger(own_words(prose, Caller("leader", table.leader.id, "")))
    if ledger and not (prose or calls):
        if ledger.open or not ledger.proposal:
            raise UnusableReply(f"Your reply held a ledger and nothing else. {_advice(table, step)}")
        prose = ledger.proposal
    reading = (
        _decide("" if _is_garbled(prose) else prose, calls, table, step) if calls else _conclude(prose, table, step)
    )
    return replace(reading, ledger=ledger)


def _conclude(prose: str, table: Table, step: LeaderSpeaks) -> Reading:
    if not prose:
        fault = "Your reply was empty."
    elif _PROMISED_CALL.search(prose):
        fault = "You announced a tool call but did not make it."
    elif not _is_readable(prose):
        fault = "Your reply was neither a tool call nor readable prose."
    elif not step.may_close:
        fault = "The talk cannot close before the seats have been heard."
    else:
        return Reading(prose, Conclusion())
    raise UnusableReply(f"{fault} {_advice(table, step)}")


def _decide(prose: str, calls: Sequence[Call], table: Table, step: LeaderSpeaks) -> Reading:
    if unknown := next((call for call in calls if call.name not in (DISPATCH, ASK)), None):
        raise UnusableReply(f"You have no tool named {_quote(unknown.name)}. {_advice(table, step)}")
    questions = [_question(call.arguments or {}) for call in calls if call.name == ASK]
    dispatches = [call.arguments or {} for call in calls if call.name == DISPATCH]
    asks = bool(questions) and step.may_ask
    if dispatches and not step.may_dispatch and not asks:
        raise UnusableReply("No seat can be dispatched now. Sum up the talk in plain prose instead.")
    assignments = [_assignment(arguments, table) for arguments in dispatches]
    if asks:
        return _ask(prose, questions)
    if not assignments:
        raise UnusableReply(
            f"The user cannot be asked now, so state your assumptions and go on. {_advice(table, step)}"
        )
    return Reading(prose, _one_for_each_seat(assignments))


def _assignment(arguments: dict[str, Any], table: Table) -> Assignment:
    name = next(filter(None, (text_of(arguments.get(key)) for key in SEAT_KEYS)), "")
    seat = find_seat(table.seats, name)
    if seat is None:
        fault = f"{_quote(name)} does not name one seat at this table." if name else "You named no seat."
        if find_seat([table.leader], name):
            fault = "You cannot dispatch yourself."
        raise UnusableReply(f"{fault} Set `agent_name` to one of: {_seat_ids(table)}.")
    if not (task := text_of(arguments.get("task"))):
        raise UnusableReply(f"You gave {seat.id} no task. Make your calls again, each with a `task`.")
    return Assignment(agent_id=seat.id, task=task)


def _one_for_each_seat(assignments: Sequence[Assignment]) -> Dispatch:
    tasks: dict[str, list[str]] = {}
    for assignment in dict.fromkeys(assignments):
        tasks.setdefault(assignment.agent_id, []).append(assignment.task)
    joined = (Assignment(agent_id=agent_id, task="\n".join(parts)) for agent_id, parts in tasks.items())
    return Dispatch(assignments=tuple(joined))


def _question(arguments: dict[str, Any]) -> Question:
    if not (text := text_of(arguments.get("question"))):
        raise UnusableReply(f"Your call to `{ASK}` held no question. Make it again with a `question`.")
    return Question(text=text, options=_options(arguments.get("options")))


def _options(value: object) -> tuple[str, ...]:
    if not isinstance(value, list):
        text = text_of(value)
        listed = read_json(text)
        value = listed if isinstance(listed, list) else re.split(r"[\n|]", text)
    return tuple(dict.fromkeys(filter(None, map(text_of, value))))


def _ask(prose: str, questions: Sequence[Question]) -> Reading:
    question, *others = dict.fromkeys(questions)
    if others:
        # One choice cannot answer several questions, so each keeps its options in its own line.
        lines = (
            f"{each.text} ({' / '.join(each.options)})" if each.options else each.text for each in (question, *others)
        )
        question = Question(text="\n".join(lines))
    return Reading(prose if question.text in prose else f"{prose}\n\n{question.text}".strip(), question)


def _is_readable(prose: str) -> bool:
    """Whether words are left once the code and JSON are set aside, and nothing is broken."""
    text, words, position = _CODE.sub("", prose), "", 0
    for span in json_spans(text):
        if span.value is None:
            return False
        words, position = words + text[position : span.start], span.end
    words = _FENCE.sub("", words + text[position:])
    return not (_is_garbled(prose) or _MARKUP.search(words) or _NO_WORDS.fullmatch(_letters(words)))


def _is_garbled(prose: str) -> bool:
    """One lost character in a long summing-up is forgiven, as is a row of a table that repeats itself."""
    letters = _letters(prose)
    looped = sum(len(loop[0]) for loop in _LOOP.finditer(letters))
    return len(_MOJIBAKE.findall(prose)) > 0.01 * len(prose) or looped > 0.7 * len(letters)


def _letters(text: str) -> str:
    return _NOT_LETTER.sub("", text).lower()


def _advice(table: Table, step: LeaderSpeaks) -> str:
    if not step.may_dispatch:
        return "Sum up the talk in plain prose."
    call = f"Call `{DISPATCH}` with a `task` and an `agent_name` (one of: {_seat_ids(table)})"
    return f"{call}, or sum up the talk in plain prose." if step.may_close else f"{call}."


def _seat_ids(table: Table) -> str:
    return ", ".join(seat.id for seat in table.seats)


def _quote(written: str) -> str:
    return f"`{' '.join(written.split())[:60]}`"
