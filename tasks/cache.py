"""Keeps Prefect's cached task results in our database, where every machine finds them."""

from uuid import NAMESPACE_URL, uuid5

from prefect.filesystems import WritableFileSystem

from db import results
from tasks.context import held_run


class DatabaseResults(WritableFileSystem):
    _block_type_name = "Roundtable Results"

    async def read_path(self, path: str) -> bytes:
        body = held_run.get().kept.get(_name(path))
        if body is None:
            raise FileNotFoundError(path)
        return body.encode()

    async def write_path(self, path: str, content: bytes) -> None:
        run = held_run.get(None)
        # Prefect also offers a failed task's exception, under a random key. Nothing would read it.
        if run and path.startswith(f"{run.id}/"):
            name, body = _name(path), content.decode()
            run.kept[name] = body
            # Losing it costs no call: what the task paid for is stored already.
            run.with_next_write(lambda session, row: results.keep(session, row, name, body))


def cache_key(run_id: str, name: str) -> str:
    return f"{run_id}/{name}"


def result_storage() -> DatabaseResults:
    """Prefect takes only blocks that have a saved id. This one has no settings to save, so its id is fixed."""
    block = DatabaseResults()
    block._block_document_id = uuid5(NAMESPACE_URL, "roundtable:results")
    return block


def _name(path: str) -> str:
    return path.partition("/")[2]
