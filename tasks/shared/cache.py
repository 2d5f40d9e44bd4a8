"""Keeps Prefect's cached task results in our database, where every machine finds them.

A turn's task gives its number, so the stored turn is its cached result, and no second row is written.
"""

import re
from uuid import NAMESPACE_URL, uuid5

from prefect._internal.result_records import ResultRecord, ResultRecordMetadata
from prefect.filesystems import WritableFileSystem
from prefect.serializers import JSONSerializer

from db.runs import results
from tasks.shared.held_run import held_run

_TURN = re.compile(r"turn-(\d+)")


class DatabaseResults(WritableFileSystem):
    _block_type_name = "Roundtable Results"

    async def read_path(self, path: str) -> bytes:
        run, name = held_run.get(), _name(path)
        if (turn := _TURN.fullmatch(name)) and int(turn[1]) <= run.turns_at_start:
            metadata = ResultRecordMetadata(storage_key=path, serializer=JSONSerializer())
            return ResultRecord(result=int(turn[1]), metadata=metadata).serialize()
        if name not in run.kept:
            raise FileNotFoundError(path)
        return run.kept[name].encode()

    async def write_path(self, path: str, content: bytes) -> None:
        run, name = held_run.get(None), _name(path)
        # Prefect also offers a failed task's exception, under a random key. Nothing would read it.
        if run and path.startswith(f"{run.id}/") and not _TURN.fullmatch(name):
            run.kept[name] = body = content.decode()
            # Losing it costs no call: what the task paid for is stored already.
            run.with_next_write(lambda session, row: results.keep(session, row, name, body))


def turn_name(number: int) -> str:
    return f"turn-{number}"


def cache_key(run_id: str, name: str) -> str:
    return f"{run_id}/{name}"


def result_storage() -> DatabaseResults:
    """Prefect takes only blocks that have a saved id. This one has no settings to save, so its id is fixed."""
    block = DatabaseResults()
    block._block_document_id = uuid5(NAMESPACE_URL, "roundtable:results")
    return block


def _name(path: str) -> str:
    return path.partition("/")[2]
