"""PPTX: text, tables, the data of charts, and the speaker's notes."""

from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import zip_longest
from typing import Any

from pptx import Presentation
from pptx.shapes.group import GroupShape
from pptx.slide import Slide

from roundtable.documents.document import Block, Spot
from roundtable.documents.tables import table_blocks


def blocks(content: bytes) -> Iterator[Block]:
    for number, slide in enumerate(Presentation(BytesIO(content)).slides, 1):
        for block in _on_slide(slide):
            yield block._replace(text=block.text.replace("\v", "\n"), spot=Spot(slide=number))


def _on_slide(slide: Slide) -> Iterator[Block]:
    title = slide.shapes.title
    if title is not None and title.has_text_frame:
        yield Block(title.text_frame.text, "heading")
    yield from _in_shapes(shape for shape in slide.shapes if shape != title)
    if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) is not None:
        yield Block(notes.text)


def _in_shapes(shapes: Iterable[Any]) -> Iterator[Block]:
    for shape in shapes:
        if isinstance(shape, GroupShape):
            yield from _in_shapes(shape.shapes)
        elif shape.has_text_frame:
            yield Block(shape.text_frame.text)
        elif getattr(shape, "has_table", False):
            yield from table_blocks([cell.text for cell in row.cells] for row in shape.table.rows)
        elif getattr(shape, "has_chart", False):
            yield from _in_chart(shape.chart)


def _in_chart(chart: Any) -> Iterator[Block]:
    if chart.has_title and chart.chart_title.has_text_frame:
        yield Block(chart.chart_title.text_frame.text)
    try:
        series = [(plot.categories, each.name, each.values) for plot in chart.plots for each in plot.series]
    except (ValueError, NotImplementedError):  # python-pptx does not know every kind of chart.
        return
    for labels, name, values in series:
        points = (f"{label or ''} {value:.15g}" for label, value in zip_longest(labels, values) if value is not None)
        yield Block(f"{name}: {', '.join(points)}")
