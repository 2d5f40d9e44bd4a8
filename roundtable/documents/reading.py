"""Reads a file into passages. As a program, it does so for `roundtable.documents.isolation`."""

import logging
import pickle
import re
import sys
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from importlib import import_module

from roundtable.documents.batches import Batch, in_batches
from roundtable.documents.formats import TEXT_FORMATS, format_of, refusal
from roundtable.documents.passages import cut
from roundtable.errors import InvalidInput
from roundtable.files import decode
from roundtable.limits import MAX_READING_BYTES, MAX_READING_SECONDS

# Exports of fixed-width fields pad them with NULs. One anywhere else is the sign of a binary file.
_PADDING = re.compile(rb'(?<!\x00)\x00++(?=[,;|"\t\r\n]|\Z)')

logger = logging.getLogger("roundtable.knowledge")


def read(file_name: str, content: bytes) -> list[Batch]:
    file_format = format_of(file_name, content)
    reader = import_module(f"roundtable.documents.readers.{file_format}")  # Each parser takes a while to import.
    try:
        source = _text(content) if file_format in TEXT_FORMATS else content
        batches = list(in_batches(cut(reader.blocks(source))))
    except InvalidInput:
        raise
    except MemoryError:
        raise refusal("too_complex") from None
    except Exception as error:  # The parsers meet a damaged file with errors of every type.
        logger.warning("The %s reader failed with %s.", file_format, type(error).__name__)
        raise refusal("damaged_file") from error
    if not batches:
        raise refusal("empty_file")
    return batches


def _text(content: bytes) -> str:
    is_utf16 = content.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    text = decode(content if is_utf16 else _PADDING.sub(b"", content))
    if text is None:
        raise refusal("not_text")
    return text


def _limit_this_process() -> None:
    if sys.platform == "linux":
        import resource

        # The limit on time holds even if the process that waits for this one is killed.
        for kind, most in ((resource.RLIMIT_AS, MAX_READING_BYTES), (resource.RLIMIT_CPU, MAX_READING_SECONDS)):
            ceiling = resource.getrlimit(kind)[1]
            resource.setrlimit(kind, (most if ceiling == resource.RLIM_INFINITY else min(most, ceiling), ceiling))


def _main() -> None:
    _limit_this_process()
    answer, sys.stdout = sys.stdout.buffer, sys.stderr
    try:
        pickle.dump(read(*pickle.load(sys.stdin.buffer)), answer)
    except InvalidInput as error:
        pickle.dump(error.code, answer)


if __name__ == "__main__":
    _main()
