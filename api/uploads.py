"""Takes one file from a multipart body. It goes to disk as it comes, and is refused as soon as it is too large."""

from collections.abc import AsyncGenerator
from typing import Any

from fastapi import Request
from python_multipart.exceptions import FormParserError
from starlette.datastructures import FormData, UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import ClientDisconnect

from roundtable.errors import InvalidInput, TooLarge
from roundtable.limits import MAX_UPLOAD_BYTES

UPLOAD_PATH = "/api/knowledge/documents"

_MULTIPART = "multipart/form-data"
_FIELDS = {"file": {"type": "string", "format": "binary"}, "replaces": {"type": "string"}}
_FORM = {"type": "object", "required": ["file"], "properties": _FIELDS}
UPLOAD_BODY: dict[str, Any] = {"requestBody": {"required": True, "content": {_MULTIPART: {"schema": _FORM}}}}

_MAX_FORM_BYTES = MAX_UPLOAD_BYTES + 64 * 1024  # With the boundaries and the parts' headers.
_TOO_LARGE = f"An upload is {MAX_UPLOAD_BYTES // 2**20} MB at most."
_EXPECTED = f"Send one file as the field `file` of a {_MULTIPART} body."


async def uploaded_file(request: Request) -> tuple[UploadFile, str | None]:
    """With the id of the document that it replaces. The caller closes it.

    FastAPI's own `File()` would take the whole body in before it asks who is sending it.
    """
    form = await _form(request)
    file, replaces = form.get("file"), form.get("replaces")
    if isinstance(file, UploadFile) and (file.size or 0) <= MAX_UPLOAD_BYTES:
        return file, str(replaces) if replaces else None
    await form.close()
    raise TooLarge(_TOO_LARGE) if isinstance(file, UploadFile) else InvalidInput(_EXPECTED)


async def _form(request: Request) -> FormData:
    if int(request.headers.get("content-length", 0)) > _MAX_FORM_BYTES:
        raise TooLarge(_TOO_LARGE)
    if not request.headers.get("content-type", "").lower().startswith(_MULTIPART):
        raise InvalidInput(_EXPECTED)
    try:
        return await MultiPartParser(request.headers, _counted(request), max_files=1, max_fields=16).parse()
    except (MultiPartException, FormParserError, ClientDisconnect):
        raise InvalidInput(_EXPECTED) from None


async def _counted(request: Request) -> AsyncGenerator[bytes, None]:
    size = 0
    async for chunk in request.stream():
        size += len(chunk)
        if size > _MAX_FORM_BYTES:
            raise TooLarge(_TOO_LARGE)
        yield chunk
