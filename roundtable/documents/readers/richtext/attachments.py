"""Files within a file. However deep they nest, they share one allowance."""

from collections.abc import Iterator
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, replace

from roundtable.documents.formats import refusal, unpacked_size
from roundtable.documents.readers import elements_of
from roundtable.documents.readers.richtext.parts import labelled
from roundtable.documents.structure import NOWHERE, Element, Grid, Heading, Item, Paragraph, Table, Unread
from roundtable.errors import InvalidInput
from roundtable.limits import MAX_UNPACKED_BYTES

MOST_FILES = 50
DEEPEST = 3

_CAUSES = {
    "empty_file": ("it holds no text", "其中没有文字"),
    "locked_file": ("it is locked with a password", "它有密码保护"),
    "damaged_file": ("it is damaged", "文件已损坏"),
    "unpacks_too_large": ("there is too much in one file, so add it by itself", "一个文件里的内容太多，请单独上传"),
}
_OTHER_CAUSE = ("its format cannot be read", "不支持这种格式")


@dataclass
class _Allowance:
    files: int = MOST_FILES
    size: int = MAX_UNPACKED_BYTES


_AROUND = ContextVar[tuple[_Allowance, int] | None]("around", default=None)  # With how deep the file being read is.


class Attachments:
    """Of one file."""

    def __init__(self) -> None:
        self._allowance, self._depth = _AROUND.get() or (_Allowance(), 0)

    def under_heading(self, name: str, content: bytes) -> Iterator[Element]:
        title, last = labelled("Attachment", "附件", name), None
        for element in self.in_place(name, content):
            if isinstance(element, Heading | Paragraph | Item | Grid | Table):
                spot = next((row.spot for row in element.rows), NOWHERE) if isinstance(element, Table) else element.spot
                if last != (last := (spot.slide, spot.sheet)):  # A heading ends with its slide or sheet.
                    yield Heading(title, 1, spot)
            if isinstance(element, Unread) and name not in element.en:
                element = Unread(f"{name}: {element.en}", f"{name}：{element.zh}")
            yield replace(element, level=element.level + 1) if isinstance(element, Heading) else element

    def in_place(self, name: str, content: bytes) -> Iterator[Element]:
        try:
            yield from self._read(name, content)
        except MemoryError:
            raise
        except Exception as error:  # The parsers meet a damaged file with errors of every type.
            en, zh = _CAUSES.get(error.code if isinstance(error, InvalidInput) else "damaged_file", _OTHER_CAUSE)
            yield Unread(f"The attachment {name} was not read: {en}.", f"附件 {name} 未读取：{zh}。")

    def _read(self, name: str, content: bytes) -> Iterator[Element]:
        size = unpacked_size(content)
        if self._depth >= DEEPEST or not self._allowance.files or size > self._allowance.size:
            raise refusal("unpacks_too_large")
        self._allowance.files -= 1
        self._allowance.size -= size
        context, elements, is_empty = copy_context(), elements_of(name, content), True
        context.run(_AROUND.set, (self._allowance, self._depth + 1))
        while (element := context.run(lambda: next(elements, None))) is not None:
            is_empty = is_empty and not isinstance(element, Heading | Paragraph | Item | Grid | Table | Unread)
            # Rows may be read only as they are asked for, and an error in them is this attachment's.
            yield replace(element, rows=list(element.rows)) if isinstance(element, Grid) else element
        if is_empty:
            raise refusal("empty_file")
