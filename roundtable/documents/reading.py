"""Reads a file into all that is stored beside its bytes, and can be made again from them."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from roundtable.documents.batches import Batch, in_batches
from roundtable.documents.excerpts import Contents, excerpts_of
from roundtable.documents.formats import refusal
from roundtable.documents.layout import lay_out
from roundtable.documents.passages import Cutter, Passage
from roundtable.documents.readers import elements_of
from roundtable.documents.structure import Block, Element, Grid, Progress, Table, Unread
from roundtable.errors import InvalidInput
from roundtable.limits import MAX_TABLES
from roundtable.search.segment import SEGMENT_PASSAGES, Segment
from roundtable.sql.tables import PackedTable, pack

READER_VERSION = 2  # Raise it when files would read differently. Stored documents are then read again.

_MOST_WARNINGS = 20
_WARNING_CHARS = 500

logger = logging.getLogger("roundtable.knowledge")


@dataclass
class Reading:
    batches: list[Batch] = field(default_factory=list)
    segments: list[bytes] = field(default_factory=list)  # Of the search's index.
    tables: list[PackedTable] = field(default_factory=list)
    contents: Contents = field(default_factory=Contents)
    tokens: int = 0  # That it takes in a prompt, whole.
    warnings: list[Unread] = field(default_factory=list)


def read(file_name: str, content: bytes, on_progress: Callable[[Progress], object] = lambda _: None) -> Reading:
    try:
        reading = derive(file_name, elements_of(file_name, content), on_progress)
    except InvalidInput:
        raise
    except MemoryError:
        raise refusal("too_complex") from None
    except Exception as error:  # The parsers meet a damaged file with errors of every type.
        logger.warning("A reader failed with %s.", type(error).__name__)
        raise refusal("damaged_file") from error
    if not reading.batches:
        raise refusal("empty_file")
    return reading


def derive(
    file_name: str, elements: Iterable[Element], on_progress: Callable[[Progress], object] = lambda _: None
) -> Reading:
    reading, cutter = Reading(), Cutter()

    def indexed(passages: Iterator[Passage]) -> Iterator[Passage]:
        while some := list(islice(passages, SEGMENT_PASSAGES)):
            first = len(reading.segments) * SEGMENT_PASSAGES + 1
            reading.segments.append(Segment.of("", first, some, file_name).packed())
            reading.tokens += sum(each.tokens for each in excerpts_of("", file_name, first, some))
            reading.contents.note_places(first, some)
            yield from some

    reading.batches = list(in_batches(indexed(cutter.cut(_blocks(elements, reading, cutter, on_progress)))))
    reading.contents.sections = cutter.sections
    reading.warnings = _shortened(list(dict.fromkeys(reading.warnings)))
    return reading


def _blocks(
    elements: Iterable[Element], reading: Reading, cutter: Cutter, on_progress: Callable[[Progress], object]
) -> Iterator[Block]:
    """The warnings and the tables go into `reading` on the way."""
    for element in elements:
        if isinstance(element, Grid):
            yield from _blocks(lay_out(element), reading, cutter, on_progress)
        elif isinstance(element, Unread):
            reading.warnings.append(element)
        elif isinstance(element, Progress):
            on_progress(element)
        else:
            yield element
        if isinstance(element, Table) and element.rows:
            if len(reading.tables) < MAX_TABLES:
                reading.tables.append(pack(element, cutter.heading))
            else:
                reading.warnings.append(_TOO_MANY_TABLES)


def _shortened(warnings: list[Unread]) -> list[Unread]:
    shown = [Unread(each.en[:_WARNING_CHARS], each.zh[:_WARNING_CHARS]) for each in warnings[:_MOST_WARNINGS]]
    if more := len(warnings) - len(shown):
        shown.append(Unread(f"There are {more} more warnings like these.", f"另有 {more} 条类似的提示。"))
    return shown


_TOO_MANY_TABLES = Unread(
    f"Only its first {MAX_TABLES} tables can be queried in SQL.", f"只有前 {MAX_TABLES} 个表格可以用 SQL 查询。"
)
