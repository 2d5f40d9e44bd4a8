"""Takes page numbers and running headers and footers off the pages."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from roundtable.documents.pages.page import Page, Text, is_figure
from roundtable.documents.pages.spans import line_of, rows_of

_MARGIN = 0.13  # Of the page's height.
_NUMBERING = re.compile(
    r"\bpage \d+(?: ?(?:of|/) ?\d+)?|第 ?\d+ ?[页頁](?:[ ,，/]*共 ?\d+ ?[页頁])?|共 ?\d+ ?[页頁]"
    r"|^\d{1,4} ?(?:of|/) ?\d{1,4}$|^[-–—] ?\d{1,4} ?[-–—]$",
    re.IGNORECASE,
)
_BARE_NUMBER = re.compile(r"^(\d{1,4})(?:$| [|·•–—-] )|(?: [|·•–—-] )(\d{1,4})$")
_is_roman = re.compile(r"x{0,3}(?:ix|iv|v?i{0,3})").fullmatch


class Running(NamedTuple):
    text: str
    is_header: bool


def take_margins(pages: Sequence[Page], body_size: float) -> list[list[Running]]:
    """For each page, the running text that is first seen on it."""
    margins = [list(_margin_rows(page, body_size)) for page in pages]
    offsets = Counter(
        offset
        for at, rows in enumerate(margins, 1)
        for offset in {_offset(span, at) for row, _ in rows for span in (row[0], row[-1])}
    )
    counted = {offset for offset, count in offsets.items() if offset is not None and count >= max(2, len(pages) / 5)}
    worded = [
        [
            (row, Running(_wording(row, at, set() if _is_in_table(row, rows) else counted | {0}), is_header))
            for row, is_header in rows
        ]
        for at, rows in enumerate(margins, 1)
    ]
    counts = Counter(key for rows in worded for key in {_key(running) for _, running in rows})
    seen: set[Running] = set()
    firsts: list[list[Running]] = []
    for page, rows in zip(pages, worded, strict=True):
        firsts.append([])
        for row, running in rows:
            is_numbered = running.text != line_of(row).text and not running.is_header
            if running.text and not is_numbered and counts[_key(running)] < min(3, max(2, len(pages) / 2)):
                continue
            page.spans = [span for span in page.spans if span not in row]
            if running.text and _key(running) not in seen:
                seen.add(_key(running))
                firsts[-1].append(running)
    return firsts


def _margin_rows(page: Page, body_size: float) -> Iterator[tuple[list[Text], bool]]:
    """The few rows at each end that a gap sets off from the body."""
    rows = rows_of(page.spans)
    for is_header, inward in ((True, rows), (False, rows[::-1])):
        taken = 0
        for at, row in enumerate(inward[:3]):
            y, size = row[0].y, row[0].size
            is_past_table = any(table.y < y if is_header else table.y > y for table in page.tables)
            if (y if is_header else page.height - y) > _MARGIN * page.height or is_past_table:
                break
            following = inward[at + 1] if at + 1 < len(inward) else []
            gap = abs(following[0].y - y) - size if following else page.height
            is_table_row = min(len(row), len(following)) > 1 and gap < 2.2 * size
            is_all = not following and not page.tables and is_header
            if size > 1.15 * body_size or (is_all and not is_figure(row[0].text)):
                break
            if (gap > 0.9 * size and not is_table_row) or _NUMBERING.fullmatch(line_of(row).text):
                taken = at + 1
        yield from ((row, is_header) for row in inward[:taken])


def _is_in_table(row: Sequence[Text], margin: Sequence[tuple[list[Text], bool]]) -> bool:
    """A table may begin at the foot of a page, and a quantity in it may equal the page's number."""
    return len(row) > 2 and any(
        len(other) > 2 and other is not row and abs(other[0].y - row[0].y) < 3.2 * row[0].size for other, _ in margin
    )


def _offset(span: Text, page: int) -> int | None:
    found = _BARE_NUMBER.search(span.text)
    return int(found[1] or found[2]) - page if found else None


def _wording(row: Sequence[Text], page: int, offsets: set[int]) -> str:
    """Without the page's number."""
    texts = (_BARE_NUMBER.sub("", span.text) if _offset(span, page) in offsets else span.text for span in row)
    unnumbered = (text if (bare := _NUMBERING.sub("", text)) == text else bare.strip(" |·•–—-,，") for text in texts)
    return " ".join(text for text in unnumbered if not _is_roman(text))


def _key(running: Running) -> Running:
    """OCR does not read spaces and stops alike on every page."""
    return running._replace(text=re.sub(r"[^\w.]", "", running.text))
