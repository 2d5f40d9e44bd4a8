"""Each user's own documents, and the search and the queries over them."""

import asyncio
from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import Field

from api.downloads import DOWNLOAD_ROUTE, download
from api.errors import may_answer
from api.guards.sign_in import TheViewer
from api.parameters import LARGEST_INTEGER, DocumentIds, TheLanguage, ThePage
from api.service import Service, TheService
from api.streams.progress import PROGRESS_EVENTS, wants_progress, with_progress
from api.uploads import UPLOAD_BODY, uploaded_file
from db.knowledge import documents, knowledge_base, readings, shelf, uploads
from db.knowledge.shelf import Shelf
from roundtable.documents.document import Document, DocumentText
from roundtable.documents.excerpts import markdown_of
from roundtable.documents.structure import Progress
from roundtable.limits import MAX_HITS, MAX_PATH_CHARS, MAX_QUERY_CHARS, MAX_SQL_CHARS, MAX_SQL_ROWS
from roundtable.record import Record, left_out_if_empty
from roundtable.search.hits import Hit, Place
from roundtable.sql.queries import ENGINES, QueryResult
from roundtable.sql.tables import SqlTable
from roundtable.viewer import Viewer

router = APIRouter(prefix="/api/knowledge", tags=["knowledge"])

_Ids = Annotated[list[str] | None, Query(alias="documentId", description="Of these alone.")]


class ShownExcerpt(Place):
    markdown: str
    span: int | None = left_out_if_empty()  # How many passages it is, where it is rows of a table.


class SqlQuery(Record):
    sql: str = Field(min_length=1, max_length=MAX_SQL_CHARS)
    document_ids: DocumentIds | None = Field(default=None, description="Left out, all that are not replaced.")


@router.post(
    "/documents",
    status_code=201,
    response_model=Document,
    openapi_extra=UPLOAD_BODY,
    responses={200: PROGRESS_EVENTS, **may_answer(404)},
)
async def upload_document(
    service: TheService, viewer: TheViewer, language: TheLanguage, request: Request
) -> Document | Response:
    """Answers once the document can be found. With `Accept: text/event-stream`, it tells of its progress till then."""
    upload, replaces = await uploaded_file(request)

    async def add(on_progress: Callable[[Progress], object]) -> Document:
        with upload.file:
            name = upload.filename or ""
            document_id = await uploads.add(service.database, viewer.id, name, upload.file, replaces, on_progress)
        await knowledge_base.embed_new(service.settings, service.database, viewer.id)
        return await service.database.read(documents.get, viewer, document_id, language)

    return with_progress(service, add) if wants_progress(request) else await add(lambda _: None)


@router.get("/documents")
async def list_documents(
    service: TheService,
    viewer: TheViewer,
    page: ThePage,
    language: TheLanguage,
    file_name: Annotated[str | None, Query(alias="fileName", max_length=MAX_PATH_CHARS)] = None,
) -> list[Document]:
    return await service.database.read(documents.newest, viewer.id, page.limit, page.offset, language, file_name)


@router.get("/documents/{document_id}", responses=may_answer(404))
async def get_document(service: TheService, viewer: TheViewer, language: TheLanguage, document_id: str) -> Document:
    return await service.database.read(documents.get, viewer, document_id, language)


async def _up_to_date(service: TheService, viewer: TheViewer, language: TheLanguage, document_id: str) -> Document:
    await service.database.read(documents.get, viewer, document_id)
    await uploads.bring_up_to_date(service.database, [document_id])
    return await service.database.read(documents.get, viewer, document_id, language)


_TheDocument = Annotated[Document, Depends(_up_to_date)]


@router.get("/documents/{document_id}/text", responses=may_answer(404))
async def get_document_text(service: TheService, document: _TheDocument) -> DocumentText:
    """All of it as Markdown, as the models read it."""
    batches = (await service.database.read(readings.batches, document.id)).values()
    text = await asyncio.to_thread(markdown_of, (passage for batch in batches for passage in batch.passages()))
    return DocumentText(text=text, warnings=document.warnings)


@router.get("/documents/{document_id}/excerpts", responses=may_answer(404))
async def list_excerpts(
    service: TheService, document: _TheDocument, position: Annotated[int, Query(ge=1, le=LARGEST_INTEGER)] = 1
) -> list[ShownExcerpt]:
    """The same, a hundred passages at a time: 1 to 100, 101 to 200, whichever holds `position`."""
    found = await service.database.read(shelf.excerpts, document.id, document.file_name, [position])
    return [ShownExcerpt(markdown=each.markdown, **dict(each.find)) for each in found]


@router.get("/documents/{document_id}/file", **DOWNLOAD_ROUTE)
async def download_document(service: TheService, viewer: TheViewer, document_id: str) -> Response:
    """The bytes that were uploaded. Always a download, so that an uploaded page never runs as one of ours."""
    document, content = await service.database.read(documents.original, viewer, document_id)
    return download(content, document.file_name)


@router.delete("/documents/{document_id}", status_code=204, responses=may_answer(404))
async def delete_document(service: TheService, viewer: TheViewer, document_id: str) -> None:
    await service.database.write(documents.delete, viewer, document_id)


@router.get("/search")
async def search_knowledge(
    service: TheService,
    viewer: TheViewer,
    q: Annotated[str, Query(min_length=1, max_length=MAX_QUERY_CHARS)],
    k: Annotated[int, Query(ge=1, le=MAX_HITS)] = 5,
    document_ids: _Ids = None,
) -> list[Hit]:
    """Best first."""
    return await knowledge_base.search(service.settings, service.database, viewer.id, q, k, document_ids)


@router.get("/tables", responses=may_answer(404))
async def list_tables(service: TheService, viewer: TheViewer, document_ids: _Ids = None) -> list[SqlTable]:
    if tables := await (await _shelf(service, viewer, document_ids)).tables():
        await asyncio.to_thread(ENGINES.get_ready)
    return tables


@router.post("/query", responses=may_answer(404))
async def query_tables(service: TheService, viewer: TheViewer, given: SqlQuery) -> QueryResult:
    """One statement that only reads, in DuckDB's SQL."""
    result, _ = await (await _shelf(service, viewer, given.document_ids)).query(given.sql, MAX_SQL_ROWS)
    return result


async def _shelf(service: Service, viewer: Viewer, document_ids: list[str] | None) -> Shelf:
    """An admin may name another user's documents, as they may open them."""
    owner = await service.database.read(documents.owner, viewer, document_ids[0]) if document_ids else viewer.id
    await service.database.read(documents.attachments, owner, document_ids or ())
    return Shelf(service.settings, service.database, owner, document_ids)
