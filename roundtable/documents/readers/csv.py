"""CSV, with commas, semicolons, tabs or bars."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from itertools import accumulate, islice

from roundtable.documents.document import Block
from roundtable.documents.formats import refusal
from roundtable.documents.tables import table_blocks
from roundtable.limits import MAX_UNPACKED_BYTES, MAX_UPLOAD_BYTES

_DELIMITERS = "\t;,|，"  # The earlier wins a tie: commas stand inside values more often than the others do.
_NAMED_DELIMITER = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)  # Excel's convention.
_SAMPLE_CHARS = 200_000
_SAMPLE_ROWS = 100


def blocks(text: str) -> Iterator[Block]:
    csv.field_size_limit(MAX_UPLOAD_BYTES)
    if named := _NAMED_DELIMITER.match(text):
        text, delimiter = text[named.end() :], named[1]
    else:
        delimiter = max(_DELIMITERS, key=lambda each: _regularity(text[:_SAMPLE_CHARS], each))
    if _may_swell(text):  # Measuring is much quicker than cutting passages until the limit is met.
        sizes = accumulate(len(block.text.encode()) for block in table_blocks(_rows(text, delimiter)))
        if any(size > MAX_UNPACKED_BYTES for size in sizes):
            raise refusal("unpacks_too_large")
    return table_blocks(_rows(text, delimiter))


def _may_swell(text: str) -> bool:
    """Each row will carry the header, which is among the first lines."""
    longest = max(map(len, text[:_SAMPLE_CHARS].encode().split(b"\n")[:_SAMPLE_ROWS]))
    return len(text) + longest * text.count("\n") > MAX_UNPACKED_BYTES


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _regularity(sample: str, delimiter: str) -> int:
    """How many rows have the commonest width. `csv.Sniffer` gives up at a title above the header."""
    widths = Counter(len(row) for row in islice(_rows(sample, delimiter), _SAMPLE_ROWS) if len(row) > 1)
    return max(widths.values(), default=0)
