"""What a run's tools may reach: its own workspace, and its user's documents."""

from collections.abc import Sequence
from itertools import zip_longest

from db.core.database import patiently
from db.jobs import job_files
from db.knowledge import documents, knowledge_base
from db.runs import runs, workspaces
from roundtable.search.hits import Hit
from roundtable.sources import Find
from roundtable.tools.tool import StoredFile
from tasks.shared.held_run import HeldRun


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
    def __init__(self, run: HeldRun, document_ids: Sequence[str] | None = None) -> None:
        self._run = run
        self._document_ids = document_ids

    async def search(self, query: str, count: int) -> list[Hit]:
        run = self._run
        user_id = await run.read(runs.owner)
        return await patiently(
            lambda: knowledge_base.search(run.settings, run.database, user_id, query, count, self._document_ids)
        )

    async def attached(self, queries: Sequence[str], count: int) -> list[Find]:
        """Each query's best passage comes before any query's second. Where few match, the first passages follow."""
        if not self._document_ids:
            return []
        run, ids = self._run, self._document_ids
        rankings = [await self.search(query, count) for query in queries if query]
        finds = [Find.of(hit) for rank in zip_longest(*rankings) for hit in rank if hit]
        if len(set(finds)) < count:
            user_id = await run.read(runs.owner)
            finds += await patiently(lambda: run.database.read(documents.opening, user_id, ids, count))
        return list(dict.fromkeys(finds))[:count]
