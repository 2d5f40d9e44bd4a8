"""A blind opening, in which no seat is swayed by those who happened to speak first."""

from collections.abc import Sequence

from roundtable.talk.rules import cycle_of
from roundtable.talk.table import Table
from roundtable.talk.turns import Turn


def speaks_blind(table: Table, turns: Sequence[Turn], agent_id: str) -> bool:
    """A round of a chain is one cycle, so a seat that comes again in it hears the rest."""
    is_first_word = table.seat(agent_id) is not None and all(turn.agent_id != agent_id for turn in turns)
    return table.blind_opening and is_first_word and cycle_of(table, turns) == 1


def heard_by(table: Table, turns: Sequence[Turn], agent_id: str) -> Sequence[Turn]:
    return [turn for turn in turns if turn.role != "seat"] if speaks_blind(table, turns, agent_id) else turns
