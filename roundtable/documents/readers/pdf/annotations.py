"""What is put on a page after it is made: the values of a form's fields, comments, and marks."""

from collections.abc import Callable, Iterator, Sequence
from ctypes import POINTER, cast, create_string_buffer
from dataclasses import dataclass, field
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from roundtable.documents.pages.page import CHECKED, UNCHECKED, Box, Text, is_wide
from roundtable.documents.pages.paragraphs import Unwrapper
from roundtable.documents.pages.spans import line_of, rows_of, spans_of
from roundtable.documents.readers.pdf.frame import Frame

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_WORDLESS = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)  # A pop-up repeats its parent.
_DRAWN = (raw.FPDF_ANNOT_INK, raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_FILEATTACHMENT)
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_CHOSEN = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_PASSWORD = 1 << 13
_FIELD_SIZE = 10
_QUOTED_CHARS = 80


@dataclass(slots=True)
class Annotations:
    values: list[Text] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    has_unread: bool = False


def annotations_of(page: pdfium.PdfPage, frame: Frame, words: Sequence[Text]) -> Annotations:
    """Also marks the words that are struck out."""
    found = Annotations()
    for at in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, at)
        try:
            kind = raw.FPDFAnnot_GetSubtype(annotation)
            if annotation and kind not in _WORDLESS and not raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
                raw.FPDFAnnot_GetRect(annotation, rect := raw.FS_RECTF())
                box = frame.box(*_ordered(rect.left, rect.bottom, rect.right, rect.top))
                if kind == raw.FPDF_ANNOT_WIDGET:
                    _add_field(found, annotation, page.pdf.formenv, box, words)
                else:
                    _add_mark(found, annotation, kind, box, list(_quads(annotation, frame)), words)
        finally:
            raw.FPDFPage_CloseAnnot(annotation)
    return found


def _add_field(found: Annotations, widget: Any, form: Any, box: Box, words: Sequence[Text]) -> None:
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget) if form else -1
    if kind == -1:  # Tools that merge files keep the widgets and drop the form.
        state = _entry(widget, b"AS")
        value = (UNCHECKED if state == "Off" else CHECKED) if state else _entry(widget, b"V")
        name = _entry(widget, b"TU") or _entry(widget, b"T")
    else:
        value = _value(widget, form, kind)
        name = _string(raw.FPDFAnnot_GetFormFieldAlternateName, form, widget)
        name = name or _string(raw.FPDFAnnot_GetFormFieldName, form, widget).rpartition(".")[2]
    if value:
        found.values.append(_placed(value, name, box, words))


def _value(widget: Any, form: Any, kind: int) -> str:
    if kind in _TICKED:
        is_checked = raw.FPDFAnnot_IsChecked(form, widget) or _entry(widget, b"AS") not in ("", "Off")
        return CHECKED if is_checked else UNCHECKED
    if kind in _CHOSEN:  # The value may be a code for what shows.
        options = range(raw.FPDFAnnot_GetOptionCount(form, widget))
        chosen = [at for at in options if raw.FPDFAnnot_IsOptionSelected(form, widget, at)]
        if chosen:
            return ", ".join(_string(raw.FPDFAnnot_GetOptionLabel, form, widget, at) for at in chosen)
    elif kind != raw.FPDF_FORMFIELD_TEXTFIELD or raw.FPDFAnnot_GetFormFieldFlags(form, widget) & _PASSWORD:
        return ""
    return _string(raw.FPDFAnnot_GetFormFieldValue, form, widget)


def _placed(value: str, name: str, box: Box, words: Sequence[Text]) -> Text:
    """On the line of the nearest word beside it, since a field is often taller than its label."""
    beside = [word for word in words if box.top - 2 < word.y < box.bottom + 2]
    if label := min(beside, key=lambda word: abs(word.x - box.left) + word.y - box.top, default=None):
        return Text(box.left, label.top, box.right, label.bottom, value, label.size, field_name=name)
    top = box.top + min(box.height - _FIELD_SIZE, _FIELD_SIZE) / 2
    return Text(box.left, top, box.right, top + _FIELD_SIZE, value, _FIELD_SIZE, field_name=name)


def _add_mark(found: Annotations, mark: Any, kind: int, box: Box, quads: Sequence[Box], words: Sequence[Text]) -> None:
    marked = [word for word in words if any(quad.holds(word) for quad in quads or [box])]
    if kind == raw.FPDF_ANNOT_STRIKEOUT:
        for word in marked:
            word.is_struck = True
    text = _entry(mark, b"Contents")
    found.has_unread |= kind == raw.FPDF_ANNOT_FILEATTACHMENT or (kind in _DRAWN and not text)
    if not text:
        return
    if kind == raw.FPDF_ANNOT_FREETEXT and not marked and box.height < 30:  # Typed into a blank.
        found.values.append(_placed(text, "", box, words))
        return
    if not quads:
        marked = [word for word in words if box.top <= word.y <= min(box.bottom, box.top + 20)]
    quoted = Unwrapper(())("\n".join(line_of(row).text for row in rows_of(spans_of(marked)))).replace("~~", "")
    found.comments.append(_comment(text, _entry(mark, b"T"), quoted))


def _comment(text: str, author: str, quoted: str) -> str:
    quoted = quoted[:_QUOTED_CHARS] + "…" * (len(quoted) > _QUOTED_CHARS)
    if any(map(is_wide, text + quoted)):
        return f"批注{f'（{author}）' * bool(author)}{f'，关于“{quoted}”' * bool(quoted)}：{text}"
    return f"Comment{f' by {author}' * bool(author)}{f' on “{quoted}”' * bool(quoted)}: {text}"


def _quads(mark: Any, frame: Frame) -> Iterator[Box]:
    for at in range(raw.FPDFAnnot_CountAttachmentPoints(mark)):
        raw.FPDFAnnot_GetAttachmentPoints(mark, at, quad := raw.FS_QUADPOINTSF())
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        yield frame.box(min(xs), min(ys), max(xs), max(ys))


def _ordered(x: float, y: float, other_x: float, other_y: float) -> tuple[float, float, float, float]:
    return min(x, other_x), min(y, other_y), max(x, other_x), max(y, other_y)


def _entry(annotation: Any, key: bytes) -> str:
    return _string(raw.FPDFAnnot_GetStringValue, annotation, key)


def _string(getter: Callable[..., int], *arguments: object) -> str:
    """PDFium is asked twice: for the length, and then for the text."""
    buffer = create_string_buffer(getter(*arguments, None, 0))
    getter(*arguments, cast(buffer, POINTER(raw.FPDF_WCHAR)), len(buffer))
    return " ".join(buffer.raw[:-2].decode("utf-16-le", "replace").split())
