"""CSV, with commas, semicolons, tabs or bars."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from itertools import compress, islice

from roundtable.documents.formats import refusal
from roundtable.documents.structure import Element, Grid, Unread
from roundtable.limits import MAX_UNPACKED_BYTES, MAX_UPLOAD_BYTES

_DELIMITERS = "\t;,|，；"  # The earlier wins a tie: commas stand inside values more often than the others do.
_NAMED_DELIMITER = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)  # Excel's convention.
_KEPT_AS_TEXT = re.compile(r'="(.*)"')  # So Excel is kept from dropping leading zeros.
_FENCED = re.compile(r"\s*```\w*\n(.*\n)```\s*", re.DOTALL)  # As it is copied from a chat.
_SAMPLE_CHARS = 200_000
_SAMPLE_ROWS = 100


def elements(text: str) -> Iterator[Element]:
    csv.field_size_limit(MAX_UPLOAD_BYTES)
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1]
    if named := _NAMED_DELIMITER.match(text):
        text, delimiter = text[named.end() :], named[1]
    else:
        delimiter = max(_DELIMITERS, key=lambda each: _regularity(text[:_SAMPLE_CHARS], each))
    if _swells(text, delimiter):
        raise refusal("unpacks_too_large")
    line = _open_quote(text, delimiter)
    rows = _rows(text, delimiter) if line is None else _rows_by_line(text, delimiter)
    if '="' in text:
        rows = ([match[1] if (match := _KEPT_AS_TEXT.fullmatch(cell)) else cell for cell in row] for row in rows)
    yield Grid(rows)
    if line is not None:
        yield Unread(
            f"A quotation mark on line {line} is never closed, so each line was read as a row of its own.",
            f"第 {line} 行的引号没有闭合，因此每一行都按单独的一条记录读取。",
        )


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _rows_by_line(text: str, delimiter: str) -> Iterator[list[str]]:
    for line in text.split("\n"):
        yield line.split(delimiter) if line.count('"') % 2 else next(_rows(line, delimiter), [])


def _open_quote(text: str, delimiter: str) -> int | None:
    """The line of a stray quotation mark that would swallow the lines after it."""
    if '"' not in text:
        return None
    reader = csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    start = 1
    while True:
        try:
            next(reader)
        except StopIteration:
            return None
        except csv.Error:
            if reader.line_num > start:
                return start
        start = reader.line_num + 1


def _regularity(sample: str, delimiter: str) -> int:
    """How many rows have the commonest width. `csv.Sniffer` gives up at a title above the header."""
    rows = list(islice(_rows(sample, delimiter), _SAMPLE_ROWS))
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.values(), default=0)


def _swells(text: str, delimiter: str) -> bool:
    """Each row will carry its header. Measuring that is much quicker than laying the table out."""
    top = list(islice(_rows(text[:_SAMPLE_CHARS], delimiter), _SAMPLE_ROWS))
    width = max((sum(map(bool, row)) for row in top), default=0)
    header = next((row for row in top if sum(map(bool, row)) * 2 > width), [])
    sizes = [len(name.encode()) for name in header]
    if width < 2 or len(text) + sum(sizes) * text.count("\n") <= MAX_UNPACKED_BYTES:
        return False
    return len(text) + sum(sum(compress(sizes, row)) for row in _rows(text, delimiter)) > MAX_UNPACKED_BYTES
