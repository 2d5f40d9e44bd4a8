"""The JSON schemas that the report model is held to."""

import re
from typing import Any, get_args

from roundtable.language import Language
from roundtable.models.calls import Json
from roundtable.report.content import Content, Level

# A token holds about four English characters, but little more than one Chinese.
_LENGTH_SCALE = {"en": 1.0, "zh": 0.35}
_WHOLE_SENTENCES = re.compile(r".*(?:[。！？]|\D[.!?](?=\s|$))", re.DOTALL)
_PART_OF_A_WORD = re.compile(r"[\s,;:]+[!-~]*$")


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
        return {"type": "string", "minLength": 4, "maxLength": round(length * _LENGTH_SCALE[language])}

    return _object(
        title=text(70),
        recommendation=text(320),
        reasons=_array(text(160), minItems=1, maxItems=2),
        plan=_array(_object(action=text(140)), minItems=1, maxItems=3),
        risks=_array(_object(risk=text(120), mitigation=text(120)), minItems=1, maxItems=2),
    )


def mend_cut_text(content: Content, language: Language) -> Content:
    """The small schema stops a text in mid-word. Take such a text back to its last whole sentence or word."""
    return Content.model_validate(_mend(content.model_dump(mode="json"), small_schema(language)))


def _mend(value: Any, schema: Json) -> Any:
    if "properties" in schema:
        return value | {key: _mend(value[key], part) for key, part in schema["properties"].items()}
    if "items" in schema:
        return [_mend(item, schema["items"]) for item in value]
    # One short of the limit is a text that was cut just after a space.
    if len(value) not in (schema["maxLength"] - 1, schema["maxLength"]):
        return value
    sentences = _WHOLE_SENTENCES.match(value)
    return sentences.group() if sentences else _PART_OF_A_WORD.sub("", value) + "…"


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
