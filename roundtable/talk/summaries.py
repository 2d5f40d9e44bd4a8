"""A long talk's older turns are summarised, so that it fits a model's window."""

from collections.abc import Sequence

from roundtable.models.tokens import cut_to, tokens_in
from roundtable.record import Record
from roundtable.talk.stances import objecting_turns
from roundtable.talk.table import Table
from roundtable.talk.turns import Question, Turn

# As shares of the room that a prompt has.
_SUMMARY_SHARE = 1 / 6
_BATCH_SHARE = 1 / 2
_NEWEST_SHARE = 1 / 6
_OBJECTIONS_SHARE = 1 / 5
_TOKENS_AROUND_A_TURN = 60


class Summary(Record):
    """Stands for the turns up to `through`. Each is made from the one before, so no turn is summarised twice."""

    through: int
    text: str
    room: int  # Of the model that it was made for.

    @classmethod
    def of(cls, batch: Sequence[Turn], text: str, room: int) -> "Summary":
        return cls(through=batch[-1].number, text=cut_to(text.strip(), summary_tokens(room)), room=room)


def summary_tokens(room: int) -> int:
    return int(room * _SUMMARY_SHARE)


def turn_tokens(room: int) -> int:
    """The most of one turn that the summary's model is shown."""
    return int(room * _BATCH_SHARE)


def next_batch(turns: Sequence[Turn], summary: Summary | None, room: int) -> Sequence[Turn]:
    """The oldest turns that are still whole. Many go at once, since each summary costs the provider's prefix cache."""
    whole = turns[summary.through if summary else 0 :]
    older = whole[: len(whole) - _count_within(whole[::-1], room * _NEWEST_SHARE)] or whole
    return older[: max(1, _count_within(older, turn_tokens(room)))]


def still_whole(table: Table, turns: Sequence[Turn], summary: Summary | None) -> Sequence[Turn]:
    """Beside the newer turns: the user's words, the questions that they answer, and the objections that fit."""
    if summary is None:
        return turns
    objecting = list(objecting_turns(table, turns).values())
    fitting = {turn.number for turn in objecting[: _count_within(objecting, summary.room * _OBJECTIONS_SHARE)]}
    return [
        turn
        for turn in turns
        if turn.number > summary.through
        or turn.number in fitting
        or turn.role == "user"
        or isinstance(turn.decision, Question)
    ]


def excerpts(batch: Sequence[Turn], summary: Summary | None, room: int) -> str:
    """In place of a summary that cannot be paid for."""
    share = summary_tokens(room) // 2
    lines = (f"{turn.name}, turn {turn.number}: {cut_to(turn.content, share // len(batch))}" for turn in batch)
    return "\n".join([cut_to(summary.text, share) if summary else "", *lines])


def _count_within(turns: Sequence[Turn], tokens: float) -> int:
    for count, turn in enumerate(turns):
        said = turn.model_dump_json(include={"content", "position", "decision", "ballots", "comment", "report"})
        if (tokens := tokens - tokens_in(said) - _TOKENS_AROUND_A_TURN) < 0:
            return count
    return len(turns)
