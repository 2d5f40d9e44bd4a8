"""Whose turn it is, when there is not room for all."""

from collections import defaultdict, deque
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def in_turn(waiting: Iterable[tuple[str, T]], served: list[str], room: int) -> list[T]:
    """Takes one from each user in rotation, and a user's own in the order given.

    `served` is the rotation, whoever was served longest ago first. It is brought up to date.
    """
    lines: dict[str, deque[T]] = defaultdict(deque)
    for user_id, item in waiting:
        lines[user_id].append(item)
    rotation = deque([*(user for user in lines if user not in served), *(user for user in served if user in lines)])
    taken: list[T] = []
    while rotation and len(taken) < room:
        user_id = rotation.popleft()
        taken.append(lines[user_id].popleft())
        served[:] = [*(user for user in served if user != user_id), user_id]
        if lines[user_id]:
            rotation.append(user_id)
    return taken
