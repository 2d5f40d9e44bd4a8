"""Waits on state, never on the clock."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def until(look: Callable[[], T | None], what: str = "", seconds: float = 180) -> T:
    """The first true value that `look` gives. Looking often takes the cores from what is waited for."""
    deadline, rest = time.monotonic() + seconds, 0.04
    while not (found := look()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what or look}")
        time.sleep(rest := min(rest * 1.3, 0.2))
    return found
