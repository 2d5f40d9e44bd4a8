"""Loads the documents that are attached to a talk or a question, and numbers their excerpts."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from db.core.database import Session
from db.knowledge import documents, readings, uploads
from db.knowledge.shelf import Shelf, excerpts
from roundtable.documents.document import Attachment, Document, Numbering
from roundtable.documents.dossier import Dossier, Exhibit
from roundtable.documents.excerpts import Excerpt
from roundtable.language import Language
from roundtable.models.catalog import load_catalog
from roundtable.sources import Find, Source
from roundtable.talk.estimate import room_for_documents, speakers_models
from roundtable.talk.speaking import sources_of, with_added_documents
from roundtable.talk.table import Table
from roundtable.talk.turns import Turn

_BEST_PASSAGES, _BEST_ROWS = 16, 4
_MOST_NUMBERS = 9000  # A citation has four digits at most.


async def dossier_of(shelf: Shelf, table: Table, turns: Sequence[Turn], held: Dossier | None = None) -> Dossier:
    """`held` is given back unless a document has been added or deleted since."""
    attached = with_added_documents(table, turns)
    shelf = replace(shelf, document_ids=[each.id for each in attached])
    if held and {each.document.id for each in held.exhibits} == (await shelf.file_names()).keys():
        return held

    def matter(attachment: Attachment) -> str:
        return f"{turns[attachment.after_turn - 1].content if attachment.after_turn else ''} {table.intent}"

    room = max(room_for_documents(each, table.budget) for each in speakers_models(load_catalog(shelf.settings), table))
    highest = sources_of(table, turns, ()).highest
    return await open_dossier(shelf, attached, table.language, tokens=room, highest=highest, matter=matter)


async def open_dossier(
    shelf: Shelf,
    attachments: Sequence[Attachment],
    language: Language,
    *,
    tokens: int,
    highest: int,
    matter: Callable[[Attachment], str],
) -> Dossier:
    """Without those that were deleted. One that has no numbers yet gets those after `highest`.

    `tokens` is the most room that any reader has for them, and `matter` is what to find the best passages by.
    """
    database, ids = shelf.database, [each.id for each in attachments]
    await uploads.bring_up_to_date(database, ids)
    present = {each.id: each for each in await database.read(documents.owned, shelf.user_id, ids, language)}
    attachments = [each for each in attachments if each.id in present]
    fitting = _fitting(attachments, await database.read(readings.tokens, ids), tokens)
    tables, exhibits = await database.read(readings.tables, shelf.user_id, present), []
    for attachment in attachments:
        document = present[attachment.id]
        numbering = attachment.numbering or Numbering(
            first=highest + 1,
            count=0,
            is_of_all=attachment.id in fitting and highest < _MOST_NUMBERS,
            best=await _best(replace(shelf, document_ids=[document.id]), document, matter(attachment)),
        )
        found = await database.read(_excerpts, document, numbering)
        if not attachment.numbering:
            numbering, highest = numbering.model_copy(update={"count": len(found)}), highest + len(found)
        # A later reader may have cut it into more excerpts than it has numbers.
        has_all, found = numbering.is_of_all and len(found) <= numbering.count, found[: numbering.count]
        exhibits.append(
            Exhibit(
                attachment.model_copy(update={"numbering": numbering}),
                document,
                await database.read(readings.contents, document.id),
                [table for table in tables if table.document_id == document.id],
                found,
                [Source(number=number, **dict(each.find)) for number, each in enumerate(found, numbering.first)],
                has_all,
                numbering.best,
            )
        )
    return Dossier(exhibits)


def _fitting(attachments: Sequence[Attachment], sizes: dict[str, int], tokens: int) -> set[str]:
    """Those that may go whole. Only they are loaded whole."""
    fitting = set()
    for each in sorted(attachments, key=lambda each: (each.after_turn or 0, sizes.get(each.id, 0))):
        if (size := sizes.get(each.id, 0)) <= tokens:
            fitting.add(each.id)
            tokens -= size
    return fitting


async def _best(shelf: Shelf, document: Document, matter: str) -> tuple[int, ...]:
    """Where few match, its first passages of prose follow. Rows are few: they would be taken for the whole table."""
    matching = [hit.position or 1 for hit in await shelf.search(matter, _BEST_PASSAGES)] if matter else []
    opening = range(1, min(document.passages, _BEST_PASSAGES) + 1)
    passages = await shelf.database.read(readings.passages, document.id, [*matching, *opening])
    rows = [position for position in matching if position in passages and passages[position].kind == "row"][:_BEST_ROWS]
    return tuple(each for each, passage in passages.items() if passage.kind != "row" or each in rows)[:_BEST_PASSAGES]


def _excerpts(session: Session, document: Document, numbering: Numbering) -> list[Excerpt]:
    if numbering.is_of_all:
        return excerpts(session, document.id, document.file_name, None)
    name, found = document.file_name, []
    for position, passage in readings.passages(session, document.id, numbering.best).items():
        place = {"position": position, **passage.spot._asdict()}
        find = Find(title=name, file_name=name, document_id=document.id, passage=passage.text, **place)
        found.append(Excerpt(find, passage.text))
    return found
