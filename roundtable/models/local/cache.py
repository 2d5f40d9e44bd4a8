"""The user's prepared models, shared by all homes, and the notes that find them with no network."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from roundtable.models.local.model import LocalModel, open_model


def folder() -> Path:
    return user_cache_path("roundtable", appauthor=False) / "models"


def file_for(name: str, suffix: str) -> Path:
    return folder() / (name.replace("/", "--") + suffix)


def recall(name: str) -> LocalModel | None:
    """The model remembered under this name, unless its file has since been removed or cut."""
    try:
        note = json.loads(file_for(name, ".json").read_bytes())
        path = Path(note["path"])
        return open_model(path, note["label"]) if path.stat().st_size == note["size"] else None
    except (OSError, ValueError, KeyError):
        return None


def remember(name: str, model: LocalModel) -> None:
    note = {"path": str(model.path), "label": model.label, "size": model.path.stat().st_size}
    with whole_or_absent(file_for(name, ".json")) as partial:
        partial.write_text(json.dumps(note))


@contextmanager
def whole_or_absent(path: Path) -> Iterator[Path]:
    """Gives a path to write to, which takes the real name only once written. Hold the lock meanwhile."""
    partial = path.with_name(f"{path.name}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def locked() -> Iterator[None]:
    folder().mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder() / "prepare.lock")
    try:
        lock.acquire(timeout=1)
    except Timeout:
        print("Waiting for another process that is preparing a local model…", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
