"""Turns that a client brings along from a talk that it began itself."""

from typing import Annotated, Any

from pydantic import StringConstraints, TypeAdapter, ValidationError

from roundtable.agents.ids import MAX_ID_CHARS, fold_id
from roundtable.errors import InvalidInput
from roundtable.models.calls import Reply
from roundtable.record import Record
from roundtable.talk.rules import SeatSpeaks
from roundtable.talk.speaking import leader_says, seat_says, user_says
from roundtable.talk.table import Table
from roundtable.talk.turns import USER_ID, Position, Speaker, Turn

_MOST = 500


class _Dialogue(Record):
    agent_id: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_ID_CHARS)]
    content: str
    role: Speaker | None = None
    name: str | None = None
    task: str | None = None
    reasoning: str | None = None
    truncated: bool | None = None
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
        # A client may have saved the bubble of a speaker who had not begun, who then is still to be heard.
        if dialogue.content.strip() or dialogue.position:
            turns.append(_turn(table, turns, dialogue))
    return turns


def _turn(table: Table, turns: list[Turn], dialogue: _Dialogue) -> Turn:
    agent_id = fold_id(dialogue.agent_id)
    reply = Reply(content=dialogue.content, reasoning=dialogue.reasoning or "", truncated=bool(dialogue.truncated))
    if dialogue.role == "user" or agent_id == USER_ID:
        return user_says(table, turns, dialogue.content)
    if dialogue.role == "leader" or agent_id == table.leader.id:
        return leader_says(table, turns, reply.content, decision=None, reasoning=reply.reasoning)
    guest = table.leader.model_copy(update={"id": agent_id, "name": dialogue.name or agent_id})
    step = SeatSpeaks(table.seat(agent_id) or guest, dialogue.task)
    turn = seat_says(table, turns, step, reply)
    return turn.model_copy(update={"position": dialogue.position or turn.position})
