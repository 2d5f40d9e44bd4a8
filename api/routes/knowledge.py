"""Each user's own documents, and the search over them."""

from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response

from api.errors import may_answer
from api.guards.sign_in import TheViewer
from api.parameters import ThePage
from api.service import TheService
from api.uploads import UPLOAD_BODY, uploaded_file
from db.knowledge import documents, knowledge_base
from roundtable.documents.document import Document
from roundtable.limits import MAX_HITS, MAX_QUERY_CHARS
from roundtable.search.hits import Hit

router = APIRouter(prefix="/api/knowledge", tags=["knowledge"])

_BYTES = "application/octet-stream"


@router.post("/documents", status_code=201, openapi_extra=UPLOAD_BODY)
async def upload_document(service: TheService, viewer: TheViewer, request: Request) -> Document:
    """Answers once the document can be found."""
    async with uploaded_file(request) as upload:
        return await knowledge_base.add(
            service.settings, service.database, viewer.id, upload.filename or "", upload.file
        )


@router.get("/documents")
async def list_documents(service: TheService, viewer: TheViewer, page: ThePage) -> list[Document]:
    return await service.database.read(documents.newest, viewer.id, page.limit, page.offset)


@router.get("/documents/{document_id}", responses=may_answer(404))
async def get_document(service: TheService, viewer: TheViewer, document_id: str) -> Document:
    return await service.database.read(documents.get, viewer, document_id)


@router.get(
    "/documents/{document_id}/file",
    response_class=Response,
    responses={200: {"content": {_BYTES: {"schema": {"type": "string", "format": "binary"}}}}, **may_answer(404)},
)
async def download_document(service: TheService, viewer: TheViewer, document_id: str) -> Response:
    """The bytes that were uploaded. Always a download, so that an uploaded page never runs as one of ours."""
    document, content = await service.database.read(documents.original, viewer, document_id)
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(document.file_name, safe='')}",
        "X-Content-Type-Options": "nosniff",
    }
    return Response(content, media_type=_BYTES, headers=headers)


@router.delete("/documents/{document_id}", status_code=204, responses=may_answer(404))
async def delete_document(service: TheService, viewer: TheViewer, document_id: str) -> None:
    await service.database.write(documents.delete, viewer, document_id)


@router.get("/search")
async def search_knowledge(
    service: TheService,
    viewer: TheViewer,
    q: Annotated[str, Query(min_length=1, max_length=MAX_QUERY_CHARS)],
    k: Annotated[int, Query(ge=1, le=MAX_HITS)] = 5,
    document_ids: Annotated[list[str] | None, Query(alias="documentId", description="Search these alone.")] = None,
) -> list[Hit]:
    """Best first."""
    return await knowledge_base.search(service.settings, service.database, viewer.id, q, k, document_ids)
