"""A tool, what it gives back, and what it may reach."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from roundtable.documents.excerpts import Excerpt
from roundtable.models.calls import Json
from roundtable.record import Record
from roundtable.search.hits import Hit
from roundtable.sources import Find
from roundtable.sql.queries import QueryResult
from roundtable.sql.tables import SqlTable
from roundtable.worksheet.lines import Change


class Outcome(Record):
    """The model is shown `text`, then each find under the number by which it may cite it."""

    text: str = ""
    finds: tuple[Find, ...] = ()
    written: tuple[str, ...] = ()  # Paths in the workspace.
    change: Change | None = None  # To the worksheet.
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
    """The documents that this run may use."""

    async def search(self, query: str, count: int) -> list[Hit]: ...

    async def read(self, document: str, section: str, offset: int) -> tuple[list[Excerpt], range]:
        """Excerpts from `offset` passages into the section on, and the positions of all the section's passages."""

    async def tables(self, among: Sequence[str] | None = None) -> list[SqlTable]: ...

    async def query(self, sql: str, most_rows: int) -> tuple[QueryResult, dict[str, str]]:
        """With the file names of the documents that it read, by id."""


@dataclass(frozen=True)
class Kit:
    tools: tuple[Tool, ...] = ()
    guidance: str = ""
    seconds: float = 60  # For one call.
    secrets: tuple[str, ...] = ()  # Struck from whatever the tools give back.
