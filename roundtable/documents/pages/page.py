"""What lies on a page. Lengths are in points, from its top left corner as it is held to be read."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from roundtable.documents.structure import Cell

HAN = r"\u2e80-\u2fdf\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
WIDE = rf"{HAN}\u3000-\u303f\uff01-\uff60"  # What is written without spaces.
ASCENT = 0.8  # The share of a word's box that is above its baseline.
CHECKED, UNCHECKED = "☒", "☐"

is_wide = re.compile(f"[{WIDE}]").match
is_figure = re.compile(r"[-−+(（]?[$£€¥￥]? ?[-(]?\d[\d,./: -]*[%)）]?(?:万?元)?").fullmatch
ends_sentence = re.compile(r"[.!?:;。！？：；][\"”’)）」]*$").search


@dataclass(slots=True)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def edges(self) -> tuple[float, float, float, float]:
        return self.left, self.top, self.right, self.bottom

    def holds(self, other: "Box") -> bool:
        """Its centre."""
        return self.left <= other.x <= self.right and self.top <= other.y <= self.bottom

    def overlap_across(self, other: "Box") -> float:
        return min(self.right, other.right) - max(self.left, other.left)

    def overlap_down(self, other: "Box") -> float:
        return min(self.bottom, other.bottom) - max(self.top, other.top)


@dataclass(slots=True)
class Text(Box):
    """A word or a Chinese character; or a span, which is those that follow each other with no wide gap; or a line."""

    text: str
    size: float
    is_bold: bool = False
    is_spaced: bool = False  # A space was written before it.
    is_struck: bool = False
    field_name: str | None = None  # Only where it is, or holds, the value of a form's field.


@dataclass(slots=True)
class PrintedTable(Box):
    rows: list[list[Cell]]  # A cell's lines are not yet joined.
    columns: list[Box]


@dataclass(slots=True)
class Page:
    width: float
    height: float
    spans: list[Text] = field(default_factory=list)
    tables: list[PrintedTable] = field(default_factory=list)  # The ruled ones.
    rules: list[Box] = field(default_factory=list)  # The horizontal ones.
    insets: list["Inset"] = field(default_factory=list)
    asides: list[str] = field(default_factory=list)  # What has no place in the flow: comments, watermarks.
    is_scan: bool = False  # Its sizes and places are estimates.
    number: int | None = None


@dataclass(slots=True)
class Inset(Box):
    """A picture with text, which is laid out by itself."""

    page: Page


_Thing = TypeVar("_Thing")


class Shelves(Generic[_Thing]):
    """Keeps things by their height on the page, so that each is compared with few."""

    def __init__(self) -> None:
        self._shelves: dict[int, list[_Thing]] = {}

    def put(self, y: float, thing: _Thing) -> None:
        self._shelves.setdefault(int(y // 10), []).append(thing)

    def near(self, y: float) -> list[_Thing]:
        return [thing for step in (0, -1, 1) for thing in self._shelves.get(int(y // 10) + step, ())]


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*(box.edges for box in boxes), strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def usual_size(texts: Iterable[Text]) -> float:
    sizes: Counter[float] = Counter()
    for each in texts:
        sizes[each.size] += len(each.text)
    return max(sizes, key=lambda size: (sizes[size], size), default=11)
