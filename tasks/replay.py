"""A turn that was finished before this flow run began."""

from tasks.model_task import model_task
from tasks.talk import Talk


@model_task(
    "replay",
    key=lambda given: given["talk"].turn_key(given["number"]),
    label=lambda given: given["talk"].turns[given["number"] - 1].name,
)
async def replay_turn(talk: Talk, number: int) -> int:
    """Shares its key with the task that spoke the turn, and so shows as Cached.

    Prefect takes a failed read of the cache for a miss. Even then this spends nothing: the turn is stored.
    """
    return number
