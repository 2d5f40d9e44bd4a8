"""The streams of a DOC: its text, the formatting at each position in it, and the tables that say what lies where."""

import struct
from bisect import bisect_right
from collections.abc import Iterator
from enum import IntEnum
from io import BytesIO
from itertools import accumulate, pairwise

from olefile import OleFileIO

from roundtable.documents.formats import refusal
from roundtable.documents.readers.richtext.officeart import number

Sprms = dict[int, bytes]  # Each property's operand.

ISTD = 0x4600  # A paragraph's style.
_HUGE_PAPX, _DEF_TABLE = 0x6646, 0xD608
_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, 0, 3)
_STORIES = ("main", "footnote", "header", "macro", "comment", "endnote", "box", "header box")
_PAGE_BYTES = 512
_WORD_97 = 106


class Fc(IntEnum):
    """Where the file's header points to each structure."""

    STYLES = 1
    FOOTNOTE_MARKS, FOOTNOTES = 2, 3
    COMMENT_MARKS, COMMENTS = 4, 5
    HEADERS = 11
    CHARACTER_PAGES, PARAGRAPH_PAGES = 12, 13
    FONTS = 15
    PIECES = 33
    AUTHORS = 36
    ANCHORS, HEADER_ANCHORS = 40, 41
    ENDNOTE_MARKS, ENDNOTES = 46, 47
    DRAWINGS = 50
    BOXES, HEADER_BOXES = 56, 58
    LISTS, LIST_USES = 73, 74


class Formatting:
    def __init__(self) -> None:
        self.starts: list[int] = []
        self.sprms: list[Sprms] = []

    def at(self, position: int) -> Sprms:
        return self.sprms[bisect_right(self.starts, position) - 1] if self.starts else {}

    def within(self, start: int, end: int) -> Iterator[tuple[int, int, Sprms]]:
        index = bisect_right(self.starts, start)
        while start < end:
            stop = min(self.starts[index], end) if index < len(self.starts) else end
            yield start, stop, self.sprms[index - 1] if index else {}
            start, index = stop, index + 1


class File:
    def __init__(self, content: bytes) -> None:
        streams = OleFileIO(BytesIO(content))
        self.main: bytes = streams.openstream("WordDocument").read()
        flags = number(self.main, 10, 2)
        if flags & 0x100:
            raise refusal("locked_file")
        if number(self.main, 2, 2) < _WORD_97:
            raise refusal("word_95")
        self._table: bytes = streams.openstream("1Table" if flags & 0x200 else "0Table").read()
        self.data: bytes = streams.openstream("Data").read() if streams.exists("Data") else b""
        lengths = struct.unpack_from("<8I", self.main, 76)
        self.starts = dict(zip(_STORIES, accumulate(lengths, initial=0), strict=False))
        pieces = list(self._pieces())
        if sum(length for _, _, length, _ in pieces) > len(self.main):
            raise refusal("damaged_file")
        self.text = "".join(self._text(offset, length, width) for _, offset, length, width in pieces)
        self.characters = self._formatting(Fc.CHARACTER_PAGES, pieces)
        self.paragraphs = self._formatting(Fc.PARAGRAPH_PAGES, pieces)

    def structure(self, which: Fc, to_the_end: bool = False) -> bytes:
        start, size = struct.unpack_from("<II", self.main, 154 + 8 * which)
        return self._table[start : None if to_the_end and size else start + size]

    def plc(self, which: Fc, item_bytes: int = 0) -> list[tuple[int, int, bytes]]:
        return _plc(self.structure(which), item_bytes)

    def _pieces(self) -> Iterator[tuple[int, int, int, int]]:
        """Each one's position in the text, offset in the stream, length, and bytes for a character."""
        clx, start = self.structure(Fc.PIECES), 0
        while clx[start] == 1:
            start += 3 + number(clx, start + 1, 2)
        for first, last, piece in _plc(clx[start + 5 : start + 5 + number(clx, start + 1)], 8):
            offset, length = number(piece, 2), max(last - first, 0)
            yield (first, (offset & 0x3FFFFFFF) // 2, length, 1) if offset & 0x40000000 else (first, offset, length, 2)

    def _text(self, offset: int, length: int, width: int) -> str:
        """Positions count UTF-16 units, so the halves of a pair are kept apart."""
        if width == 1:
            return self.main[offset : offset + length].decode("cp1252", "replace")
        return "".join(map(chr, struct.unpack_from(f"<{length}H", self.main, offset)))

    def _formatting(self, which: Fc, pieces: list[tuple[int, int, int, int]]) -> Formatting:
        by_offset, by_position = Formatting(), Formatting()
        for page_number in dict.fromkeys(number(entry) & 0x3FFFFF for _, _, entry in self.plc(which, 4)):
            page = self.main[page_number * _PAGE_BYTES : (page_number + 1) * _PAGE_BYTES]
            count = page[-1]
            for run in range(count):
                by_offset.starts.append(number(page, 4 * run))
                at = 2 * page[4 * (count + 1) + run * (1 if which == Fc.CHARACTER_PAGES else 13)]
                if which == Fc.CHARACTER_PAGES:
                    by_offset.sprms.append(sprms(page[at + 1 : at + 1 + page[at]]) if at else {})
                else:
                    by_offset.sprms.append(self._papx(page[at:]) if at else {})
        for position, offset, length, width in pieces:
            for start, _, found in by_offset.within(offset, offset + length * width):
                by_position.starts.append(position + (start - offset) // width)
                by_position.sprms.append(found)
        return by_position

    def _papx(self, stored: bytes) -> Sprms:
        body = stored[1 : 2 * stored[0]] if stored[0] else stored[2 : 2 + 2 * stored[1]]
        found = {ISTD: body[:2], **sprms(body[2:])}
        if _HUGE_PAPX in found:
            start = number(found[_HUGE_PAPX]) + 2
            found |= sprms(self.data[start : start + number(self.data, start - 2, 2)])
        return found


def sprms(stored: bytes) -> Sprms:
    found: Sprms = {}
    at = 0
    while at + 2 < len(stored):
        key, at = number(stored, at, 2), at + 2
        size = _OPERAND_BYTES[key >> 13]
        if key == _DEF_TABLE:
            size, at = max(number(stored, at, 2) - 1, 0), at + 2
        elif not size:
            size, at = stored[at], at + 1
        found[key], at = stored[at : at + size], at + size
    return found


def xst(stored: bytes, start: int) -> tuple[str, int]:
    """A text that comes after its length, and where it ends."""
    end = start + 2 + 2 * number(stored, start, 2)
    return bytes(stored[start + 2 : end]).decode("utf-16-le", "replace"), end


def _plc(stored: bytes, item_bytes: int) -> list[tuple[int, int, bytes]]:
    """Stretches of the text, each with its item."""
    count = max(len(stored) - 4, 0) // (4 + item_bytes)
    positions = struct.unpack_from(f"<{count + 1}I", stored) if count else ()
    items = stored[4 * (count + 1) :]
    return [(*pair, items[at * item_bytes : (at + 1) * item_bytes]) for at, pair in enumerate(pairwise(positions))]
