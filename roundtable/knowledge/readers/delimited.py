"""CSV, with commas, semicolons, tabs or bars."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from itertools import islice

from roundtable.knowledge.blocks import Block
from roundtable.knowledge.tables import table_blocks
from roundtable.limits import MAX_UPLOAD_BYTES

_DELIMITERS = "\t;,|，"  # The earlier wins a tie: commas stand inside values more often than the others do.
_NAMED_DELIMITER = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)  # Excel's convention.
_SAMPLE_CHARS = 200_000
_SAMPLE_ROWS = 100


def blocks(text: str) -> Iterator[Block]:
    csv.field_size_limit(MAX_UPLOAD_BYTES)
    if named := _NAMED_DELIMITER.match(text):
        return table_blocks(_rows(text[named.end() :], named[1]))
    return table_blocks(_rows(text, max(_DELIMITERS, key=lambda each: _regularity(text[:_SAMPLE_CHARS], each))))


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _regularity(sample: str, delimiter: str) -> int:
    """How many rows have the commonest width. `csv.Sniffer` gives up at a title above the header."""
    widths = Counter(len(row) for row in islice(_rows(sample, delimiter), _SAMPLE_ROWS) if len(row) > 1)
    return max(widths.values(), default=0)
