"""A tool, what it gives back, and what it may reach."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Protocol

from roundtable.models.calls import Json
from roundtable.record import Record
from roundtable.search.hits import Hit
from roundtable.sources import Find


class Outcome(Record):
    """The model is shown `text`, then each find under the number by which it may cite it."""

    text: str = ""
    finds: tuple[Find, ...] = ()
    written: tuple[str, ...] = ()  # Paths in the workspace.
    failed: bool = False


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Json
    run: Callable[[Json], Awaitable[Outcome]]  # A RoundtableError that it raises is told to the model.


class StoredFile(Record):
    path: str
    size: int


class Workspace(Protocol):
    """The files of one thread or job, by clean relative path. There are no folders but those that paths imply."""

    async def files(self) -> list[StoredFile]: ...

    async def read(self, path: str) -> bytes | None: ...

    async def write(self, path: str, content: bytes) -> None:
        """Raises InvalidInput past a limit, or where a file and a folder would share a name."""

    async def remove(self, path: str) -> None: ...


class Knowledge(Protocol):
    """The documents that this run may search."""

    async def search(self, query: str, count: int) -> list[Hit]: ...


@dataclass(frozen=True)
class Kit:
    tools: tuple[Tool, ...] = ()
    guidance: str = ""
    seconds: float = 60  # For one call.
    secrets: tuple[str, ...] = ()  # Struck from whatever the tools give back.
