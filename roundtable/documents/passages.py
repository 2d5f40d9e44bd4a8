"""Cuts a file's blocks into passages. Sizes are in UTF-8 bytes, by which Chinese and English say about as much."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from math import ceil

from roundtable.documents.document import Block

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
_UNPRINTABLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\ufeff\ud800-\udfff]")


def cut(blocks: Iterable[Block]) -> Iterator[Block]:
    """No passage crosses a page, slide, sheet or heading, and each begins with the heading that it stands under."""
    for _, together in groupby(_cleaned(blocks), lambda block: block.spot):
        yield from _under_headings(_gathered(together))


def _cleaned(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        if text := _UNPRINTABLE.sub("", block.text).strip():
            is_mere_style = block.kind == "heading" and len(text) > _HEADING_CHARS
            yield block._replace(text=text, kind="prose" if is_mere_style else block.kind)


def _gathered(blocks: Iterable[Block]) -> Iterator[Block]:
    held: Block | None = None
    for block in blocks:
        if held and _belong_together(held, block):
            held = held._replace(text=f"{held.text}\n{block.text}")
            continue
        if held:
            yield held
        held = block
    if held:
        yield held


def _belong_together(first: Block, second: Block) -> bool:
    if first.kind != second.kind or first.kind == "row":
        return False
    if first.kind == "heading":
        return len(first.text) + len(second.text) <= _HEADING_CHARS
    return _size(first.text) + _size(second.text) <= _GATHERED_BYTES


def _under_headings(blocks: Iterable[Block]) -> Iterator[Block]:
    heading, unused = "", None
    for block in blocks:
        if block.kind != "heading":
            yield from (block._replace(text=heading + piece) for piece in _pieces(block.text))
        elif unused:
            yield unused
        heading, unused = (f"{block.text}\n", block) if block.kind == "heading" else (heading, None)
    if unused:
        yield unused


def _pieces(text: str) -> Iterator[str]:
    """Of even size. Each repeats the sentence before it, which its first words may refer to."""
    if _size(text) <= _WHOLE_BYTES:
        yield text
        return
    share = _size(text) / ceil(_size(text) / (_WHOLE_BYTES * 0.75))
    piece, size = [""], 0
    for match in _SENTENCE.finditer(text):
        if size >= share:
            yield "".join(piece).strip()
            piece, size = [piece[-1] if _size(piece[-1]) < share / 3 else ""], 0
        piece.append(match[0])
        size += _size(match[0])
    yield "".join(piece).strip()


def _size(text: str) -> int:
    return len(text.encode())
