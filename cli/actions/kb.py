"""What each `kb` command does and prints."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import typer
from rich.filesize import decimal

from cli.client import kb_api
from cli.client.connecting import connected
from cli.client.http import Client
from cli.display.terminal import can_ask, note, one_line, print_json, say, stdout
from roundtable.documents.document import Document
from roundtable.errors import InvalidInput
from roundtable.record import Record
from roundtable.search.hits import Hit

_ROW = "{:<8}  {:<16}  {:>9}  {:>8}  {}"


class KbActions:
    def __init__(self, client: Client, *, as_json: bool) -> None:
        self._client = client
        self._as_json = as_json

    def add(self, paths: Sequence[Path], *, replace: bool | None) -> bool:
        """Whether all of them were taken."""
        known = {each.id: each for each in kb_api.documents(self._client) if not each.replaced_by}
        added = []
        try:
            for path in paths:
                earlier = _to_replace(path, known, replace)
                try:
                    added.append(kb_api.upload(self._client, path, earlier))
                except InvalidInput as error:
                    note(f"Error: {error}")
                else:
                    if earlier and earlier != added[-1].id:
                        del known[earlier]
                    _tell_of_namesakes(added[-1], known)
                    known = {added[-1].id: added[-1], **known}
        finally:  # Also if the service goes away midway, so that the user knows which are in.
            self._show(list({each.id: each for each in added}.values()))
        return len(added) == len(paths)

    def list_all(self) -> None:
        documents = kb_api.documents(self._client)
        self._show(documents)
        if not documents:
            note("There are no documents. Add some with `roundtable kb add FILE`.")

    def search(self, query: str, count: int) -> None:
        hits = kb_api.search(self._client, query, count)
        if self._as_json:
            _print_records(hits)
            return
        for number, hit in enumerate(hits, 1):
            say(stdout(), f"{number}. {_source(hit)}", "bold")
            say(stdout(), f"{hit.passage}\n")
        if not hits:
            note("Nothing was found.")

    def show(self, given: str) -> None:
        shown = kb_api.text(self._client, kb_api.find(self._client, given))
        if self._as_json:
            print_json(shown.model_dump(mode="json"))
            return
        say(stdout(), shown.text)
        for warning in shown.warnings:
            note(warning, "yellow")

    def tables(self) -> None:
        tables = kb_api.tables(self._client)
        if self._as_json:
            _print_records(tables)
        elif tables:
            say(stdout(), "\n\n".join(table.described() for table in tables))
        else:
            note("None of your documents has a table.")

    def query(self, sql: str) -> None:
        result = kb_api.query(self._client, sql)
        if self._as_json:
            print_json(result.model_dump(mode="json"))
        else:
            say(stdout(), result.as_markdown())

    def remove(self, given: str) -> None:
        document = kb_api.remove(self._client, given)
        if self._as_json:
            print_json(document.model_dump(mode="json"))
        else:
            note(f"Removed {one_line(document.file_name)}.")

    def _show(self, documents: Sequence[Document]) -> None:
        if self._as_json:
            _print_records(documents)
        elif documents:
            say(stdout(), _ROW.format("ID", "ADDED", "SIZE", "PASSAGES", "FILE"), "bold")
            for each in documents:
                added, short_id = f"{each.created_at.astimezone():%Y-%m-%d %H:%M}", each.id[: kb_api.SHORT_ID_LENGTH]
                name = one_line(each.file_name) + (" (replaced)" if each.replaced_by else "")
                say(stdout(), _ROW.format(short_id, added, decimal(each.size), each.passages, name))


@contextmanager
def kb_actions(url: str | None, token: str | None, *, as_json: bool) -> Iterator[KbActions]:
    with connected(url, token, may_start=True) as connection:
        yield KbActions(connection.client, as_json=as_json)


def _to_replace(path: Path, known: Mapping[str, Document], replace: bool | None) -> str | None:
    """The id of the newest document of its name, if the user wants that one replaced."""
    name = kb_api.file_name_of(path)
    earlier = next((each.id for each in known.values() if each.file_name == name), None)
    if earlier and replace is None and can_ask():
        replace = typer.confirm(f"There is a {one_line(name)} already. Does this one replace it?", err=True)
    return earlier if replace else None


def _tell_of_namesakes(added: Document, known: Mapping[str, Document]) -> None:
    name = one_line(added.file_name)
    earlier = [each.id[: kb_api.SHORT_ID_LENGTH] for each in known.values() if each.file_name == added.file_name]
    if added.id in known:
        note(f"{name} was already there.")
    elif earlier:
        removals = "; ".join(f"roundtable kb remove {each}" for each in earlier)
        note(f"An earlier {name} is there too, and both are searched. To drop it: {removals}", "yellow")


def _print_records(records: Sequence[Record]) -> None:
    print_json([record.model_dump(mode="json") for record in records])


def _source(hit: Hit) -> str:
    places = {"page": hit.page, "slide": hit.slide, "sheet": hit.sheet}
    return one_line(", ".join([hit.file_name, *(f"{kind} {which}" for kind, which in places.items() if which)]))
