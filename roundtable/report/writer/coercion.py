"""Makes Content of JSON as models really write it.

An item that cannot be used is dropped. A visual with a bad value is dropped whole: a missing bar misleads.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import TypeVar

from pydantic import ValidationError

from roundtable.report.content import (
    MOST_MILESTONES,
    MOST_VISUALS,
    Chart,
    Comparison,
    Content,
    Gist,
    Level,
    Milestone,
    Option,
    PlanStep,
    Risk,
)

Fields = dict[str, object]

_NOTHING = re.compile(r"\W*+(?:n/a|none|null|无|暂无)?\W*", re.IGNORECASE)
_BULLET = re.compile(r"^\s*(?:[-*•]\s+|\d{1,2}[.)]\s+|\d{1,2}、)")
_MARK = re.compile(r"\[T?\d+\]")
_MARKS = {"sources": " [{}]", "citations": " [{}]", "turns": " [T{}]", "turn": " [T{}]"}

_LEVELS: dict[Level, re.Pattern[str]] = {
    "high": re.compile(r"(?:very )?high|critical|severe|[很较极偏]?[高大]|严重"),
    "medium": re.compile(r"med|moderate|mid|中|一般"),
    "low": re.compile(r"(?:very )?low|minor|[很较极偏]?[低小]"),
}
_YES = {"true", "yes", "1", "chosen", "recommended", "是", "推荐", "采纳"}
_GOES_AHEAD = dict.fromkeys(("true", "yes", "1", "是"), True) | dict.fromkeys(("false", "no", "0", "否", "不"), False)

T = TypeVar("T")

_GROUPING = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")


def _items_of(value: object, main_key: str) -> list[Fields]:
    return [_fields_of(item, main_key) for item in _list_of(value) if isinstance(item, dict | str)]


def _fields_of(value: object, main_key: str) -> Fields:
    """`doneWhen`, `done_when` and `Done when` are one key. A bare value stands for the main field."""
    if not isinstance(value, dict):
        return {main_key: value}
    return {re.sub(r"[\W_]", "", str(key)).lower(): field for key, field in value.items()}


def pick(fields: Fields, *keys: str) -> object:
    return next((fields[key] for key in keys if fields.get(key) not in (None, "", [], {})), None)


def _list_of(value: object) -> list[object]:
    if isinstance(value, str):
        return [_BULLET.sub("", line) for line in value.splitlines()]
    return value if isinstance(value, list) else [value]


def _texts_of(value: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(_text_of, _list_of(value)))))


def _text_of(value: object, separator: str = " — ") -> str:
    if isinstance(value, dict):
        fields = _fields_of(value, "text")
        text = _text_of([field for key, field in fields.items() if key not in _MARKS], separator)
        return text and text + _marks_of(fields)
    if isinstance(value, list):
        return separator.join(filter(None, (_text_of(part, separator) for part in value)))
    if value is None or isinstance(value, bool):
        return ""
    text = str(value).strip()
    return "" if _NOTHING.fullmatch(_MARK.sub("", text)) else text


def _marks_of(fields: Fields) -> str:
    """References that came as fields, `"turns": [4]`, written as they were asked for: `[T4]`."""
    given = ((mark, str(fields.get(key, ""))) for key, mark in _MARKS.items())
    return "".join(
        mark.format(number) for mark, numbers in given for number in re.findall(r"\b[Tt]?(\d{1,3})\b", numbers)
    )


def coerce_content(data: object) -> Content:
    """The recommendation is empty if the data holds none."""
    fields = _report_fields(data)
    recommendation = _fields_of(pick(fields, "recommendation", "recommendations"), "text")
    reasons = pick(fields, "reasons") or recommendation.get("reasons")
    return Content(
        title=_text_of(fields.get("title")),
        summary=_text_of(fields.get("summary")),
        recommendation=_text_of({key: value for key, value in recommendation.items() if key != "reasons"}, "\n\n"),
        goes_ahead=_GOES_AHEAD.get(str(pick(fields, "goesahead", "goahead", "proceed")).strip(" .。").lower()),
        reasons=_texts_of(reasons),
        options=tuple(_options(fields.get("options"))),
        plan=tuple(_steps(pick(fields, "plan", "steps"))),
        risks=tuple(_risks(fields.get("risks"))),
        assumptions=_texts_of(fields.get("assumptions")),
        open_questions=_texts_of(pick(fields, "openquestions", "questions")),
        gists=tuple(_gists(pick(fields, "gists", "seats"))),
        comparisons=_comparisons_of(pick(fields, "comparisons", "comparison", "tables")),
        charts=_charts_of(pick(fields, "charts", "chart")),
        timeline=_timeline_of(pick(fields, "timeline", "milestones")),
    )


def _report_fields(data: object) -> Fields:
    """Looks one level down too, for `{"report": {…}}` and `[{…}]`."""
    inner = data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    candidates = (_fields_of(candidate, "text") for candidate in (data, *inner))
    return next((fields for fields in candidates if pick(fields, "recommendation", "recommendations")), {})


def _options(value: object) -> Iterator[Option]:
    for fields in _items_of(value, "name"):
        if name := _text_of(pick(fields, "name", "option", "title")):
            yield Option(
                name=name,
                pros=_texts_of(fields.get("pros")),
                cons=_texts_of(fields.get("cons")),
                cost=_text_of(pick(fields, "cost", "effort", "costoreffort")),
                chosen=str(pick(fields, "chosen", "recommended")).strip().lower() in _YES,
            )


def _steps(value: object) -> Iterator[PlanStep]:
    if isinstance(value, dict):
        value = value.get("steps", value)
    for fields in _items_of(value, "action"):
        if action := _text_of(pick(fields, "action", "task", "description", "title", "name", "step")):
            yield PlanStep(
                action=action,
                owner=_text_of(fields.get("owner")),
                timing=_text_of(pick(fields, "timing", "when", "timeline", "deadline")),
                done_when=_text_of(pick(fields, "donewhen", "measure", "done")),
            )


def _risks(value: object) -> Iterator[Risk]:
    for fields in _items_of(value, "risk"):
        if risk := _text_of(pick(fields, "risk", "description", "name", "title")):
            yield Risk(
                risk=risk + _marks_of(fields),
                likelihood=_level(pick(fields, "likelihood", "probability")),
                impact=_level(pick(fields, "impact", "severity")),
                mitigation=_text_of(fields.get("mitigation")),
            )


def _gists(value: object) -> Iterator[Gist]:
    if isinstance(value, dict) and "gist" not in value:
        value = [{"seat": seat, "gist": gist} for seat, gist in value.items()]
    for fields in _items_of(value, "gist"):
        seat = _text_of(pick(fields, "seat", "agentid", "id", "name"))
        gist = _text_of(pick(fields, "gist", "summary"))
        if seat and gist:
            yield Gist(seat=seat, gist=gist)


def _level(value: object) -> Level | None:
    word = _text_of(value).lower()
    return next((level for level, pattern in _LEVELS.items() if pattern.match(word)), None)


def _comparisons_of(value: object) -> tuple[Comparison, ...]:
    return tuple(islice(_valid(_comparison, value), MOST_VISUALS))


def _charts_of(value: object) -> tuple[Chart, ...]:
    return tuple(islice(_valid(_chart, value), MOST_VISUALS))


def _timeline_of(value: object) -> tuple[Milestone, ...]:
    milestones = tuple(_valid(_milestone, value))
    is_whole = len(milestones) == len(_list_of(value))
    return milestones if is_whole and 2 <= len(milestones) <= MOST_MILESTONES else ()


def _valid(read: Callable[[Fields], T], value: object) -> Iterator[T]:
    for fields in _items_of(value, "title"):
        with suppress(ValidationError):
            yield read(fields)


def _comparison(fields: Fields) -> Comparison:
    columns = [_text_of(column) for column in _list_of(pick(fields, "columns", "headers"))]
    rows = [_row(row) for row in _list_of(fields.get("rows"))]
    if rows and all(len(cells) == len(columns) - 1 for _, cells in rows):
        columns = columns[1:]  # The first heads the labels.
    labelled = [{"label": label, "cells": cells} for label, cells in rows]
    return Comparison.model_validate({"title": _text_of(fields.get("title")), "columns": columns, "rows": labelled})


def _row(row: object) -> tuple[str, list[str]]:
    if isinstance(row, dict):
        (fields,) = _items_of(row, "label")
        row = [pick(fields, "label", "name", "criterion"), *_list_of(pick(fields, "cells", "values"))]
    label, *cells = _list_of(row) or [""]
    # "None" is an answer in a cell, though it is none in a list of risks.
    return _text_of(label), [_text_of(cell) or _short_answer(cell) for cell in cells]


def _short_answer(cell: object) -> str:
    if isinstance(cell, bool):
        return "✓" if cell else "✗"
    return cell.strip() if isinstance(cell, str) and cell.isprintable() else ""


def _chart(fields: Fields) -> Chart:
    given = _list_of(pick(fields, "points", "data"))
    points = [_point(_items_of(point, "label")[0]) if isinstance(point, dict) else None for point in given]
    unit = fields.get("unit")
    return Chart.model_validate(
        {
            "kind": "line" if _text_of(pick(fields, "kind", "type")).lower() == "line" else "bar",
            "title": _text_of(fields.get("title")),
            "unit": "".join(filter(str.isprintable, unit)).strip() if isinstance(unit, str) else "",
            "points": points,
        }
    )


def _point(fields: Fields) -> Fields:
    value = fields.get("value")
    number = _GROUPING.sub("", value) if isinstance(value, str) else None if isinstance(value, bool) else value
    return {"label": _text_of(pick(fields, "label", "name")), "value": number}


def _milestone(fields: Fields) -> Milestone:
    return Milestone(
        when=_text_of(pick(fields, "when", "date", "time", "timing")),
        what=_text_of(pick(fields, "what", "milestone", "event", "label", "title")),
    )
