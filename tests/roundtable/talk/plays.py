"""Whole talks, with a leader, seats and a user who do whatever they are allowed to."""

from dataclasses import dataclass
from itertools import pairwise

from hypothesis import strategies as st

from roundtable.limits import MAX_CYCLES
from roundtable.talk.rules import AwaitAnswer, Close, SeatSpeaks, SeatVotes, Step
from roundtable.talk.table import Table
from roundtable.talk.turns import Turn
from tests.roundtable.talk.tables import Talk, chain_of, table_of

_MOST_TURNS = 120  # Over eight full cycles, or a round of a chain for every question and interjection.
_STANCES = st.sampled_from(["agree", "reserve", "object", None])


@dataclass(frozen=True)
class Play:
    table: Table
    turns: list[Turn]
    seen: list[tuple[list[Turn], Step]]  # After each turn or ballot: the turns, and what was due.

    @property
    def reason(self):
        return self.seen[-1][1].reason

    def moments(self):
        return self.seen

    def decisions(self, kind):
        return [turn.decision for turn in self.turns if isinstance(turn.decision, kind)]

    def leaders_turns(self):
        """Each with the seats' turns that followed it."""
        starts = [index for index, turn in enumerate(self.turns) if turn.role == "leader"]
        for start, end in pairwise([*starts, None]):
            yield self.turns[start], [turn for turn in self.turns[start:end] if turn.role == "seat"]


_TERMS = {"max_cycles": st.integers(1, MAX_CYCLES), "allow_questions": st.booleans()}
TABLES = st.builds(table_of, st.sampled_from(["a", "ab", "abc", "abcde"]), **_TERMS)
CHAINS = st.builds(chain_of, st.text("abcd", min_size=1, max_size=8), **_TERMS)


@st.composite
def plays(draw, tables=TABLES | CHAINS):
    talk = Talk(draw(tables))
    # Left to even chances, a talk would seldom get near a limit.
    habits = [draw(st.sampled_from(["dispatch", "repeat", "ask", "conclude"]))] * draw(st.sampled_from([1, 30]))
    interjections = draw(st.sets(st.integers(0, 25), max_size=5))
    seen = [([], talk.step)]
    while not isinstance(talk.step, Close) or len(talk.turns) in interjections:
        assert len(talk.turns) < _MOST_TURNS, "the talk does not end"
        if len(talk.turns) in interjections:
            talk.interject()
        elif isinstance(talk.step, SeatSpeaks):
            talk.speak(draw(_STANCES))
        elif isinstance(talk.step, SeatVotes):
            talk.vote(draw(_STANCES))
        elif isinstance(talk.step, AwaitAnswer):
            talk.answer()
        else:
            _lead(draw, talk, habits)
        seen.append((list(talk.turns), talk.step))
    return Play(talk.table, talk.turns, seen)


def _lead(draw, talk, habits):
    step, seats = talk.step, [seat.id for seat in talk.table.seats]
    may = {"dispatch": step.may_dispatch, "repeat": step.may_dispatch, "ask": step.may_ask, "conclude": step.may_close}
    match draw(st.sampled_from([*(move for move in (*habits, *may) if may[move]), "fail"])):
        case "dispatch":
            talk.dispatch(draw(st.lists(st.sampled_from(seats), min_size=1, unique=True)))
        case "repeat":
            talk.dispatch(seats, "The same again")
        case move:
            getattr(talk, move)()


def last_stances(turns):
    """In a play, whose leader names no proposal."""
    said = ((turn.agent_id, turn.position and turn.position.stance, turn.ballots) for turn in turns)
    stated = (
        each
        for agent_id, stance, ballots in said
        for each in [(agent_id, stance), *((b.agent_id, b.stance) for b in ballots)]
    )
    return {agent_id: stance for agent_id, stance in stated if stance}
