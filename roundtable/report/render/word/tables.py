"""Tables with a heading row that repeats on every page, and columns as wide as their text asks."""

from collections.abc import Callable, Sequence

from roundtable.report.render.drawing.canvas import width_of
from roundtable.report.render.word.markup import Element, element

_TEXT_WIDTH = 9638  # Twentieths of a point.
_NARROWEST, _WIDEST = 50, 420  # In the units of `width_of`.
_LONGEST_UNSPLIT_ROW = 600  # Characters.
_FILLS = {"chosen": "EDF5F2", "low": "EDF5F2", "medium": "FCF3DC", "high": "FBEEEC"}

Fill = Callable[[Element, Element, str], None]  # Writes a cell of the page into ours, in a style.


def table_of(rows: Sequence[Sequence[Element]], fill: Fill) -> Element:
    """The first row is the heading."""
    widths = _widths(rows)
    settings = element(
        "tblPr",
        element("tblStyle", val="ReportTable"),
        element("tblW", w=_TEXT_WIDTH, type="dxa"),
        element("tblLayout", type="fixed"),
    )
    table = element("tbl", settings, element("tblGrid", *(element("gridCol", w=width) for width in widths)))
    for index, cells in enumerate(rows):
        is_short = sum(len(cell.text_content()) for cell in cells) < _LONGEST_UNSPLIT_ROW
        rules = element("trPr", element("cantSplit") if is_short else None, None if index else element("tblHeader"))
        style = "TableText" if index else "TableHeading"
        made = (_cell(cell, width, style, fill) for cell, width in zip(cells, widths, strict=False))
        table.append(element("tr", rules, *made))
    return table


def _cell(source: Element, width: int, style: str, fill: Fill) -> Element:
    looks = (*source.classes, *source.getparent().classes)
    colour = next((_FILLS[look] for look in looks if look in _FILLS), None)
    shading = element("shd", val="clear", color="auto", fill=colour) if colour else None
    cell = element("tc", element("tcPr", element("tcW", w=width, type="dxa"), shading))
    fill(source, cell, style)
    if not cell[-1].tag.endswith("}p"):  # Word refuses a cell that ends otherwise.
        cell.append(element("p", element("pPr", element("pStyle", val=style))))
    return cell


def _widths(rows: Sequence[Sequence[Element]]) -> list[int]:
    longest = (
        max(width_of(" ".join(cell.text_content().split())[:100]) for cell in column)
        for column in zip(*rows, strict=False)
    )
    weights = [min(_WIDEST, max(_NARROWEST, length)) ** 0.45 for length in longest]
    return [int(_TEXT_WIDTH * weight / sum(weights)) for weight in weights]
