"""Reads a file in a process of its own, which can be bounded in time and memory and holds no one else's GIL."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

from roundtable.documents import reading
from roundtable.documents.batches import Batch
from roundtable.documents.formats import format_of, refusal
from roundtable.limits import MAX_READING_SECONDS

_LIGHT_BYTES = 64 * 1024  # Plain text of this size is read sooner than a process starts.
_PACKAGES = Path(__file__).parents[2]


def read_apart(file_name: str, content: bytes) -> list[Batch]:
    if len(content) <= _LIGHT_BYTES and format_of(file_name, content) == "text":
        return reading.read(file_name, content)
    outcome: list[Batch] | str = pickle.loads(_run_reader(pickle.dumps((file_name, content))))
    if isinstance(outcome, str):
        raise refusal(outcome)
    return outcome


def _run_reader(order: bytes) -> bytes:
    # openpyxl imports numpy, whose thread for each core would count against the limit on memory.
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-m", reading.__name__]
    try:
        finished = subprocess.run(
            command, input=order, stdout=subprocess.PIPE, cwd=_PACKAGES, env=environment, timeout=MAX_READING_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise refusal("too_complex") from None
    if finished.returncode < 0:  # Ended by the system, at a limit.
        raise refusal("too_complex")
    finished.check_returncode()
    return finished.stdout
