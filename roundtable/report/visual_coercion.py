"""Makes visuals of the model's JSON. One with a bad value is dropped whole: a chart short of a bar would mislead."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import TypeVar

from pydantic import ValidationError

from roundtable.report.loose import Fields, items_of, list_of, pick, text_of
from roundtable.report.visuals import MOST_MILESTONES, MOST_VISUALS, Chart, Comparison, Milestone

T = TypeVar("T")

_GROUPING = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")


def comparisons_of(value: object) -> tuple[Comparison, ...]:
    return tuple(islice(_valid(_comparison, value), MOST_VISUALS))


def charts_of(value: object) -> tuple[Chart, ...]:
    return tuple(islice(_valid(_chart, value), MOST_VISUALS))


def timeline_of(value: object) -> tuple[Milestone, ...]:
    milestones = tuple(_valid(_milestone, value))
    is_whole = len(milestones) == len(list_of(value))
    return milestones if is_whole and 2 <= len(milestones) <= MOST_MILESTONES else ()


def _valid(read: Callable[[Fields], T], value: object) -> Iterator[T]:
    for fields in items_of(value, "title"):
        with suppress(ValidationError):
            yield read(fields)


def _comparison(fields: Fields) -> Comparison:
    columns = [text_of(column) for column in list_of(pick(fields, "columns", "headers"))]
    rows = [_row(row) for row in list_of(fields.get("rows"))]
    if rows and all(len(cells) == len(columns) - 1 for _, cells in rows):
        columns = columns[1:]  # The first heads the labels.
    labelled = [{"label": label, "cells": cells} for label, cells in rows]
    return Comparison.model_validate({"title": text_of(fields.get("title")), "columns": columns, "rows": labelled})


def _row(row: object) -> tuple[str, list[str]]:
    if isinstance(row, dict):
        (fields,) = items_of(row, "label")
        row = [pick(fields, "label", "name", "criterion"), *list_of(pick(fields, "cells", "values"))]
    label, *cells = list_of(row) or [""]
    # "None" is an answer in a cell, though it is none in a list of risks.
    return text_of(label), [text_of(cell) or _short_answer(cell) for cell in cells]


def _short_answer(cell: object) -> str:
    if isinstance(cell, bool):
        return "✓" if cell else "✗"
    return cell.strip() if isinstance(cell, str) and cell.isprintable() else ""


def _chart(fields: Fields) -> Chart:
    given = list_of(pick(fields, "points", "data"))
    points = [_point(items_of(point, "label")[0]) if isinstance(point, dict) else None for point in given]
    unit = fields.get("unit")
    return Chart.model_validate(
        {
            "kind": "line" if text_of(pick(fields, "kind", "type")).lower() == "line" else "bar",
            "title": text_of(fields.get("title")),
            "unit": "".join(filter(str.isprintable, unit)).strip() if isinstance(unit, str) else "",
            "points": points,
        }
    )


def _point(fields: Fields) -> Fields:
    value = fields.get("value")
    number = _GROUPING.sub("", value) if isinstance(value, str) else None if isinstance(value, bool) else value
    return {"label": text_of(pick(fields, "label", "name")), "value": number}


def _milestone(fields: Fields) -> Milestone:
    return Milestone(
        when=text_of(pick(fields, "when", "date", "time", "timing")),
        what=text_of(pick(fields, "what", "milestone", "event", "label", "title")),
    )
