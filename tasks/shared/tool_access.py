"""What a run's tools may reach: its own workspace, and its user's documents."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from db.core.database import patiently
from db.jobs import job_files
from db.knowledge.shelf import Shelf
from db.runs import runs, workspaces
from roundtable.documents.excerpts import Excerpt
from roundtable.search.hits import Hit
from roundtable.sql.queries import QueryResult
from roundtable.sql.tables import SqlTable
from roundtable.tools.tool import StoredFile
from tasks.shared.held_run import HeldRun

T = TypeVar("T")


class StoredWorkspace:
    def __init__(self, run: HeldRun, name: str) -> None:
        self._run = run
        self._name = name

    async def files(self) -> list[StoredFile]:
        return await patiently(lambda: self._run.database.read(workspaces.files, self._name))

    async def read(self, path: str) -> bytes | None:
        return await patiently(lambda: self._run.database.read(workspaces.read, self._name, path))

    async def write(self, path: str, content: bytes) -> None:
        await self._run.write(workspaces.write, self._name, path, content)

    async def remove(self, path: str) -> None:
        await self._run.write(workspaces.remove, self._name, path)


class SeatsWorkspace(StoredWorkspace):
    """The job's, for one turn. A seat that speaks blind sees only what it writes itself."""

    def __init__(self, run: HeldRun, turn: int, *, is_blind: bool) -> None:
        super().__init__(run, workspaces.of_seat(run.id, is_blind))
        self._turn = turn
        self._is_blind = is_blind

    async def write(self, path: str, content: bytes) -> None:
        await self._run.write(job_files.write, self._turn, self._is_blind, path, content)

    async def remove(self, path: str) -> None:
        await self._run.write(job_files.remove, self._turn, self._is_blind, path)


class OwnKnowledge:
    """Waits out an outage of the database, as the rest of a run does."""

    def __init__(self, run: HeldRun, document_ids: Sequence[str] | None = None) -> None:
        self._run = run
        self._document_ids = document_ids

    async def search(self, query: str, count: int) -> list[Hit]:
        return await self.use(lambda shelf: shelf.search(query, count))

    async def read(self, document: str, section: str, offset: int) -> tuple[list[Excerpt], range]:
        return await self.use(lambda shelf: shelf.read(document, section, offset))

    async def tables(self, among: Sequence[str] | None = None) -> list[SqlTable]:
        return await self.use(lambda shelf: shelf.tables(among))

    async def query(self, sql: str, most_rows: int) -> tuple[QueryResult, dict[str, str]]:
        return await self.use(lambda shelf: shelf.query(sql, most_rows))

    async def use(self, work: Callable[[Shelf], Awaitable[T]]) -> T:
        run = self._run
        shelf = Shelf(run.settings, run.database, await run.read(runs.owner), self._document_ids)
        return await patiently(lambda: work(shelf))
