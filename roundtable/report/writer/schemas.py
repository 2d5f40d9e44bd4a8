"""The JSON schemas that the report model is held to."""

from typing import get_args

from roundtable.language import Language
from roundtable.models.calls import Json
from roundtable.models.shapes import mended, text_in
from roundtable.report.content import Content, Level


def full_schema() -> Json:
    text = {"type": "string"}
    level = {"type": "string", "enum": [*get_args(Level), "unknown"]}
    option = _object(name=text, pros=_array(text), cons=_array(text), cost=text, chosen={"type": "boolean"})
    row, point = _object(label=text, cells=_array(text)), _object(label=text, value={"type": "number"})
    kind = {"type": "string", "enum": ["bar", "line"]}
    return _object(
        title=text,
        summary=text,
        recommendation=text,
        reasons=_array(text),
        options=_array(option),
        plan=_array(_object(action=text, owner=text, timing=text, doneWhen=text)),
        risks=_array(_object(risk=text, likelihood=level, impact=level, mitigation=text)),
        assumptions=_array(text),
        openQuestions=_array(text),
        gists=_array(_object(seat=text, gist=text)),
        comparisons=_array(_object(title=text, columns=_array(text), rows=_array(row))),
        charts=_array(_object(kind=kind, title=text, unit=text, points=_array(point))),
        timeline=_array(_object(when=text, what=text)),
    )


def small_schema(language: Language) -> Json:
    """At most about 550 tokens, and no owners, dates or ratings, which a small model would make up."""

    def text(length: int) -> Json:
        return text_in(language, length, least=4)

    return _object(
        title=text(70),
        recommendation=text(320),
        reasons=_array(text(160), minItems=1, maxItems=2),
        plan=_array(_object(action=text(140)), minItems=1, maxItems=3),
        risks=_array(_object(risk=text(120), mitigation=text(120)), minItems=1, maxItems=2),
    )


def brief_schema(language: Language) -> Json:
    """For a model that reads the full prompts, and would fill every field that it is given, with or without cause."""

    def text(length: int) -> Json:
        return text_in(language, length, least=4)

    return _object(
        title=text(110),
        summary=text(520),
        recommendation=text(520),
        reasons=_array(text(260), minItems=1, maxItems=3),
        plan=_array(_object(action=text(220)), minItems=1, maxItems=3),
        risks=_array(_object(risk=text(200), mitigation=text(200)), minItems=1, maxItems=2),
        openQuestions=_array(text(200), minItems=0, maxItems=2),
    )


def with_goes_ahead(schema: Json) -> Json:
    """The field comes right after the recommendation, which it is about."""
    properties: Json = {}
    for name, each in schema["properties"].items():
        properties[name] = each
        if name == "recommendation":
            properties["goesAhead"] = {"type": "string", "enum": ["yes", "no", "unclear"]}
    return _object(**properties)


def mend_cut_text(content: Content, schema: Json) -> Content:
    return Content.model_validate(mended(content.model_dump(mode="json"), schema))


def _object(**properties: Json) -> Json:
    # Providers' strict modes take only closed objects whose keys are all required.
    return {
        "type": "object",
        "properties": properties,
        "required": [*properties],
        "additionalProperties": False,
    }


def _array(items: Json, **bounds: int) -> Json:
    return {"type": "array", "items": items, **bounds}
