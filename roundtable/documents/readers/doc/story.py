"""Walks the stories of a DOC: its body, and each header, footer, note, comment and text box."""

import re
from collections.abc import Iterator
from itertools import pairwise

from roundtable.documents.readers.doc.file import Fc, File, Sprms, xst
from roundtable.documents.readers.doc.styles import SYMBOL, Lists, Styles
from roundtable.documents.readers.richtext import officeart
from roundtable.documents.readers.richtext.fields import Fields
from roundtable.documents.readers.richtext.line import Line, Look, NoteKind
from roundtable.documents.readers.richtext.nesting import Edges, Nesting
from roundtable.documents.readers.richtext.numbering import numeral
from roundtable.documents.readers.richtext.officeart import Record, number, records, wide_text
from roundtable.documents.readers.richtext.parts import OBJECT, PICTURE, Part, margins
from roundtable.documents.readers.richtext.symbols import box
from roundtable.documents.structure import Paragraph

_IN_TABLE, _TABLE_DEPTH, _ENDS_ROW, _ENDS_INNER_CELL, _ENDS_INNER_ROW = 0x2416, 0x6649, 0x2417, 0x244B, 0x244C
_CELLS, _IS_HEADER = 0xD608, 0x3404
_LOCATION, _IS_FORM_DATA, _IS_OBJECT = 0x6A03, 0x0806, 0x080A
_SHAPE_ID, _BOX_NUMBER, _WORD_ART, _OBJECT_ID = 0xF00A, 0x80, 0xC0, 0x10B
_PARAGRAPH = re.compile(r"[^\r\x07\x0c]*[\r\x07\x0c]|[^\r\x07\x0c]+")
_TOKEN = re.compile(r"[\x01\x02\x05\x08\x13-\x15]|[^\x01\x02\x05\x08\x13-\x15]+")
_SIGNS = {0x0B: "\n", 0x0E: "\n", 0x1E: "-", **dict.fromkeys((0, 3, 4, 7, 0x0C, 0x0D, 0x1F), "")}
_NOTES: tuple[tuple[NoteKind, Fc, Fc, str], ...] = (
    ("footnote", Fc.FOOTNOTE_MARKS, Fc.FOOTNOTES, "decimal"),
    ("endnote", Fc.ENDNOTE_MARKS, Fc.ENDNOTES, "lowerRoman"),
)
_UNSET = 25  # As a form field's result: its default holds.


class Document:
    """Notes and shapes are taken out as they are read, so that none can lead back to itself."""

    def __init__(self, file: File) -> None:
        self.file, self.styles = file, Styles(file)
        self.lists = Lists(file, self.styles)
        self._notes: dict[int, tuple[NoteKind, str, tuple[int, int]]] = {}
        for kind, marks, texts, style in _NOTES:
            count = 0
            for (at, _, counts), span in zip(file.plc(marks, 2), self._spans(texts, kind), strict=False):
                count += any(counts)
                self._notes[at] = kind, numeral(count, style) if any(counts) else "", span
        authors = dict(enumerate(_texts(file.structure(Fc.AUTHORS), 0)))
        comments = zip(file.plc(Fc.COMMENT_MARKS, 30), self._spans(Fc.COMMENTS, "comment"), strict=False)
        self._comments = {at: (authors.get(number(item, 20, 2), ""), span) for (at, _, item), span in comments}
        self._anchors = {at: number(item) for at, _, item in file.plc(Fc.ANCHORS, 26)}
        self._anchors |= {file.starts["header"] + at: number(item) for at, _, item in file.plc(Fc.HEADER_ANCHORS, 26)}
        self._boxes = {
            in_header: dict(enumerate(self._spans(which, story, 22), 1))
            for in_header, which, story in ((False, Fc.BOXES, "box"), (True, Fc.HEADER_BOXES, "header box"))
        }
        self._pictures: dict[int, Record] = {}
        self._shapes = dict(self._drawings())

    def parts(self) -> Iterator[Part]:
        spans = self._spans(Fc.HEADERS, "header")[6:]  # Six separators of notes; then six for each section.
        headers, footers = (
            [part for at, span in enumerate(spans) if at % 6 in places for part in _Story(self).parts(*span)]
            for places in ((0, 1, 4), (2, 3, 5))
        )
        yield from margins(headers, footers)
        yield from _Story(self).parts(0, self.file.starts["footnote"])

    def add_anchored(self, line: Line, position: int) -> None:
        if note := self._notes.pop(position, None):
            line.add_note(note[0], note[1], _Story(self).parts(*note[2]))
        if comment := self._comments.pop(position, None):
            line.add_comment(comment[0], _Story(self).parts(*comment[1]))
        for shape in self._shapes.pop(self._anchors.get(position, -1), []):
            line.attached += self._in_shape(shape, position >= self.file.starts["header"])

    def _in_shape(self, shape: Record, in_header: bool) -> Iterator[Part]:
        settings = officeart.properties(shape)
        if isinstance(key := settings.get(_BOX_NUMBER), int) and (span := self._boxes[in_header].pop(key >> 16, None)):
            yield from _Story(self).parts(*span)
        if isinstance(text := settings.get(_WORD_ART), bytes):
            yield Paragraph(wide_text(text))
        if _OBJECT_ID in settings:
            yield OBJECT
        elif isinstance(key := settings.get(officeart.PICTURE_NUMBER), int) and key in self._pictures:
            yield officeart.picture(self._pictures.pop(key), self.file.main)

    def _drawings(self) -> Iterator[tuple[int, list[Record]]]:
        """The shapes of each group, or one alone, by its id."""
        stored, at = self.file.structure(Fc.DRAWINGS), 0
        while drawing := next(records(stored, at), None):
            at += len(drawing.body) + 9  # A byte before each says whether it is of the headers.
            self._pictures |= dict(enumerate(drawing.descendants(officeart.STORED_PICTURE), 1))
            for each in drawing.first(officeart.GROUP).children():
                yield number(each.first(_SHAPE_ID).body), list(each.descendants(officeart.SHAPE)) or [each]

    def _spans(self, which: Fc, story: str, item_bytes: int = 0) -> list[tuple[int, int]]:
        base = self.file.starts[story]
        return [(base + start, base + end) for start, end, _ in self.file.plc(which, item_bytes)[:-1]]


class _Story:
    def __init__(self, document: Document) -> None:
        self._document, self._file, self._fields = document, document.file, Fields()

    def parts(self, start: int, end: int) -> list[Part]:
        nesting, line, styles = Nesting(), Line(), self._document.styles
        for found in _PARAGRAPH.finditer(self._file.text, start, end):
            settings = self._file.paragraphs.at(found.end() - 1)
            depth = number(settings.get(_TABLE_DEPTH) or settings.get(_IN_TABLE, b""))
            mark = styles.look(settings, self._file.characters.at(found.end() - 1))
            if _is_set(settings, _ENDS_ROW) or _is_set(settings, _ENDS_INNER_ROW):
                nesting.end_row(depth, _edges(settings.get(_CELLS, b"")), _is_set(settings, _IS_HEADER), mark.deleted)
                continue
            for first, last, run in self._file.characters.within(*found.span()):
                self._run(line, first, last, run, styles.look(settings, run))
            ends_cell = found[0].endswith("\x07") or _is_set(settings, _ENDS_INNER_CELL)
            if not ends_cell and (mark.deleted or ((mark.hidden or found[0][-1] == "\x0c") and not line.has_text)):
                continue  # It runs on into the next, and has no number.
            marker, indent = self._document.lists.marker(settings)
            nesting.add(depth, line.parts(styles.level(settings), marker, indent, styles.is_contents(settings)))
            line = Line()
            if ends_cell:
                nesting.end_cell(depth)
        return [*nesting.parts(), *line.parts()]

    def _run(self, line: Line, start: int, end: int, run: Sprms, look: Look) -> None:
        for token in _TOKEN.finditer(self._file.text, start, end):
            sign = token[0]
            if sign == "\x13":
                self._fields.begin()
            elif sign == "\x14":
                self._fields.separate()
                line.attached += [OBJECT] if _is_set(run, _IS_OBJECT) else []
            elif sign == "\x15":
                self._fields.end(line, look)
            elif sign == "\x01" and _is_set(run, _IS_FORM_DATA):
                self._fields.choose(_form_choice(self._stored(run)))
            elif (
                sign == "\x01"
                and _LOCATION in run
                and not (look.deleted or look.hidden or OBJECT in line.attached[-1:])
            ):
                line.attached += _inline_pictures(self._stored(run))
            elif SYMBOL in run:
                line.add(self._fields.shown(wide_text(run[SYMBOL][2:]) * len(sign.translate(_SIGNS))), look)
            elif sign not in "\x01\x02\x05\x08":
                text = sign.translate(_SIGNS).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
                line.add(self._fields.shown(text), look)
            if sign == "\x05" or not (look.deleted or look.hidden):
                self._document.add_anchored(line, token.start())

    def _stored(self, run: Sprms) -> bytes:
        start, data = number(run.get(_LOCATION, b"")), self._file.data
        return data[start + number(data, start + 4, 2) : start + number(data, start)]


def _inline_pictures(stored: bytes) -> list[Part]:
    """A shape with none only keeps the place of a drawing. Before there were shapes, it was a metafile."""
    found = list(records(stored))
    if not found or found[0].kind != officeart.SHAPE:
        return [PICTURE]
    return [officeart.picture(each, b"") for each in found if each.kind == officeart.STORED_PICTURE]


def _is_set(settings: Sprms, key: int) -> bool:
    return settings.get(key) in (b"\x01", b"\x81")


def _edges(stored: bytes) -> list[Edges]:
    count = number(stored, 0, 1)
    edges = pairwise(number(stored, 1 + 2 * at, 2, signed=True) for at in range(count + 1))
    flags = (number(stored, 3 + 2 * count + 20 * at, 2) for at in range(count))
    return [Edges(*pair, each & 0x60 == 0x20, each & 3 == 2) for pair, each in zip(edges, flags, strict=True)]


def _form_choice(stored: bytes) -> str | None:
    """None for a text field, and for a link, which keeps other data in the same way."""
    kind, result = number(stored, 4, 2) & 3, number(stored, 4, 2) >> 2 & 31
    if not stored.startswith(b"\xff" * 4) or kind not in (1, 2):
        return None
    at = xst(stored, 10)[1] + 2
    result, at = number(stored, at, 2) if result == _UNSET else result, at + 2
    for _ in range(5):  # Its format, help texts and macros.
        at = xst(stored, at)[1] + 2
    return box(bool(result)) if kind == 1 else dict(enumerate(_texts(stored, at + 6))).get(result, "")


def _texts(stored: bytes, at: int) -> Iterator[str]:
    while at < len(stored):
        text, at = xst(stored, at)
        yield text
