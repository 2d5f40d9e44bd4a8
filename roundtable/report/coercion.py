"""Makes Content of JSON as models really write it. An item that cannot be used is dropped."""

import re
from collections.abc import Iterator

from roundtable.report.content import Content, Gist, Level, Option, PlanStep, Risk
from roundtable.report.loose import Fields, fields_of, items_of, marks_of, pick, text_of, texts_of
from roundtable.report.visual_coercion import charts_of, comparisons_of, timeline_of

_LEVELS: dict[Level, re.Pattern[str]] = {
    "high": re.compile(r"(?:very )?high|critical|severe|[很较极偏]?[高大]|严重"),
    "medium": re.compile(r"med|moderate|mid|中|一般"),
    "low": re.compile(r"(?:very )?low|minor|[很较极偏]?[低小]"),
}
_YES = {"true", "yes", "1", "chosen", "recommended", "是", "推荐", "采纳"}


def coerce_content(data: object) -> Content:
    """The recommendation is empty if the data holds none."""
    fields = _report_fields(data)
    recommendation = fields_of(pick(fields, "recommendation", "recommendations"), "text")
    reasons = pick(fields, "reasons") or recommendation.get("reasons")
    return Content(
        title=text_of(fields.get("title")),
        summary=text_of(fields.get("summary")),
        recommendation=text_of({key: value for key, value in recommendation.items() if key != "reasons"}, "\n\n"),
        reasons=texts_of(reasons),
        options=tuple(_options(fields.get("options"))),
        plan=tuple(_steps(pick(fields, "plan", "steps"))),
        risks=tuple(_risks(fields.get("risks"))),
        assumptions=texts_of(fields.get("assumptions")),
        open_questions=texts_of(pick(fields, "openquestions", "questions")),
        gists=tuple(_gists(pick(fields, "gists", "seats"))),
        comparisons=comparisons_of(pick(fields, "comparisons", "comparison", "tables")),
        charts=charts_of(pick(fields, "charts", "chart")),
        timeline=timeline_of(pick(fields, "timeline", "milestones")),
    )


def _report_fields(data: object) -> Fields:
    """Looks one level down too, for `{"report": {…}}` and `[{…}]`."""
    inner = data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    candidates = (fields_of(candidate, "text") for candidate in (data, *inner))
    return next((fields for fields in candidates if pick(fields, "recommendation", "recommendations")), {})


def _options(value: object) -> Iterator[Option]:
    for fields in items_of(value, "name"):
        if name := text_of(pick(fields, "name", "option", "title")):
            yield Option(
                name=name,
                pros=texts_of(fields.get("pros")),
                cons=texts_of(fields.get("cons")),
                cost=text_of(pick(fields, "cost", "effort", "costoreffort")),
                chosen=str(pick(fields, "chosen", "recommended")).strip().lower() in _YES,
            )


def _steps(value: object) -> Iterator[PlanStep]:
    if isinstance(value, dict):
        value = value.get("steps", value)
    for fields in items_of(value, "action"):
        if action := text_of(pick(fields, "action", "task", "description", "title", "name", "step")):
            yield PlanStep(
                action=action,
                owner=text_of(fields.get("owner")),
                timing=text_of(pick(fields, "timing", "when", "timeline", "deadline")),
                done_when=text_of(pick(fields, "donewhen", "measure", "done")),
            )


def _risks(value: object) -> Iterator[Risk]:
    for fields in items_of(value, "risk"):
        if risk := text_of(pick(fields, "risk", "description", "name", "title")):
            yield Risk(
                risk=risk + marks_of(fields),
                likelihood=_level(pick(fields, "likelihood", "probability")),
                impact=_level(pick(fields, "impact", "severity")),
                mitigation=text_of(fields.get("mitigation")),
            )


def _gists(value: object) -> Iterator[Gist]:
    if isinstance(value, dict) and "gist" not in value:
        value = [{"seat": seat, "gist": gist} for seat, gist in value.items()]
    for fields in items_of(value, "gist"):
        seat = text_of(pick(fields, "seat", "agentid", "id", "name"))
        gist = text_of(pick(fields, "gist", "summary"))
        if seat and gist:
            yield Gist(seat=seat, gist=gist)


def _level(value: object) -> Level | None:
    word = text_of(value).lower()
    return next((level for level, pattern in _LEVELS.items() if pattern.match(word)), None)
