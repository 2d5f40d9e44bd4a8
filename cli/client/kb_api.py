"""The routes of the knowledge base, as functions."""

import os
from collections.abc import Iterable
from pathlib import Path

import httpx

from cli.client.http import Client
from cli.display.terminal import clean, note, one_line
from roundtable.documents.document import Document, DocumentText
from roundtable.errors import InvalidInput, NotFound, Unavailable
from roundtable.limits import MAX_UPLOAD_BYTES
from roundtable.search.hits import Hit
from roundtable.sql.queries import QueryResult
from roundtable.sql.tables import SqlTable

SHORT_ID_LENGTH = 8

_DOCUMENTS = "/api/knowledge/documents"
_SHORTEST_ID = 4  # So that a mistyped file name removes nothing.
_PATIENT = httpx.Timeout(45, connect=5, read=None)  # A long file takes minutes to read.


def upload(client: Client, path: Path, replaces: str | None = None) -> Document:
    """Tells of its progress and its warnings. A refusal is an `InvalidInput` that names the file."""
    name = file_name_of(path)
    try:
        form = {"files": {"file": (name, _content(path))}, "data": {"replaces": replaces or ""}}
        for event in client.events("POST", _DOCUMENTS, **form):
            if event.event == "progress":
                note("{}: {done} of {total} scanned pages read".format(one_line(name), **event.json()), "dim")
            elif event.event == "error":
                raise InvalidInput(clean(event.json()["detail"]), code=event.json()["code"])
            elif event.event == "document":
                document = client.parse(Document, event.data)
                for warning in document.warnings:
                    note(one_line(f"{name}: {warning}"), "yellow")
                return document
    except InvalidInput as error:
        raise InvalidInput(f"{one_line(str(path.parent / name))}: {error}", code=error.code) from None
    raise Unavailable(f"The service broke off while it read {one_line(name)}. Its log has the cause.")


def upload_all(client: Client, paths: Iterable[Path]) -> list[str]:
    return [upload(client, path).id for path in paths]


def file_name_of(path: Path) -> str:
    return os.fsencode(path.name).decode(errors="replace")


def documents(client: Client) -> list[Document]:
    return list(client.fetch_all(list[Document], _DOCUMENTS))


def text(client: Client, document: Document) -> DocumentText:
    return client.fetch(DocumentText, "GET", f"{_DOCUMENTS}/{document.id}/text", timeout=_PATIENT)


def tables(client: Client) -> list[SqlTable]:
    return client.fetch(list[SqlTable], "GET", "/api/knowledge/tables")


def query(client: Client, sql: str) -> QueryResult:
    return client.fetch(QueryResult, "POST", "/api/knowledge/query", json={"sql": sql})


def search(client: Client, query: str, count: int) -> list[Hit]:
    return client.fetch(list[Hit], "GET", "/api/knowledge/search", params={"q": query, "k": count}, timeout=_PATIENT)


def remove(client: Client, given: str) -> Document:
    document = find(client, given)
    client.request("DELETE", f"{_DOCUMENTS}/{document.id}")
    return document


def find(client: Client, given: str) -> Document:
    """By its file name, its id, or as much of that as tells it from the others."""
    own, prefix = documents(client), given.strip().lower()
    found = [each for each in own if each.file_name == given]
    found = [each for each in found if not each.replaced_by] or found
    found = found or [each for each in own if len(prefix) >= _SHORTEST_ID and each.id.startswith(prefix)]
    if not found:
        raise NotFound(f"There is no document {given[:80]!r}. `roundtable kb list` shows them.")
    if len(found) > 1:
        raise InvalidInput(f"{given[:80]!r} fits several documents. Give one id: {', '.join(d.id for d in found)}.")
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
