"""An Office chart as the table of its figures, which are written as the chart writes them."""

import re
from collections.abc import Iterator
from decimal import Decimal

from roundtable.documents.readers.richtext.package import Node, integer, value
from roundtable.documents.readers.richtext.parts import CHART, Part, labelled
from roundtable.documents.readers.spreadsheet.number_formats import NumberFormat
from roundtable.documents.structure import Cell, Grid, Paragraph

_DECIMALS = re.compile(r"0(?:\.[0#]+)?(?![0#,.])")
_Series = tuple[str, dict[int, str], dict[int, Cell]]  # Its name, and each point's category and figure.


def chart(space: Node) -> Iterator[Part]:
    titles = (" ".join(_words(title).split()) for title in space.iter("title"))
    caption = " · ".join(dict.fromkeys(filter(None, titles)))
    groups: dict[tuple[tuple[int, str], ...], list[_Series]] = {}
    for each in (*_series(space), *_newer_series(space)):
        if each[2]:
            groups.setdefault(tuple(each[1].items()), []).append(each)
    for group in groups.values():
        categories = group[0][1]
        rows: list[list[str | Cell]] = [["", *(name for name, _, _ in group)]]
        for point in sorted({point for _, _, figures in group for point in figures}):
            rows.append([categories.get(point, str(point + 1)), *(figures.get(point, "") for _, _, figures in group)])
        yield Grid(rows, caption=labelled("Chart", "图表", caption) if caption else "", header_rows=1)
    if not groups:
        yield from (Paragraph(caption), CHART)


def _series(space: Node) -> Iterator[_Series]:
    for series in space.iterfind("chart/plotArea/*/ser"):
        plot, name = series.getparent(), _words(series.find("tx"))
        categories = _categories(series.xpath("cat | xVal"))
        for values in series.xpath("val | yVal"):
            labels = (_own_format(each.find("dLbls/numFmt")) for each in (series, plot))
            code = next(filter(None, labels), "") or _stored_format(values)
            figures = {
                integer(point.get("idx")): figure(point.findtext("v", ""), code, _axis_format(plot))
                for point in values.iter("pt")
            }
            yield name, categories, figures
            if "1" in (value(series, "dLbls/showPercent"), value(plot, "dLbls/showPercent")):
                yield f"{name} %", categories, _shares(figures)
        for sizes in series.findall("bubbleSize"):
            points = ((integer(each.get("idx")), each.findtext("v", "")) for each in sizes.iter("pt"))
            yield f"{name} ◯", categories, {at: figure(text, _stored_format(sizes)) for at, text in points}


def _newer_series(space: Node) -> Iterator[_Series]:
    """Waterfalls, funnels and treemaps keep their figures apart from their series."""
    names = {value(series, "dataId"): _words(series.find("tx")) for series in space.iter("series")}
    for data in space.iterfind("chartData/data"):
        categories: dict[int, str] = {}
        for point in data.iterfind("strDim/lvl/pt"):
            at = integer(point.get("idx"))
            categories[at] = f"{point.text or ''} {categories.get(at, '')}".strip()
        for level in data.iterfind("numDim/lvl"):
            figures = {integer(each.get("idx")): figure(each.text or "", level.get("formatCode", "")) for each in level}
            yield names.get(data.get("id"), ""), categories, figures


def _categories(found: list[Node]) -> dict[int, str]:
    if not found:
        return {}
    code = _stored_format(found[0])
    tiers = [
        {integer(point.get("idx")): point.findtext("v", "") for point in tier.iter("pt")}
        for tier in found[0].findall(".//lvl") or found
    ]
    is_text = not found[0].xpath("numRef | numLit")
    names = {at: text if is_text else figure(text, code).text for at, text in tiers[0].items()}
    for tier in tiers[1:]:  # An outer one names only the first point of each group.
        group = ""
        for at in sorted(names):
            group = tier.get(at, group)
            names[at] = f"{group} {names[at]}".strip()
    return names


def figure(text: str, code: str, axis_code: str = "") -> Cell:
    try:
        number = float(text)
    except ValueError:
        return Cell(text)
    if not code and axis_code:  # An axis gives the unit, but is marked in rounder numbers than the points have.
        digits = f"{Decimal(f'{number:.6g}') * (100 if '%' in axis_code else 1):f}".partition(".")[2].rstrip("0")
        code = _DECIMALS.sub(f"0.{'0' * len(digits)}".rstrip("."), axis_code)
    return NumberFormat(code or "General").cell(number)


def _shares(figures: dict[int, Cell]) -> dict[int, Cell]:
    numbers = {at: abs(cell.value) for at, cell in figures.items() if isinstance(cell.value, int | float)}
    total = sum(numbers.values())
    return {at: Cell(f"{number / total:.0%}", number / total) for at, number in numbers.items() if total}


def _axis_format(plot: Node) -> str:
    if value(plot, "grouping") == "percentStacked":  # Its axis shows shares, and its points do not.
        return ""
    axes = plot.findall("axId")
    found = plot.getparent().xpath("valAx[axId/@val = $key]/numFmt", key=axes[1].get("val", "")) if axes[1:] else []
    return _own_format(found[0]) if found else ""


def _own_format(node: Node | None) -> str:
    code = "" if node is None or node.get("sourceLinked") in ("1", "true") else str(node.get("formatCode", ""))
    return "" if code == "General" else code


def _stored_format(values: Node) -> str:
    code = str(values.findtext(".//formatCode", ""))
    return "" if code == "General" else code


def _words(node: Node | None) -> str:
    lines = [] if node is None else node.xpath(".//p | .//v")
    return " ".join("".join(line.itertext("t", "v")) for line in lines).strip()
