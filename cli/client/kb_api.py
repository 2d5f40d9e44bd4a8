"""The routes of the knowledge base, as functions."""

import os
from pathlib import Path

import httpx

from cli.client.http import Client
from cli.display.terminal import one_line
from roundtable.documents.document import Document
from roundtable.errors import InvalidInput, NotFound
from roundtable.limits import MAX_UPLOAD_BYTES
from roundtable.search.hits import Hit

SHORT_ID_LENGTH = 8

_DOCUMENTS = "/api/knowledge/documents"
_SHORTEST_ID = 4  # So that a mistyped file name removes nothing.
_PATIENT = httpx.Timeout(45, connect=5, read=None)  # A long file takes minutes to read, or to index.


def upload(client: Client, path: Path) -> Document:
    """A refusal is an `InvalidInput` that names the file."""
    name = os.fsencode(path.name).decode(errors="replace")
    try:
        return client.fetch(Document, "POST", _DOCUMENTS, files={"file": (name, _content(path))}, timeout=_PATIENT)
    except InvalidInput as error:
        raise InvalidInput(f"{one_line(str(path.parent / name))}: {error}", code=error.code) from None


def documents(client: Client) -> list[Document]:
    return list(client.fetch_all(list[Document], _DOCUMENTS))


def search(client: Client, query: str, count: int) -> list[Hit]:
    return client.fetch(list[Hit], "GET", "/api/knowledge/search", params={"q": query, "k": count}, timeout=_PATIENT)


def remove(client: Client, given: str) -> Document:
    """By its file name, its id, or as much of that as tells it from the others."""
    own, prefix = documents(client), given.strip().lower()
    found = [each for each in own if each.file_name == given]
    found = found or [each for each in own if len(prefix) >= _SHORTEST_ID and each.id.startswith(prefix)]
    if not found:
        raise NotFound(f"There is no document {given[:80]!r}. `roundtable kb list` shows them.")
    if len(found) > 1:
        raise InvalidInput(f"{given[:80]!r} fits several documents. Give one id: {', '.join(d.id for d in found)}.")
    client.request("DELETE", f"{_DOCUMENTS}/{found[0].id}")
    return found[0]


def _content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_UPLOAD_BYTES + 1)
    except OSError as error:
        raise InvalidInput(f"{error.strerror}.") from None
    if len(content) > MAX_UPLOAD_BYTES:
        raise InvalidInput(f"An upload is {MAX_UPLOAD_BYTES // 2**20} MB at most.", code="too_large")
    return content
