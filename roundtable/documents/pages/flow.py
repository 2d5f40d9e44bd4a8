"""Reads a document's pages as one flow, in which paragraphs and tables run on over columns and pages."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from roundtable.documents.pages.aligned import columns_under
from roundtable.documents.pages.headings import Bookmark, Style, is_title, levels_of, style_of
from roundtable.documents.pages.margins import take_margins
from roundtable.documents.pages.order import Column, columns_of
from roundtable.documents.pages.page import Box, Page, PrintedTable, Text, around, is_figure, usual_size
from roundtable.documents.pages.paragraphs import Measure, Unwrapper, goes_on, goes_over, marked
from roundtable.documents.pages.spans import BULLETS, line_of
from roundtable.documents.pages.wrapping import Row
from roundtable.documents.structure import Cell, Element, Grid, Heading, Item, Paragraph, Spot

_SENTENCE_END = re.compile(r"[。！？；][”’）]*|[.!?][\"”’)]*(?=\s+[A-Z]|$)")
_is_continued = re.compile(
    r"[(（]?(?:续上?表|續上?表|接上页)[\d .-]*[)）]?|.{0,60}\(?\bcont(?:inued|'d)\)?", re.I
).fullmatch


@dataclass(slots=True)
class _Prose:
    page: Page
    lines: list[Text]
    measure: Measure
    runs_on_from: "_Prose | None" = None  # On the page before.
    is_split: bool = False  # A line with parts far apart, which runs on from none and into none.
    text: str = ""


@dataclass(slots=True)
class _Table:
    page: Page  # Its last.
    columns: list[Box]
    rows: list[list[Cell]] = field(default_factory=list)
    spots: list[Spot] = field(default_factory=list)


def flow(pages: Sequence[Page], bookmarks: Sequence[Bookmark] = ()) -> Iterator[Element]:
    spans = [span for page in pages for span in page.spans]
    body_size = usual_size(spans)
    if any(page.tables for page in pages) and sum(len(span.text) for span in spans) < 200:
        body_size = min([body_size, 11, *(span.size for span in spans)]) if body_size > 12 else body_size
    gatherer = _Gatherer()
    seen: set[str] = set()
    for page, running in zip(pages, take_margins(pages, body_size), strict=True):
        gatherer.pieces += (Paragraph(each.text, Spot(page.number)) for each in running if each.is_header)
        gatherer.add(page)
        asides = [aside for aside in dict.fromkeys(page.asides) if aside not in seen]
        seen.update(asides)
        footers = (each.text for each in running if not each.is_header)
        gatherer.pieces += (Paragraph(text, Spot(page.number)) for text in (*asides, *footers))
    is_body_bold = sum(len(span.text) * (1 if span.is_bold else -1) for span in spans) > 0
    yield from _elements(gatherer.pieces, bookmarks, body_size, is_body_bold)


class _Gatherer:
    def __init__(self) -> None:
        self.pieces: list[_Prose | _Table | Paragraph] = []
        self._last: _Prose | _Table | None = None

    def add(self, page: Page) -> None:
        for column in columns_of(page):
            self._add_column(column, page)

    def _add_column(self, column: Column, page: Page) -> None:
        lines = {at: line_of(each) for at, each in enumerate(column) if not isinstance(each, PrintedTable)}
        measure = Measure.of(list(lines.values()), page.width) if lines else Measure(0, False, 0)
        for at, each in enumerate(column):
            open_table = self._last if isinstance(self._last, _Table) and self._last.page is not page else None
            if isinstance(each, PrintedTable):
                if not (open_table and _extend(open_table, each, page)):
                    self._begin(_Table(page, each.columns, each.rows, [Spot(page.number)] * len(each.rows)))
            elif not (open_table and (_is_continued(lines[at].text) or _extend(open_table, _lone_row(each), page))):
                self._add_line(lines[at], page, measure, is_first=at == 0, is_split=_is_split(each))

    def _add_line(self, line: Text, page: Page, measure: Measure, is_first: bool, is_split: bool) -> None:
        last = self._last
        if is_split:
            self._begin(_Prose(page, [line], measure, is_split=True))
        elif (
            not isinstance(last, _Prose)
            or last.is_split
            or not (goes_over(last.lines[-1], line, last.measure) if is_first else goes_on(last.lines, line, measure))
        ):
            self._begin(_Prose(page, [line], measure))
        elif last.page is page:
            last.lines.append(line)
            last.measure = measure
        else:
            self._begin(_Prose(page, [line], measure, last))

    def _begin(self, piece: _Prose | _Table) -> None:
        self.pieces.append(piece)
        self._last = piece


def _is_split(row: Row) -> bool:
    return " … " in row[-1].text or any(b.left - a.right > 5 * b.size for a, b in pairwise(row))


def _lone_row(row: Row) -> PrintedTable:
    return PrintedTable(*around(row).edges, [[Cell(span.text) for span in row]], list(row))


def _extend(table: _Table, more: PrintedTable, page: Page) -> bool:
    """Adds the rows at the top of a page, if they are the table's."""
    scale = table.page.width / page.width
    insets = [(each, min(3, each.width / 4)) for each in more.columns]  # A column of single digits is that narrow.
    columns = [replace(each, left=each.left * scale + by, right=each.right * scale - by) for each, by in insets]
    under = [columns_under(column, table.columns) for column in columns]
    places = [each[0] for each in under if len(each) == 1]
    if [cell.text for cell in more.rows[0]] == [cell.text for cell in table.rows[0]]:
        places = list(range(len(columns)))
    if len(set(places)) < max(len(columns), 2, len(table.columns) / 2):
        return False
    rows = [[Cell("")] * len(table.columns) for _ in more.rows]
    for row, cells in zip(rows, more.rows, strict=True):
        for place, cell in zip(places, cells, strict=True):
            row[place] = cell
    repeated = 0
    while repeated < min(len(rows), len(table.rows) - 1, 4) and rows[repeated] == table.rows[repeated]:
        repeated += 1
    is_new_header = all(cell.text for cell in rows[0][1:]) and not _has_figures(rows[0]) and len(rows) > 1
    if not repeated and is_new_header and any(map(_has_figures, table.rows[-2:])) and _has_figures(rows[1]):
        return False
    table.page = page
    table.rows += rows[repeated:]
    table.spots += [Spot(page.number)] * (len(rows) - repeated)
    return True


def _has_figures(row: Sequence[Cell]) -> bool:
    return any(is_figure(cell.text) for cell in row)


def _elements(
    pieces: Sequence[_Prose | _Table | Paragraph], bookmarks: Sequence[Bookmark], body_size: float, is_body_bold: bool
) -> Iterator[Element]:
    prose = [piece for piece in pieces if isinstance(piece, _Prose)]
    unwrap = _unwrap(prose)
    styles = [_style(each, body_size, is_body_bold) for each in prose]
    bookmarked, unplaced = _bookmarked(prose, styles, bookmarks)
    levels = iter(levels_of(styles, bookmarked))
    indents: list[float] = []  # Of the open lists.
    for piece in pieces:
        if isinstance(piece, Paragraph):
            yield piece
            continue
        spot = piece.spots[0] if isinstance(piece, _Table) else Spot(piece.page.number)
        yield from (Heading(each.title, each.level, spot) for each in unplaced.pop(spot.page, []))
        if isinstance(piece, _Table):
            rows = [[cell._replace(text=unwrap(cell.text)) for cell in row] for row in piece.rows]
            yield Grid(rows, spot, row_spots=piece.spots)
        elif level := next(levels):
            indents.clear()
            yield Heading(piece.text, level, spot)
        elif piece.text:
            yield _item_or_paragraph(piece, spot, indents)


def _unwrap(prose: Sequence[_Prose]) -> Unwrapper:
    """Gives each its text. A sentence that runs over a page is kept whole, on the page where it begins."""
    for each in prose:
        each.text = "\n".join(line.text for line in each.lines)
        if before := each.runs_on_from:
            end = found.end() if (found := _SENTENCE_END.search(each.text)) else len(each.text)
            if before.text and end < 400 and each.text.count("~~", 0, end) % 2 == 0:
                before.text, each.text = f"{before.text}\n{each.text[:end]}", each.text[end:].lstrip()
    unwrap = Unwrapper(each.text for each in prose)
    for each in prose:
        each.text = unwrap(each.text)
    return unwrap


def _style(prose: _Prose, body_size: float, is_body_bold: bool) -> Style | None:
    first = prose.lines[0]
    is_entry = prose.is_split and prose.text[-1].isdigit()  # Of a table of contents.
    if is_entry or prose.runs_on_from or len(prose.lines) > 3 or first.field_name is not None:
        return None
    size = first.size / (usual_size(prose.page.spans) if prose.page.is_scan and first.size < 12 else body_size)
    return style_of(prose.text, size, first.is_bold and not is_body_bold, prose.page.is_scan)


def _bookmarked(
    prose: Sequence[_Prose], styles: Sequence[Style | None], bookmarks: Sequence[Bookmark]
) -> tuple[list[int | None], dict[int | None, list[Bookmark]]]:
    """The level of each paragraph that a bookmark names, and the bookmarks of pages that show no heading."""
    on_page = defaultdict(list)
    for at, each in enumerate(prose):
        if len(each.lines) <= 3:
            on_page[each.page.number].append(at)
    levels: list[int | None] = [None] * len(prose)
    unplaced: dict[int | None, list[Bookmark]] = {}
    for bookmark in bookmarks:
        named = [at for at in on_page[bookmark.page] if not levels[at] and is_title(prose[at].text, bookmark)]
        if named:
            levels[next((at for at in named if styles[at]), named[0])] = bookmark.level
        elif not any(styles[at] for at in on_page[bookmark.page]):
            unplaced.setdefault(bookmark.page, []).append(bookmark)
    return levels, unplaced


def _item_or_paragraph(prose: _Prose, spot: Spot, indents: list[float]) -> Item | Paragraph:
    found, first = marked(prose.text), prose.lines[0]
    if not found or prose.runs_on_from or not (found[0].endswith(" ") or found[1] == "•"):
        indents.clear()
        return Paragraph(prose.text, spot)
    while indents and not -first.size < first.left - indents[-1] < 6 * first.size:
        indents.pop()
    if not indents or first.left - indents[-1] > first.size:
        indents.append(first.left)
    return Item(prose.text[found.end() :], "-" if found[1] in BULLETS else found[1], len(indents) - 1, spot)
