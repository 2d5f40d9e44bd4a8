"""What a reader makes of a file, whatever its format."""

from typing import Literal, NamedTuple


class Spot(NamedTuple):
    """A `Place` that is cheap to make for each of a million rows."""

    page: int | None = None
    slide: int | None = None
    sheet: str | None = None


class Block(NamedTuple):
    text: str
    kind: Literal["prose", "heading", "row"] = "prose"
    spot: Spot = Spot()
    keywords: str = ""  # Searched along with the text, and not shown.
