"""A slide of any format, in the order in which a person reads it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from roundtable.documents.readers.richtext.line import Line
from roundtable.documents.readers.richtext.parts import Part, at, flattened, labelled
from roundtable.documents.structure import Heading, Paragraph, Spot, Unread

_DEEPEST_CUT = 12


class Shape(NamedTuple):
    parts: list[Part]
    left: float = 0
    top: float = 0
    width: float = 0
    height: float = 0
    is_title: bool = False


def slide(
    number: int, shapes: Sequence[Shape], notes: Iterable[Part], comments: Iterable[tuple[str, str]]
) -> Iterator[Part]:
    """Each comment comes after its author."""
    title, parts = flattened(part for shape in shapes if shape.is_title for part in shape.parts)
    parts += in_order([shape for shape in shapes if not shape.is_title])
    spoken, rest = flattened(notes)
    if spoken:
        parts.append(Paragraph(labelled("Speaker's notes", "演讲者备注", spoken)))
    line = Line()
    for author, text in comments:
        line.add_comment(author, [Paragraph(text)])
    return at(Spot(slide=number), [*([Heading(title)] if title else []), *parts, *rest, *line.parts()])


def hidden_slides(numbers: Sequence[int]) -> Iterator[Unread]:
    if listed := ", ".join(map(str, numbers)):
        yield Unread(f"Hidden slides were left out: {listed}.", f"隐藏的幻灯片未读取：第 {listed} 张。")


def in_order(shapes: Sequence[Shape]) -> list[Part]:
    return [part for shape in _cut([shape for shape in shapes if shape.parts], 0) for part in shape.parts]


def _cut(shapes: list[Shape], depth: int) -> list[Shape]:
    """The XY-cut: into rows or into columns, whichever have the wider gap between them, and each of those again."""
    ways = [_gaps(shapes, is_across) for is_across in (False, True)]
    widest, ordered, gaps = max(((max(gaps, default=0), ordered, gaps) for ordered, gaps in ways), key=lambda w: w[0])
    if widest <= 0 or depth == _DEEPEST_CUT:
        return sorted(shapes, key=lambda shape: (shape.top, shape.left))
    groups: list[list[Shape]] = [[]]
    for shape, gap in zip(ordered, gaps, strict=True):
        if gap >= widest * 0.8:
            groups.append([])
        groups[-1].append(shape)
    return [shape for group in groups for shape in _cut(group, depth + 1)]


def _gaps(shapes: list[Shape], is_across: bool) -> tuple[list[Shape], list[float]]:
    """The space before each. Frames are larger than their text and often overlap a little, so they count smaller."""
    ordered = sorted(shapes, key=lambda shape: shape.left if is_across else shape.top)
    gaps: list[float] = []
    end = None
    for shape in ordered:
        start, size = (shape.left, shape.width) if is_across else (shape.top, shape.height)
        inset = min(shape.width, shape.height) / 20
        gaps.append(0 if end is None else start + inset - end)
        end = start + size - inset if end is None else max(end, start + size - inset)
    return ordered, gaps
