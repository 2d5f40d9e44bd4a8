"""Reads a file in a process of its own. As a program, it is that process."""

import os
import sys
from collections.abc import Callable
from contextlib import closing

from roundtable.documents.formats import format_of, refusal
from roundtable.documents.reading import Reading, read
from roundtable.documents.structure import Progress
from roundtable.errors import InvalidInput
from roundtable.limits import MAX_READING_BYTES, MAX_READING_SECONDS
from roundtable.process.children import Child, Parent, PastALimit

_LIGHT_BYTES = 64 * 1024  # Plain text of this size is read sooner than a process starts.


def read_apart(file_name: str, content: bytes, on_progress: Callable[[Progress], object] = lambda _: None) -> Reading:
    if len(content) <= _LIGHT_BYTES and format_of(file_name, content) == "text":
        return read(file_name, content)
    with closing(Child(__name__)) as reader:
        try:
            reader.send((file_name, content, MAX_READING_SECONDS))
            while isinstance(answer := reader.receive(), Progress):
                on_progress(answer)
        except PastALimit:
            raise refusal("too_complex") from None
    if isinstance(answer, Reading):
        return answer
    message, code = answer
    raise InvalidInput(message, code=code)


def _main() -> None:
    parent = Parent(MAX_READING_BYTES)
    file_name, content, seconds = parent.receive()

    def on_progress(progress: Progress) -> None:
        parent.allow(seconds)
        parent.send(progress)

    if sys.platform != "win32":
        os.nice(10)  # Requests and talks go first.
    parent.allow(seconds)
    try:
        parent.send(read(file_name, content, on_progress))
    except InvalidInput as error:
        parent.send((str(error), error.code))


if __name__ == "__main__":
    _main()
