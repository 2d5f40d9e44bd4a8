"""What xlrd passes over in the records of [MS-XLS]: text boxes, pictures, charts, and formulas with no result."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from struct import unpack_from

from olefile import OleFileIO
from xlrd.biffh import unpack_unicode

from roundtable.documents.readers.spreadsheet.sheet import Sheet

_FORMULA, _EOF, _CONTINUE, _OBJECT, _SHEET, _TEXT, _BOF = 0x06, 0x0A, 0x3C, 0x5D, 0x85, 0x1B6, 0x809
_CHART_SHEET = 2
_PICTURES = (0x05, 0x08)  # With charts.
_SHAPES = (0x02, 0x03, 0x06, 0x09, 0x1E)  # Not comments, which xlrd reads, nor controls.
_BLANK, _ZERO = b"\x03\0\0\0\0\0\xff\xff", bytes(8)

Record = tuple[int, bytes]


def completed(sheets: Sequence[Sheet], content: bytes) -> list[Sheet]:
    """With the sheets that are a chart."""
    file = OleFileIO(BytesIO(content))
    stream = file.openstream("Workbook" if file.exists("Workbook") else "Book").read()
    by_name = {sheet.name: sheet for sheet in sheets}
    results: list[tuple[Sheet, int, int, bytes]] = []
    for entry in (data for kind, data in _records(stream, 0) if kind == _SHEET):
        start, visibility, sheet_kind = unpack_from("<IBB", entry)
        name = unpack_unicode(entry, 6, lenlen=1)
        if sheet_kind == _CHART_SHEET:
            by_name[name] = Sheet(name, bool(visibility), has_pictures=True)
        elif sheet := by_name.get(name):
            results += ((sheet, *each) for each in _read(sheet, _records(stream, start)))
    # A program that cannot compute saves the same nothing for every formula. One zero alone may well be right.
    saved = {result for *_, result in results}
    if saved == {_BLANK} or (saved == {_ZERO} and len(results) > 1):
        for sheet, row, column, _ in results:
            sheet.put(row, column, "")
            sheet.uncomputed.append((row, column))
    return list(by_name.values())


def _read(sheet: Sheet, records: Iterator[Record]) -> Iterator[tuple[int, int, bytes]]:
    """Notes its drawings, and gives the row, the column and the saved result of each formula."""
    shape = 0
    for kind, data in records:
        if kind == _FORMULA:
            yield unpack_from("<HH2x8s", data)
        elif kind == _OBJECT:
            [shape] = unpack_from("<4xH", data)
            sheet.has_pictures |= shape in _PICTURES
        elif kind == _TEXT and shape in _SHAPES and (text := _text(unpack_from("<10xH", data)[0], records)):
            sheet.text_boxes.append(text)


def _text(length: int, records: Iterator[Record]) -> str:
    """Each of the records that follow says whether its characters take one byte or two."""
    units = b""
    while len(units) < 2 * length:
        kind, data = next(records, (_EOF, b""))
        if kind != _CONTINUE:
            break
        units += data[1:] if data[0] else data[1:].decode("latin-1").encode("utf-16-le")
    return units.decode("utf-16-le", "replace").strip()


def _records(stream: bytes, at: int) -> Iterator[Record]:
    """Of the part that begins there, without those of the charts within it."""
    depth = 0
    while at + 4 <= len(stream):
        kind, size = unpack_from("<HH", stream, at)
        at += 4 + size
        depth += (kind == _BOF) - (kind == _EOF)
        if depth < 1:
            return
        if depth == 1:
            yield kind, stream[at - size : at]
