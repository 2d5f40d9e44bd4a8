"""The standard meeting, and the provider's process that plays it."""

import json
import multiprocessing
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from typing import Any, NamedTuple, Self

from tests.support.meetings import REPORT, SEATS, Meeting
from tests.support.provider import Call, Response, Say, ScriptedProvider

MODEL_SECONDS = 13.0  # Three turns of the leader, six of the seats, three ballots, and the report.

_SENTENCE = "The second shop pays back in three years if the rent holds. "


@dataclass(frozen=True)
class Standard:
    """Three seats, whose turns are about as long as they are told to make them."""

    seats: tuple[str, ...] = SEATS
    cycles: int = 2
    seconds: float = 1.0
    chunks: int = 50
    sentences: int = 20
    questions: tuple[str, ...] = ()
    stamped: bool = False  # Each turn opens with the time of its first chunk.

    def __call__(self, call: Call) -> Response:
        said = Meeting(self.seats, self.cycles, questions=self.questions)(call)
        assert isinstance(said, Say)
        if call.role == "report":
            text = json.dumps(REPORT | {"summary": _SENTENCE * 3})
        elif call.role == "vote":
            text = f"{said.text}. {_SENTENCE}"
        else:
            stamp = f"@{time.monotonic() + self.seconds / self.chunks:.3f}@ " if self.stamped else ""
            text = stamp + _SENTENCE * (self.sentences if call.role == "seat" else 3) + said.text
        calls = len(said.tool_calls)  # Each takes a chunk for its name, and as many as the text for its arguments.
        return replace(said, text=text, seconds=self.seconds, chunks=max(1, round((self.chunks - calls) / (1 + calls))))


class Arrival(NamedTuple):
    job: str
    role: str
    at: float  # By the monotonic clock, which all processes share.
    prompt: str


class ProviderProcess:
    def __enter__(self) -> Self:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self.process.start()
        self.url: str = self._pipe.recv()
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.join()

    def play(self, script: Callable[[Call], Response]) -> None:
        """Forgets the calls so far."""
        self._ask("play", script)

    def arrivals(self, *, with_prompts: bool = False) -> list[Arrival]:
        return list(self._ask("arrivals", with_prompts))

    def _ask(self, command: str, given: object) -> Any:
        self._pipe.send((command, given))
        return self._pipe.recv()


def _serve(pipe: Connection) -> None:
    with ScriptedProvider() as provider:
        pipe.send(provider.url)
        while True:
            command, given = pipe.recv()
            if command == "play":
                provider.script, provider.calls = given, []
            pipe.send([Arrival(c.job, c.role, c.received_at, c.as_cached if given else "") for c in provider.calls])
