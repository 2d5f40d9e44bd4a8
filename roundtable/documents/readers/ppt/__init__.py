"""The binary format of PowerPoint 97 to 2003 (.ppt), which WPS writes too (.dps). Names are those of [MS-PPT]."""

import struct
from collections import defaultdict
from collections.abc import Iterator
from io import BytesIO

from olefile import OleFileIO

from roundtable.documents.formats import refusal
from roundtable.documents.readers.ppt.text import NUMBERS, TEXT_HEADER, is_title, text_parts
from roundtable.documents.readers.richtext import officeart
from roundtable.documents.readers.richtext.officeart import GROUP, SHAPE, Record, number, records, wide_text
from roundtable.documents.readers.richtext.parts import HIDDEN, OBJECT, Part, finished, margins
from roundtable.documents.readers.richtext.slide import Shape, hidden_slides, in_order, slide
from roundtable.documents.readers.richtext.tables import Box, ranks, table
from roundtable.documents.structure import Element, Paragraph, Unread

_SLIDE_ATOM, _SLIDE_PERSIST, _SHOW_INFO, _OBJECT, _PLACEHOLDER, _OUTLINE_TEXT = 1007, 1011, 1017, 3009, 3011, 3998
_NUMBERS_HEADER, _OUTLINE_NUMBERS, _FONT, _STRING, _FOOTERS, _SLIDE_LIST = 4015, 4014, 4023, 4026, 4057, 4080
_TAG_DATA, _COMMENT, _TEXT_BOX, _CHILD_ANCHOR, _ANCHOR = 5003, 12000, 0xF00D, 0xF00F, 0xF010
_WORD_ART, _IS_TABLE, _GROUP_FLAGS = 0xC0, 0x39F, 0x3BF
_FOOTER, _PAGE_FURNITURE = 9, (7, 8, 10)  # Placeholders: the date, the slide's number and the header.
_ENCRYPTED = 0xF3D1C4DF
_NO_STRIKES = Unread(
    "The old PowerPoint format does not say which text is struck out. If some is, save the file as .pptx.",
    "旧版 PowerPoint 格式不记录删除线。如果文件里有划掉的文字，请另存为 .pptx。",
)


def elements(content: bytes) -> Iterator[Element]:
    return finished(_Deck(OleFileIO(BytesIO(content))).parts())


class _Deck:
    def __init__(self, streams: "OleFileIO[str]") -> None:
        user, self._stream = (streams.openstream(name).read() for name in ("Current User", "PowerPoint Document"))
        if number(user, 12) == _ENCRYPTED:
            raise refusal("locked_file")
        self._offsets = _directory(self._stream, number(user, 16))
        self._document = self._object(number(self._stream, number(user, 16) + 24))
        stored = streams.openstream("Pictures").read() if streams.exists("Pictures") else b""
        entries = enumerate(self._document.descendants(officeart.STORED_PICTURE), 1)
        self._pictures = {key: officeart.picture(entry, stored) for key, entry in entries}
        self._fonts = {
            each.instance: wide_text(each.body[:64]).partition("\0")[0] for each in self._document.descendants(_FONT)
        }
        self._footers = _footers(self._document)

    def parts(self) -> Iterator[Part]:
        parts: list[Part] = []
        hidden: list[int] = []
        notes = self._listed(2)
        for count, (page, outline) in enumerate(self._listed(0).values(), 1):
            if number(page.first(_SHOW_INFO).body, 10, 2) & 4:
                hidden.append(count)
                continue
            spoken: list[Part] = []
            if found := notes.get(number(page.first(_SLIDE_ATOM).body, 16)):
                spoken = in_order(list(self._shapes(found[0].first(GROUP), found[1])))
            strings = (_strings(each) for tags in page.descendants(_TAG_DATA) for each in tags.children(_COMMENT))
            comments = [(each.get(0, ""), each.get(1, "")) for each in strings]
            parts += slide(count, list(self._shapes(page.first(GROUP), outline)), spoken, comments)
            self._footers += _footers(page)
        yield from (*margins([], self._footers), *parts, *hidden_slides(hidden), _NO_STRIKES)

    def _object(self, key: int) -> Record:
        return next(records(self._stream, self._offsets.pop(key)))

    def _listed(self, instance: int) -> dict[int, tuple[Record, list[list[Record]]]]:
        """Slides or notes by their id, each with the texts of its placeholders, which are kept apart from it."""
        numbers = defaultdict[tuple[int, int], list[Record]](list)
        for tags in self._document.descendants(_TAG_DATA):
            entries = tags.first(_OUTLINE_NUMBERS).children(_NUMBERS_HEADER, NUMBERS)
            for header, atom in zip(entries[::2], entries[1::2], strict=False):
                numbers[number(header.body), header.instance].append(atom)
        pages: dict[int, tuple[Record, list[list[Record]]]] = {}
        texts: list[list[Record]] = []
        key = 0
        lists = (each for each in self._document.children(_SLIDE_LIST) if each.instance == instance)
        for record in (record for each in lists for record in each.children()):
            if record.kind == _SLIDE_PERSIST:
                key, texts = number(record.body, 12), []
                pages[key] = self._object(number(record.body)), texts
            elif record.kind == TEXT_HEADER:
                texts.append([record, *numbers[key, len(texts)]])
            elif texts:
                texts[-1].append(record)
        return pages

    def _shapes(self, group: Record, outline: list[list[Record]]) -> Iterator[Shape]:
        for each in group.children(GROUP, SHAPE)[1:]:  # The first is the group itself.
            own = each if each.kind == SHAPE else each.first(SHAPE)
            settings, frame = officeart.properties(own), _frame(own)
            if isinstance(flags := settings.get(_GROUP_FLAGS), int) and flags & 0x20002 == 0x20002:
                yield Shape([HIDDEN])
            elif each.kind == GROUP:
                inner = list(self._shapes(each, outline))
                yield Shape(list(_table(inner)) if settings.get(_IS_TABLE) else in_order(inner), *frame)
            else:
                text = _text_records(each, outline)
                parts = [*text_parts(text, self._fonts), *self._drawn(each, settings)]
                placeholder = number(each.first(_PLACEHOLDER).body, 4, 1)
                if placeholder == _FOOTER:
                    self._footers += parts
                elif placeholder not in _PAGE_FURNITURE:
                    yield Shape(parts, *frame, is_title(text))

    def _drawn(self, shape: Record, settings: dict[int, int | bytes]) -> Iterator[Part]:
        if shape.first(_OBJECT).kind:
            yield OBJECT
        elif isinstance(key := settings.get(officeart.PICTURE_NUMBER), int) and key in self._pictures:
            yield self._pictures[key]
        if isinstance(text := settings.get(_WORD_ART), bytes):
            yield Paragraph(wide_text(text))


def _directory(stream: bytes, edit: int) -> dict[int, int]:
    """Where each object lies. Each save may add to the file, and the latest holds."""
    offsets: dict[int, int] = {}
    while edit:
        entries, at = next(records(stream, number(stream, edit + 20))).body, 0
        while at < len(entries):
            count, first = divmod(number(entries, at), 1 << 20)
            for index in range(count):
                offsets.setdefault(first + index, number(entries, at + 4 + 4 * index))
            at += 4 + 4 * count
        edit = earlier if (earlier := number(stream, edit + 16)) < edit else 0
    return offsets


def _text_records(shape: Record, outline: list[list[Record]]) -> list[Record]:
    box = shape.first(_TEXT_BOX)
    if reference := box.children(_OUTLINE_TEXT):
        return next(iter(outline[number(reference[0].body) :]), [])
    return box.children() + [each for tags in shape.descendants(_TAG_DATA) for each in tags.children(NUMBERS)]


def _frame(shape: Record) -> tuple[int, int, int, int]:
    for anchor in shape.children(_CHILD_ANCHOR, _ANCHOR):
        left, top, right, bottom = struct.unpack_from("<4h" if len(anchor.body) == 8 else "<4i", anchor.body)
        if anchor.kind == _ANCHOR:
            left, top = top, left
        return left, top, right - left, bottom - top
    return 0, 0, 0, 0


def _table(shapes: list[Shape]) -> Iterator[Part]:
    """It is a group of rectangles, and of lines for its rules."""
    cells = sorted((each for each in shapes if each.width > 2 and each.height > 2), key=lambda each: each.left)
    columns = ranks((int(edge) for each in cells for edge in (each.left, each.left + each.width)), 2)
    lines = ranks((int(edge) for each in cells for edge in (each.top, each.top + each.height)), 2)
    rows: list[list[Box]] = [[] for _ in range(max(lines.values(), default=0))]
    for cell in cells:
        top, bottom = lines[int(cell.top)], lines[int(cell.top + cell.height)]
        rows[top].append(Box(cell.parts, bottom - top, columns[int(cell.left + cell.width)] - columns[int(cell.left)]))
    return table(rows)


def _footers(holder: Record) -> list[Part]:
    return [Paragraph(_strings(each).get(2, "")) for each in holder.children(_FOOTERS) if each.instance != 4]


def _strings(holder: Record) -> dict[int, str]:
    return {each.instance: wide_text(each.body) for each in holder.children(_STRING)}
