"""The documents that one reader may use: those attached to a talk or a question, or else all of a user's."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import PurePosixPath

from db.core.database import Database, Session
from db.knowledge import documents, knowledge_base, readings, uploads
from roundtable.documents.excerpts import Excerpt, excerpts_of
from roundtable.documents.passages import BATCH_PASSAGES
from roundtable.errors import InvalidInput
from roundtable.search.hits import Hit
from roundtable.settings import Settings
from roundtable.sql.queries import QueryResult, Rows, names_in, run_query
from roundtable.sql.tables import SqlTable

_NAMES_LISTED = 40
_BATCHES_READ = 3  # More than a tool can give back at once.

_queries = ThreadPoolExecutor(2, "knowledge-sql")


@dataclass(frozen=True)
class Shelf:
    settings: Settings
    database: Database
    user_id: str
    document_ids: Sequence[str] | None = None

    async def search(self, query: str, count: int) -> list[Hit]:
        return await knowledge_base.search(self.settings, self.database, self.user_id, query, count, self.document_ids)

    async def file_names(self) -> dict[str, str]:
        """By id, oldest first."""
        in_reach = await self.database.read(documents.in_reach, self.user_id, self.document_ids)
        return {each: entry.file_name for each, entry in in_reach.items()}

    async def tables(self, among: Sequence[str] | None = None) -> list[SqlTable]:
        ids = [each for each in await self.file_names() if among is None or each in among]
        await self._bring_up_to_date(ids)
        return await self.database.read(readings.tables, self.user_id, set(ids))

    async def query(self, sql: str, most_rows: int) -> tuple[QueryResult, dict[str, str]]:
        """With the file names of the documents that it read, by id."""
        files = await self.file_names()
        await self._bring_up_to_date(list(files))
        known, tables, read = await self.database.read(_rows_for, self.user_id, files, sql)
        try:
            result = await asyncio.get_running_loop().run_in_executor(_queries, run_query, sql, tables, most_rows)
        except InvalidInput as error:
            if error.code != "unknown_table":
                raise
            listed = ", ".join(known[:_NAMES_LISTED]) or "none"
            raise InvalidInput(
                f"The query names a table that is not there. The tables are: {listed}.", code=error.code
            ) from None
        return result, {each: files[each] for each in read}

    async def read(self, document: str, section: str, offset: int) -> tuple[list[Excerpt], range]:
        """Excerpts from `offset` passages into the section on, and the positions of all the section's passages."""
        document_id = _named(document, await self.file_names())
        await uploads.bring_up_to_date(self.database, [document_id])
        return await self.database.read(_section, self.user_id, document_id, section, offset)

    async def _bring_up_to_date(self, ids: Sequence[str]) -> None:
        """Only those that were named are waited for: all of a user's could take an hour."""
        if self.document_ids is not None:
            await uploads.bring_up_to_date(self.database, ids)


def excerpts(session: Session, document_id: str, file_name: str, positions: Sequence[int] | None) -> list[Excerpt]:
    """All, or all of the batches that hold these passages."""
    return [
        excerpt
        for (_, number), batch in readings.batches(session, document_id, positions).items()
        for excerpt in excerpts_of(document_id, file_name, number * BATCH_PASSAGES + 1, batch.passages())
    ]


def _section(
    session: Session, user_id: str, document_id: str, section: str, offset: int
) -> tuple[list[Excerpt], range]:
    if not (found := documents.owned(session, user_id, [document_id])):
        raise InvalidInput("That document has been deleted.")
    positions = readings.contents(session, document_id).positions_of(section, found[0].passages)
    if not 0 <= offset < len(positions):
        raise InvalidInput(f"The offset is outside the section, which has {len(positions)} passages.")
    wanted = positions[offset : offset + _BATCHES_READ * BATCH_PASSAGES]
    around = excerpts(session, document_id, found[0].file_name, wanted)
    return [each for each in around if each.find.position in wanted or each.holds(wanted[0])], positions


def _rows_for(
    session: Session, user_id: str, files: dict[str, str], sql: str
) -> tuple[list[str], list[Rows], list[str]]:
    """The names of all the tables, the rows of those that it may mean, and the ids of their documents."""
    named = readings.table_names(session, user_id, files)
    parts = {name: (name, "rows") for name in named} | {SqlTable.totals_of(name): (name, "totals") for name in named}
    rows, read = [], []
    for wanted in sorted(names_in(sql, parts)):
        name, part = parts[wanted]
        document_id, number = named[name]
        if table := readings.table(session, name, document_id, number):
            rows.append(Rows(wanted, table.columns, readings.derived(session, document_id, f"{part}-{number}")))
            read.append(document_id)
    return list(named), rows, read


def _named(given: str, files: dict[str, str]) -> str:
    """By its id, its name, or a part of that. Of several with one name, the newest."""
    wanted = given.strip().strip("\"'").casefold()
    names = {name.casefold(): each for each, name in files.items()}
    stems = {PurePosixPath(name).stem: each for name, each in names.items()}
    alike = [each for name, each in names.items() if wanted in name]
    if found := (given if given in files else None) or names.get(wanted) or stems.get(wanted):
        return found
    if len(alike) == 1:
        return alike[0]
    listed = ", ".join(list(dict.fromkeys(reversed(files.values())))[:_NAMES_LISTED]) or "none"
    raise InvalidInput(f"Name one of the documents: {listed}.")
