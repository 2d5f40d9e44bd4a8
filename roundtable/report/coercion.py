"""Makes Content of JSON as models really write it. An item that cannot be used is dropped."""

import re
from collections.abc import Iterator

from roundtable.report.content import Content, Gist, Level, Option, PlanStep, Risk

_Fields = dict[str, object]

_LEVELS: dict[Level, re.Pattern[str]] = {
    "high": re.compile(r"(?:very )?high|critical|severe|[很较极偏]?[高大]|严重"),
    "medium": re.compile(r"med|moderate|mid|中|一般"),
    "low": re.compile(r"(?:very )?low|minor|[很较极偏]?[低小]"),
}
_YES = {"true", "yes", "1", "chosen", "recommended", "是", "推荐", "采纳"}
_NOTHING = re.compile(r"\W*+(?:n/a|none|null|无|暂无)?\W*", re.IGNORECASE)
_BULLET = re.compile(r"^\s*(?:[-*•]\s+|\d{1,2}[.)]\s+|\d{1,2}、)")


def coerce_content(data: object) -> Content:
    """The recommendation is empty if the data holds none."""
    fields = _report_fields(data)
    recommendation = _fields(_pick(fields, "recommendation", "recommendations"), "text")
    reasons = _pick(fields, "reasons") or recommendation.get("reasons")
    return Content(
        title=_text(fields.get("title")),
        summary=_text(fields.get("summary")),
        recommendation=_text([value for key, value in recommendation.items() if key != "reasons"], "\n\n"),
        reasons=_texts(reasons),
        options=tuple(_options(fields.get("options"))),
        plan=tuple(_steps(_pick(fields, "plan", "steps"))),
        risks=tuple(_risks(fields.get("risks"))),
        assumptions=_texts(fields.get("assumptions")),
        open_questions=_texts(_pick(fields, "openquestions", "questions")),
        gists=tuple(_gists(_pick(fields, "gists", "seats"))),
    )


def _report_fields(data: object) -> _Fields:
    """Looks one level down too, for `{"report": {…}}` and `[{…}]`."""
    inner = data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    candidates = (_fields(candidate, "text") for candidate in (data, *inner))
    return next((fields for fields in candidates if _pick(fields, "recommendation", "recommendations")), {})


def _options(value: object) -> Iterator[Option]:
    for fields in _items(value, "name"):
        if name := _text(_pick(fields, "name", "option", "title")):
            yield Option(
                name=name,
                pros=_texts(fields.get("pros")),
                cons=_texts(fields.get("cons")),
                cost=_text(_pick(fields, "cost", "effort", "costoreffort")),
                chosen=str(_pick(fields, "chosen", "recommended")).strip().lower() in _YES,
            )


def _steps(value: object) -> Iterator[PlanStep]:
    if isinstance(value, dict):
        value = value.get("steps", value)
    for fields in _items(value, "action"):
        if action := _text(_pick(fields, "action", "task", "description", "title", "name", "step")):
            yield PlanStep(
                action=action,
                owner=_text(fields.get("owner")),
                timing=_text(_pick(fields, "timing", "when", "timeline", "deadline")),
                done_when=_text(_pick(fields, "donewhen", "measure", "done")),
            )


def _risks(value: object) -> Iterator[Risk]:
    for fields in _items(value, "risk"):
        if risk := _text(_pick(fields, "risk", "description", "name", "title")):
            yield Risk(
                risk=risk,
                likelihood=_level(_pick(fields, "likelihood", "probability")),
                impact=_level(_pick(fields, "impact", "severity")),
                mitigation=_text(fields.get("mitigation")),
            )


def _gists(value: object) -> Iterator[Gist]:
    if isinstance(value, dict) and "gist" not in value:
        value = [{"seat": seat, "gist": gist} for seat, gist in value.items()]
    for fields in _items(value, "gist"):
        seat = _text(_pick(fields, "seat", "agentid", "id", "name"))
        gist = _text(_pick(fields, "gist", "summary"))
        if seat and gist:
            yield Gist(seat=seat, gist=gist)


def _level(value: object) -> Level | None:
    word = _text(value).lower()
    return next((level for level, pattern in _LEVELS.items() if pattern.match(word)), None)


def _items(value: object, main_key: str) -> list[_Fields]:
    return [_fields(item, main_key) for item in _list(value) if isinstance(item, dict | str)]


def _fields(value: object, main_key: str) -> _Fields:
    """`doneWhen`, `done_when` and `Done when` are one key. A bare value stands for the main field."""
    if not isinstance(value, dict):
        return {main_key: value}
    return {re.sub(r"[\W_]", "", str(key)).lower(): field for key, field in value.items()}


def _pick(fields: _Fields, *keys: str) -> object:
    return next((fields[key] for key in keys if fields.get(key) not in (None, "", [], {})), None)


def _list(value: object) -> list[object]:
    if isinstance(value, str):
        return [_BULLET.sub("", line) for line in value.splitlines()]
    return value if isinstance(value, list) else [value]


def _texts(value: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(_text, _list(value)))))


def _text(value: object, separator: str = " — ") -> str:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return separator.join(filter(None, (_text(part, separator) for part in value)))
    if value is None or isinstance(value, bool):
        return ""
    text = str(value).replace("\0", "").strip()  # PostgreSQL refuses NUL.
    return "" if _NOTHING.fullmatch(text) else text
