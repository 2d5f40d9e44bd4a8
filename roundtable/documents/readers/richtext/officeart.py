"""The records in which DOC and PPT keep their shapes and pictures, and PPT all else ([MS-ODRAW])."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from roundtable.documents.readers.richtext.parts import PICTURE, Part, Picture

GROUP, SHAPE, STORED_PICTURE = 0xF003, 0xF004, 0xF007
PICTURE_NUMBER = 0x104  # A shape's property; it counts from 1.
_OPTIONS = (0xF00B, 0xF122)
_BITMAPS = (0xF01D, 0xF01E, 0xF029, 0xF02A)


class Record(NamedTuple):
    kind: int
    instance: int
    is_container: bool
    body: memoryview

    def children(self, *kinds: int) -> list["Record"]:
        return [each for each in records(self.body) if not kinds or each.kind in kinds]

    def descendants(self, kind: int) -> Iterator["Record"]:
        for each in records(self.body):
            if each.kind == kind:
                yield each
            elif each.is_container:
                yield from each.descendants(kind)

    def first(self, kind: int) -> "Record":
        """An empty one if there is none."""
        return next(self.descendants(kind), Record(0, 0, False, memoryview(b"")))


def records(content: bytes | memoryview, start: int = 0) -> Iterator[Record]:
    view = memoryview(content)
    while start + 8 <= len(view):
        options, kind, size = struct.unpack_from("<HHI", view, start)
        yield Record(kind, options >> 4, options & 15 == 15, view[start + 8 : start + 8 + size])
        start += 8 + size


def number(content: bytes | bytearray | memoryview, start: int = 0, size: int = 4, signed: bool = False) -> int:
    return int.from_bytes(content[start : start + size], "little", signed=signed)


def wide_text(content: bytes | bytearray | memoryview) -> str:
    return bytes(content).decode("utf-16-le", "replace").rstrip("\0")


def properties(shape: Record) -> dict[int, int | bytes]:
    found: dict[int, int | bytes] = {}
    for options in shape.children(*_OPTIONS):
        extra = options.instance * 6
        for start in range(0, min(extra, len(options.body)), 6):
            key, setting = number(options.body, start, 2), number(options.body, start + 2)
            found[key & 0x3FFF] = bytes(options.body[extra : extra + setting]) if key & 0x8000 else setting
            extra += setting if key & 0x8000 else 0
    return found


def picture(stored: Record, elsewhere: bytes) -> Part:
    """It lies within its entry, or in another stream."""
    inner = stored.body[36 + number(stored.body, 33, 1) :]
    blip = next(records(inner) if inner else records(elsewhere, number(stored.body, 28)), None)
    if blip is None or blip.kind not in _BITMAPS:
        return PICTURE
    return Picture(bytes(blip.body[33 if blip.instance & 1 else 17 :]))
