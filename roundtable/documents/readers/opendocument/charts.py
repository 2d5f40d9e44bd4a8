"""A chart that is embedded in an OpenDocument, as the table of its figures."""

from collections.abc import Iterator

from roundtable.documents.readers.richtext.charts import figure
from roundtable.documents.readers.richtext.package import Node, integer
from roundtable.documents.readers.richtext.parts import CHART, Part, labelled
from roundtable.documents.structure import Cell, Grid


def chart(content: Node) -> Iterator[Part]:
    rows = [row.findall("table-cell") for row in content.iter("table-row")]
    if len(rows) < 2:
        yield CHART
        return
    styles = {each.get("name"): each for each in content.iterfind("automatic-styles/*")}
    codes = {name: _code(styles.get(style.get("data-style-name"))) for name, style in styles.items()}
    axes = {axis.get("name"): codes.get(axis.get("style-name"), "") for axis in content.iter("axis")}
    if content.xpath("//chart-properties[@percentage = 'true']"):  # Its axis shows shares, and its points do not.
        axes = {}
    formats = {}
    for series in content.iter("series"):
        column = series.get("values-cell-range-address", "").partition(".")[2].lstrip("$")[:1] or "A"
        axis = axes.get(series.get("attached-axis", "primary-y"), "")
        formats[ord(column) - ord("A")] = codes.get(series.get("style-name"), ""), axis
    cells: list[list[str | Cell]] = [
        [_cell(cell, *formats.get(column, ("", ""))) for column, cell in enumerate(row)] for row in rows
    ]
    caption = " · ".join(" ".join(title.xpath("p//text()")) for title in content.iter("title"))
    yield Grid(cells, caption=labelled("Chart", "图表", caption) if caption else "", header_rows=1)


def _cell(cell: Node, code: str, axis_code: str) -> str | Cell:
    if (number := cell.get("value")) is None:
        return " ".join(cell.xpath("p//text() | list//p//text()"))
    return "" if number == "NaN" else figure(number, code, axis_code)


def _code(style: Node | None) -> str:
    """The number format that says the same as this style."""
    if style is None or style.find("number[@decimal-places]") is None:
        return ""
    code = ""
    for node in style:
        if node.tag == "number":
            decimals = "0" * min(integer(node.get("decimal-places")), 15)
            code += f"{'#,##' if node.get('grouping') == 'true' else ''}0.{decimals}".rstrip(".")
        elif node.text:
            code += "%" if "%" in node.text and style.tag == "percentage-style" else f'"{node.text}"'
    return code
