"""The results folder: one file for each piece of paid work, so that a stopped run loses none that had finished."""

import json
import os
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar
from uuid import uuid4

from filelock import FileLock, Timeout

from roundtable.errors import Conflict
from roundtable.models.calls import Json, Usage
from roundtable.record import Record

Piece = TypeVar("Piece", bound=Record)

_MANIFEST, _LOCK = "run.json", "run.lock"


@dataclass(frozen=True)
class Store:
    folder: Path
    run_id: str

    async def once(self, task: str, name: str, shape: type[Piece], make: Callable[[], Awaitable[Piece]]) -> Piece:
        """A failure is not kept, so the next run tries again."""
        path = self.folder / task / f"{name}.json"
        if path.exists():
            return shape.model_validate_json(path.read_bytes())
        piece = await make()
        write_whole(path, piece.model_dump_json(indent=2))
        return piece

    def spent_on(self, task: str) -> Usage:
        pieces = (json.loads(path.read_bytes()) for path in (self.folder / task).glob("*.json"))
        return sum((Usage.model_validate(piece.get("usage", {})) for piece in pieces), Usage())


def is_begun(folder: Path) -> bool:
    return (folder / _MANIFEST).exists()


@contextmanager
def open_store(folder: Path, settings: Json) -> Iterator[Store]:
    """Held by one run at a time, since two would each pay for the same work."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(folder / _LOCK).acquire(timeout=0)
    except Timeout:
        raise Conflict(f"Another run is writing to {folder}.") from None
    with held:
        if not is_begun(folder):
            _begin(folder, settings)
        manifest = json.loads((folder / _MANIFEST).read_bytes())
        _refuse_other(folder, manifest["settings"], settings)
        yield Store(folder, manifest["id"])


def write_whole(path: Path, text: str) -> None:
    """A kill leaves the whole file or none."""
    path.parent.mkdir(exist_ok=True)
    draft = path.with_suffix(".new")
    with draft.open("w", encoding="utf-8") as file:
        file.write(text + "\n")
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def _begin(folder: Path, settings: Json) -> None:
    if any(path.stem != Path(_MANIFEST).stem for path in folder.iterdir()):
        raise Conflict(f"{folder} holds files that are not a run's. Give an empty or new --out.")
    write_whole(folder / _MANIFEST, json.dumps({"id": uuid4().hex, "settings": settings}, indent=2))


def _refuse_other(folder: Path, earlier: Json, now: Json) -> None:
    names = [name for name in earlier | now if earlier.get(name) != now.get(name)]
    if changes := [f"{name} was {earlier.get(name)} and is {now.get(name)}" for name in names]:
        raise Conflict(f"{folder} was made with other settings: {'; '.join(changes)}. Give another --out.")
