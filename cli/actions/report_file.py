"""Saves a job's report."""

import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from cli.client.job_api import JobApi
from cli.display.terminal import note
from roundtable.errors import InvalidInput
from roundtable.language import language_of
from roundtable.report.words import words_in
from roundtable.views import Job

_FOLDER = Path("outputs")
_PLAIN_NAME = re.compile(r"(\w[\w -]{0,60})\.html")
_USUAL_STEM = "plan-overview"
_FORMATS = {".md": "md", ".markdown": "md", ".docx": "docx", ".json": "json"}


class ReportFile:
    """Made before the talk, so that a place that cannot be written to costs no tokens."""

    def __init__(self, out: Path | None, suffix: str | None = None, view: str = "full") -> None:
        self._view = view
        self._out = out and out.expanduser()
        self._suffix = suffix or _FORMATS.get(out.suffix.lower() if out else "", "html")
        self._made_at = time.time()
        with self._writing():
            _try_writing(self._out or _FOLDER / f"{_USUAL_STEM}.{self._suffix}")

    def save(self, jobs: JobApi, job: Job) -> Path:
        content = jobs.report(job, self._suffix, self._view)
        stem = words_in(language_of(job.intent))["file_names"]["brief"] if self._view == "brief" else _stem_of(job)
        path = self._out or _FOLDER / f"{stem}.{self._suffix}"
        with self._writing():
            path.parent.mkdir(parents=True, exist_ok=True)
            if self._out:
                path.write_bytes(content)
            elif not (path.exists() and path.read_bytes() == content):
                self._set_earlier_aside(path)
                path = _write_new(path, content)
        return path.absolute()

    def _set_earlier_aside(self, path: Path) -> None:
        """One that was saved since we began belongs to a run beside ours, which has just told its user the name."""
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < self._made_at:
                spare = next(name for name in _names_like(path) if not name.exists())
                note(f"The earlier report is now {path.rename(spare)}", "dim")

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InvalidInput(
                f"Cannot write the report to {self._out or _FOLDER}: {error.strerror}. Name another file with --out."
            ) from None


def _try_writing(path: Path) -> None:
    """Leaves nothing behind."""
    if path.exists():
        path.open("ab").close()
    else:
        tempfile.TemporaryFile(dir=next(folder for folder in path.absolute().parents if folder.exists())).close()


def _stem_of(job: Job) -> str:
    """The name comes from the server, and is taken only if it cannot be a path."""
    plain = _PLAIN_NAME.fullmatch(job.step3.file_name) if job.step3 else None
    return plain[1] if plain else _USUAL_STEM


def _write_new(path: Path, content: bytes) -> Path:
    names = _names_like(path)
    while True:
        with suppress(FileExistsError), (name := next(names)).open("xb") as file:
            file.write(content)
            return name


def _names_like(path: Path) -> Iterator[Path]:
    yield path
    yield from (path.with_stem(f"{path.stem}-{number}") for number in count(1))
