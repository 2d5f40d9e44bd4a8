"""Holds a scripted meeting's calls open at chosen turns, so that a test can break something mid-turn."""

import threading
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from tests.support.clients import Json
from tests.support.meetings import step_of, turn_of
from tests.support.provider import Call, Response, Say, ScriptedProvider
from tests.support.waiting import until


class Gate:
    """Holds each job's first call for `turn`. A repeat of that call passes."""

    def __init__(self, provider: ScriptedProvider, script: Callable[[Call], Response], turn: int) -> None:
        self._script = script
        self._turn = turn
        self._held: dict[str, Call] = {}
        self._opened = threading.Event()
        provider.script = self

    def __call__(self, call: Call) -> Response:
        response = self._script(call)
        if isinstance(response, Say) and turn_of(call) == self._turn and call.job not in self._held:
            self._held[call.job] = call
            return replace(response, hold=self._opened)
        return response

    def reached_by(self, job: Json, seconds: float = 60) -> Call:
        return until(lambda: self._held.get(job["id"]), f"turn {self._turn} to begin", seconds)

    def open(self) -> None:
        self._opened.set()


def repeated_turns(provider: ScriptedProvider, job: Json) -> dict[int, int]:
    """The turns that were paid for more than once, with how often."""
    counts = Counter(step_of(call) for call in provider.calls if call.job == job["id"])
    return {turn: count for (turn, _), count in counts.items() if count > 1}
