"""Sets a talk up again from its report, for a job that an earlier release removed at a cleanup."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

from pydantic import ValidationError

from roundtable.agents.library import load_library
from roundtable.report.remarks import Remark
from roundtable.report.report import Report
from roundtable.settings import Settings
from roundtable.talk.seating import SeatChoice, Wishes, set_table
from roundtable.talk.table import Table
from roundtable.talk.turns import Assignment, Conclusion, Decision, Dispatch, Failure, Question, Turn
from roundtable.views import Bubble

_SOUL = "You advise as {}. Speak from that point of view, as you have in this talk so far."


def table_behind(settings: Settings, report: Report) -> Table:
    """A seat that the library no longer has is made from its name."""
    known = {entry.id for entry in load_library(settings).seats}
    seats = [
        SeatChoice(
            agent_id=seat.agent_id, name=seat.name, soul=None if seat.agent_id in known else _SOUL.format(seat.name)
        )
        for seat in report.seats
    ]
    table = set_table(settings, Wishes(report.intent, seats))
    return table.model_copy(update={"own_words": report.own_words, "what_if": report.what_if})


def turns_behind(report: Report, dialogues: Any) -> list[Turn]:
    """`dialogues` are the draft's. They have what a report leaves out, unless a later talk has replaced them."""
    bubbles = {bubble.turn: bubble for bubble in _bubbles(dialogues)}
    sources = {source.number: source for source in (report.evidence.sources if report.evidence else ())}
    turns: list[Turn] = []
    for index, remark in enumerate(report.record):
        turn = Turn(
            **remark.model_dump(by_alias=False, exclude={"content", "task"}),
            content=remark.content or remark.question,
            task=remark.task or None,
            sources=tuple(sources[number] for number in remark.cites if number in sources),
            decision=_decision(remark, report.record[index + 1 :]),
            is_answer=remark.role == "user" and bool(turns) and isinstance(turns[-1].decision, Question),
        )
        if (bubble := bubbles.get(turn.number)) and bubble.content.strip() == turn.content:
            kept: dict[str, Any] = {"reasoning": bubble.reasoning, "sources": bubble.sources or ()}
            kept |= {"decision": Dispatch(assignments=bubble.dispatches)} if bubble.dispatches else {}
            turn = turn.model_copy(update=kept)
        turns.append(turn)
    return turns


def _bubbles(dialogues: Any) -> Iterator[Bubble]:
    for each in dialogues if isinstance(dialogues, list) else ():
        try:
            yield Bubble.model_validate(each)
        except ValidationError:
            continue  # A client may save anything there.


def _decision(remark: Remark, later: Sequence[Remark]) -> Decision | None:
    if remark.called_on:
        cycle = takewhile(lambda each: each.role != "leader", later)
        seats = (each for each in cycle if each.role == "seat")
        return Dispatch(assignments=tuple(Assignment(agent_id=each.agent_id, task=each.task) for each in seats))
    if remark.question:
        return Question(text=remark.question)
    return Conclusion() if remark.closes else Failure() if remark.failed else None
