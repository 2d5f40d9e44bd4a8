"""Turns that a client brings along from a talk that it began itself."""

from typing import Any

from pydantic import Field, TypeAdapter, ValidationError

from roundtable.errors import InvalidInput
from roundtable.models.calls import Reply
from roundtable.record import Record
from roundtable.talk.speaking import leader_says, seat_says, user_says
from roundtable.talk.steps import SeatSpeaks
from roundtable.talk.table import Table
from roundtable.talk.turns import USER_ID, Position, Speaker, Turn

_MOST = 500


class _Dialogue(Record):
    agent_id: str = Field(min_length=1, max_length=64)
    content: str
    role: Speaker | None = None
    name: str | None = None
    task: str | None = None
    position: Position | None = None


def turns_from_dialogues(table: Table, dialogues: Any) -> list[Turn]:
    try:
        brought = TypeAdapter(list[_Dialogue]).validate_python(dialogues or [])
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, ("step2.dialogues", *fault["loc"])))
        raise InvalidInput(f"The draft's {where}: {fault['msg']}") from None
    if len(brought) > _MOST:
        raise InvalidInput(f"A job can begin from {_MOST} dialogues at most.")
    turns: list[Turn] = []
    for dialogue in brought:
        turns.append(_turn(table, turns, dialogue))
    return turns


def _turn(table: Table, turns: list[Turn], dialogue: _Dialogue) -> Turn:
    agent_id = dialogue.agent_id.strip().lower()
    if dialogue.role == "user" or agent_id == USER_ID:
        return user_says(table, turns, dialogue.content)
    if dialogue.role == "leader" or agent_id == table.leader.id:
        return leader_says(table, turns, dialogue.content, decision=None)
    guest = table.leader.model_copy(update={"id": agent_id, "name": dialogue.name or agent_id})
    step = SeatSpeaks(table.seat(agent_id) or guest, dialogue.task)
    turn = seat_says(table, turns, step, Reply(content=dialogue.content))
    return turn.model_copy(update={"position": dialogue.position or turn.position})
