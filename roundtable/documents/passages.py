"""Cuts a file's blocks into passages. Sizes are in UTF-8 bytes, by which Chinese and English say about as much."""

import re
from collections.abc import Iterable, Iterator, Sequence
from math import ceil
from typing import Literal, NamedTuple

from roundtable.documents.characters import clean
from roundtable.documents.structure import NOWHERE, Block, Heading, Item, Paragraph, Spot, Table

BATCH_PASSAGES = 100

_GATHERED_BYTES = 800  # Short paragraphs are put together up to here.
_WHOLE_BYTES = 1800  # A paragraph stays whole up to here.
_SENTENCE_CHARS = 400
_HEADING_CHARS = 200

# In order of preference: to a sentence's end, to the end of a cell or line, to a space, to anywhere.
_SENTENCE = re.compile(
    rf".{{1,{_SENTENCE_CHARS}}}?(?:[。！？；][”’」）]*\s*|[.!?][\"”’)]*\s+|\Z)"
    rf"|.{{1,{_SENTENCE_CHARS}}}(?: \| |\n)|.{{1,{_SENTENCE_CHARS}}}[\s，、]|.{{1,{_SENTENCE_CHARS}}}",
    re.DOTALL,
)
_POSING_AS_HEADING = re.compile(r"^(?=#{1,6} )", re.MULTILINE)


class Passage(NamedTuple):
    """`text` stands alone, under its headings. Each one's `lead` and `body` in turn make the document's Markdown."""

    text: str
    kind: Literal["prose", "heading", "row"] = "prose"
    spot: Spot = NOWHERE
    lead: str = ""  # The headings, or the table's header, that begin here.
    body: str = ""
    header: str = ""  # On the first of each run of rows that are shown together: their headings and header.


class Section(NamedTuple):
    title: str
    level: int
    position: int  # Of its first passage. They count from 1.


class Cutter:
    """No passage crosses a page, slide, sheet or heading, and each begins with the headings that it stands under."""

    def __init__(self) -> None:
        self.sections: list[Section] = []
        self.count = 0
        self._headings: list[Heading] = []
        self._lead = ""
        self._held: list[Paragraph | Item] = []
        self._held_bytes = 0

    @property
    def heading(self) -> str:
        """The nearest one above."""
        return self._headings[-1].text if self._headings else ""

    def cut(self, blocks: Iterable[Block]) -> Iterator[Passage]:
        for block in blocks:
            if isinstance(block, Table):
                yield from self._table(block)
            elif not (text := clean(block.text).strip()):
                continue
            elif isinstance(block, Item):
                yield from self._gather(Item(text, block.marker, block.depth, block.spot))
            elif isinstance(block, Heading) and len(text) <= _HEADING_CHARS:
                yield from self._heading(Heading(" ".join(text.split()), block.level, block.spot))
            else:
                yield from self._gather(Paragraph(text, block.spot))
        yield from self._flush()
        yield from self._close_headings(level=0)

    def _heading(self, heading: Heading) -> Iterator[Passage]:
        yield from self._flush()
        yield from self._enter(heading.spot)
        yield from self._close_headings(heading.level)
        self._headings.append(heading)
        self._lead += f"{'#' * min(max(heading.level, 1), 6)} {heading.text}\n\n"
        self.sections.append(Section(heading.text, heading.level, self.count + 1))

    def _enter(self, spot: Spot) -> Iterator[Passage]:
        if self._headings and (self._headings[-1].spot.slide, self._headings[-1].spot.sheet) != spot[1:]:
            yield from self._close_headings(level=0)

    def _close_headings(self, level: int) -> Iterator[Passage]:
        """One with nothing under it is a passage itself, or it could not be found."""
        if self._lead and self._headings[-1].level >= level:
            yield self._passage(self._path().rstrip(), self._headings[-1].spot, "", "heading")
        self._headings = [each for each in self._headings if each.level < level]

    def _gather(self, block: Paragraph | Item) -> Iterator[Passage]:
        size = _size(block.text)
        if self._held and (self._held[0].spot != block.spot or self._held_bytes + size > _GATHERED_BYTES):
            yield from self._flush()
        yield from self._enter(block.spot)
        self._held.append(block)
        self._held_bytes += size + 1

    def _flush(self) -> Iterator[Passage]:
        held, self._held, self._held_bytes = self._held, [], 0
        if not held:
            return
        lines, path = [_line(block) for block in held], self._path()
        if _size(text := "\n".join(lines)) <= _WHOLE_BYTES:
            ends = ("\n" if isinstance(block, Item) else "\n\n" for block in held)
            body = "".join(line + end for line, end in zip(lines, ends, strict=True)).rstrip("\n")
            yield self._passage(path + text, held[0].spot, _POSING_AS_HEADING.sub(r"\\", body) + "\n\n")
            return
        pieces = list(_pieces(text))
        for number, (repeated, own) in enumerate(pieces, 1):
            body = _POSING_AS_HEADING.sub(r"\\", own) + ("\n\n" if number == len(pieces) else "")
            yield self._passage(path + (repeated + own).strip(), held[0].spot, body)

    def _table(self, table: Table) -> Iterator[Passage]:
        if not table.rows:
            return
        caption, spot = clean(table.caption).strip(), table.rows[0].spot
        names = [clean(column.name) for column in table.columns]
        yield from self._flush()
        if table.is_form:
            cells = zip(names, table.rows[0].cells, strict=True)
            for line in filter(None, (caption, *(f"{name}: {clean(cell)}".strip() for name, cell in cells))):
                yield from self._gather(Paragraph(line, spot))
            yield from self._flush()
            return
        yield from self._enter(spot)
        path = self._path() + (f"{caption}\n" if caption else "")
        header = _markdown_row(names) + _markdown_row(["---"] * len(names))
        self._lead += (f"{caption}\n\n" if caption else "") + header
        labels, run_bytes = [f"{name}: " if name else "" for name in names], _WHOLE_BYTES
        for number, row in enumerate(table.rows, 1):
            # A run does not cross a batch, so that any batch can be shown without the one before.
            if starts := run_bytes >= _WHOLE_BYTES or row.spot != spot or self.count % BATCH_PASSAGES == 0:
                run_bytes, spot = 0, row.spot
            body = clean(_markdown_row(row.cells)) + ("\n" if number == len(table.rows) else "")
            text = clean(" | ".join([label + cell for label, cell in zip(labels, row.cells, strict=True) if cell]))
            run_bytes += _size(body)
            yield self._passage(path + text, spot, body, "row", path + header if starts else "")

    def _path(self) -> str:
        return "".join(f"{heading.text}\n" for heading in self._headings)

    def _passage(
        self, text: str, spot: Spot, body: str, kind: Literal["prose", "heading", "row"] = "prose", header: str = ""
    ) -> Passage:
        lead, self._lead = self._lead, ""
        self.count += 1
        return Passage(text, kind, spot, lead, body, header)


def _line(block: Paragraph | Item) -> str:
    return f"{'  ' * block.depth}{block.marker} {block.text}" if isinstance(block, Item) else block.text


def _markdown_row(cells: Sequence[str]) -> str:
    return "| " + " | ".join([cell.replace("|", "\\|") for cell in cells]).replace("\n", " ") + " |\n"


def _pieces(text: str) -> Iterator[tuple[str, str]]:
    """Of even size. Each comes with the sentence before it, which its first words may refer to."""
    share = _size(text) / ceil(_size(text) / (_WHOLE_BYTES * 0.75))
    repeated, size = "", 0
    piece: list[str] = []
    for match in _SENTENCE.finditer(text):
        if size >= share:
            yield repeated, "".join(piece)
            repeated, piece, size = piece[-1] if _size(piece[-1]) < share / 3 else "", [], 0
        piece.append(match[0])
        size += _size(match[0])
    yield repeated, "".join(piece)


def _size(text: str) -> int:
    return len(text.encode())
