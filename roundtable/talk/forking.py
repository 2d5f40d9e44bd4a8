"""The terms on which a talk goes on from one of its turns."""

from collections.abc import Sequence

from roundtable.errors import InvalidInput
from roundtable.language import Language
from roundtable.limits import MAX_CYCLES
from roundtable.talk.rules import cycle_of, cycles_left
from roundtable.talk.table import Supposition, Table
from roundtable.talk.turns import Turn

_WHAT_IF = {"en": "What if: ", "zh": "假如："}
_AND = {"en": "; ", "zh": "；"}


def forked_table(before: Table, asked: Table, turns: Sequence[Turn], after_turn: int, message: str | None) -> Table:
    if after_turn > len(turns):
        raise InvalidInput(
            f"afterTurn is {after_turn}, but this job has {len(turns)} finished turns.", code="no_such_turn"
        )
    shared = turns[:after_turn]
    added = [seat.id for seat in asked.seats if seat.id in before.newcomers or not before.seat(seat.id)]
    is_under_way = any(turn.decision for turn in shared)
    # New words need a cycle in which the seats can weigh them.
    needs_a_cycle = message and not cycles_left(asked, shared)
    one_more = min(max(MAX_CYCLES, asked.max_cycles), cycle_of(asked, shared) + 1)
    said = {turn.content for turn in shared if turn.role == "user"}
    supposed = tuple(each for each in (before.what_if.messages if before.what_if else ()) if each in said)
    return asked.model_copy(
        update={
            "newcomers": tuple(added) if is_under_way else (),
            "max_cycles": one_more if needs_a_cycle else asked.max_cycles,
            "revision": None,
            "documents": tuple(each for each in asked.documents if (each.after_turn or 0) <= after_turn),
            "what_if": Supposition(after_turn=after_turn, message=message, earlier_messages=supposed or None),
        }
    )


def title_of_fork(parts: Sequence[str], language: Language) -> str:
    title = _AND[language].join(parts)
    return _WHAT_IF[language] + title.removeprefix(_WHAT_IF[language])
