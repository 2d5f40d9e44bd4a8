"""What these readers pass among themselves, and how it becomes a document's elements."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from io import BytesIO
from typing import NamedTuple

from roundtable.documents.formats import format_of
from roundtable.documents.readers import elements_of
from roundtable.documents.structure import NOWHERE, Element, Grid, Heading, Item, Paragraph, Progress, Spot, Unread
from roundtable.errors import InvalidInput

MOST_PICTURES = 30
_LEAST_SIDE, _LEAST_AREA = 32, 40_000  # In pixels. What is smaller is an icon or a logo.
_CHINESE = re.compile("[\u4e00-\u9fff]")
_PAGE_WORDS = r"(?:page|of|p\.|[第共页頁/|,，·.\s()（）—–-])*+"
_PAGE_NUMBER = re.compile(rf"{_PAGE_WORDS}(?:\d{{1,3}}+(?!\d){_PAGE_WORDS}){{0,2}}", re.IGNORECASE)

HIDDEN = Unread("Hidden text was left out.", "隐藏的文字未读取。")
DELETED = Unread(
    "Tracked deletions were left out, as if the changes were accepted.", "修订中删除的文字未读取，视为已接受修订。"
)
OBJECT = Unread(
    "An embedded object, such as an equation, a chart or a sheet, was not read.",
    "嵌入的对象（如公式、图表或工作表）未读取。",
)
CHART = Unread("A chart was not read: the file holds no figures for it.", "有图表未读取：文件里没有它的数据。")
PICTURE = Unread("A picture could not be read. Any text in it is missing.", "有图片无法读取，其中的文字没有收录。")
_MORE_PICTURES = Unread(
    f"Only the first {MOST_PICTURES} pictures were read for text.", f"只识别了前 {MOST_PICTURES} 张图片里的文字。"
)


class Picture(NamedTuple):
    content: bytes
    spot: Spot = NOWHERE


Part = Element | Picture


def finished(parts: Iterable[Part]) -> Iterator[Element]:
    """Reads the pictures. Each of them, and each warning, counts once however often it comes."""
    held, warned = list(parts), set[Unread]()
    pictures = dict.fromkeys(part.content for part in held if isinstance(part, Picture))
    large = [content for content in pictures if not is_small(content)]
    waiting, total = set(large[:MOST_PICTURES]), min(len(large), MOST_PICTURES)
    for part in held:
        found: Iterable[Element] = ()
        if not isinstance(part, Picture):
            found = [part]
        elif part.content in waiting:
            waiting.remove(part.content)
            found = [*_in_picture(part), Progress(total - len(waiting), total)]
        for element in found:
            if isinstance(element, Unread):
                if element in warned:
                    continue
                warned.add(element)
            yield element
    if len(large) > total:
        yield _MORE_PICTURES


def is_small(picture: bytes) -> bool:
    from PIL import Image

    try:
        width, height = Image.open(BytesIO(picture)).size
    except (OSError, ValueError, Image.DecompressionBombError):
        return False
    return min(width, height) < _LEAST_SIDE or width * height < _LEAST_AREA


def _in_picture(picture: Picture) -> list[Element]:
    try:
        if format_of("picture.png", picture.content) != "image":
            return [PICTURE]
        found = list(elements_of("picture.png", picture.content))
    except InvalidInput as refusal:
        return [] if refusal.code == "empty_file" else [PICTURE]
    except (OSError, ValueError):
        return [PICTURE]
    read: list[Element] = []
    for element in found:
        if isinstance(element, Heading):  # It would end the section that the picture is in.
            read.append(Paragraph(element.text, picture.spot))
        elif isinstance(element, Grid):
            read.append(replace(element, spot=picture.spot, row_spots=()))
        elif isinstance(element, Paragraph | Item):
            read.append(replace(element, spot=picture.spot))
        elif not isinstance(element, Progress):
            read.append(element)
    return read


def at(spot: Spot, parts: Iterable[Part]) -> Iterator[Part]:
    for part in parts:
        if isinstance(part, Picture):
            yield Picture(part.content, spot)
        else:
            yield replace(part, spot=spot) if isinstance(part, Heading | Paragraph | Item | Grid) else part


def flattened(parts: Iterable[Part], keep_grids: bool = False) -> tuple[str, list[Part]]:
    """Their text, for a place that holds nothing else, such as a cell or a note; and those that are not text."""
    lines: list[str] = []
    rest: list[Part] = []
    for part in parts:
        if isinstance(part, Heading | Paragraph):
            lines.append(part.text)
        elif isinstance(part, Item):
            lines.append(f"{part.marker} {part.text}")
        elif isinstance(part, Grid) and not keep_grids:
            rows = ([cell if isinstance(cell, str) else cell.text for cell in row] for row in part.rows)
            lines += (" | ".join(filter(None, row)) for row in rows)
        else:
            rest.append(part)
    return "\n".join(filter(None, lines)), rest


def labelled(en: str, zh: str, text: str) -> str:
    """In the language of the text."""
    return f"{zh}：{text}" if _CHINESE.search(text) else f"{en}: {text}"


def margins(headers: Iterable[Part], footers: Iterable[Part]) -> Iterator[Part]:
    """Each line once. They go before the body, where they stand under no heading."""
    for en, zh, parts in (("Header", "页眉", headers), ("Footer", "页脚", footers)):
        text, rest = flattened(parts)
        for line in dict.fromkeys(text.splitlines()):
            if pieces := [each for each in re.split(r"\t| \| ", line) if not _PAGE_NUMBER.fullmatch(each)]:
                yield Paragraph(labelled(en, zh, " ".join(" ".join(pieces).split())))
        yield from (part for part in rest if not isinstance(part, Picture))  # A letterhead's logo.
