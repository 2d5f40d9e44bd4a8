"""Builds the tools and JSON schemas that a reply is held to."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from roundtable.language import Language
from roundtable.models.calls import Json, Prompt

# A character may take two tokens, and each value comes with a key, punctuation and white space.
_TOKENS_A_CHAR = 2
_TOKENS_AROUND_A_VALUE = 24
# A token holds about four English characters, but little more than one Chinese.
_LENGTH_SCALE = {"en": 1.0, "zh": 0.35}
_WHOLE_SENTENCES = re.compile(r".*(?:[。！？]|\D[.!?](?=\s|$))", re.DOTALL)
_PART_OF_A_WORD = re.compile(r"[\s,;:]+[!-~]*$")
_BOUNDS = ("minLength", "maxLength", "minItems", "maxItems")


def tool(name: str, description: str, *, required: list[str], **properties: Json) -> Json:
    parameters = {"type": "object", "properties": properties, "required": required}
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


def object_of(**properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def array_of(items: Json, *, fewest: int, most: int) -> Json:
    return {"type": "array", "items": items, "minItems": fewest, "maxItems": most}


def one_of(names: Iterable[str]) -> Json:
    return {"type": "string", "enum": list(names)}


def short_text(most: int) -> Json:
    return {"type": "string", "minLength": 1, "maxLength": most}


def text_in(language: Language, english_chars: int, *, least: int = 1) -> Json:
    return {"type": "string", "minLength": least, "maxLength": round(english_chars * _LENGTH_SCALE[language])}


def unbounded(schema: Json) -> Json:
    """For a model that knows when to stop. Not every provider takes bounds."""
    return {
        key: unbounded(part) if isinstance(part, dict) else part for key, part in schema.items() if key not in _BOUNDS
    }


def is_cut(text: str, schema: Json) -> bool:
    """One short of the limit is a text that was cut just after a space."""
    return "maxLength" in schema and len(text) in (schema["maxLength"] - 1, schema["maxLength"])


def mended(value: Any, schema: Json) -> Any:
    """A schema stops a text in mid-word. This takes such a text back to its last whole sentence or word."""
    if isinstance(value, dict) and "properties" in schema:
        return {key: mended(item, schema["properties"].get(key, {})) for key, item in value.items()}
    if isinstance(value, list) and "items" in schema:
        return [mended(item, schema["items"]) for item in value]
    if not (isinstance(value, str) and is_cut(value, schema)):
        return value
    sentences = _WHOLE_SENTENCES.match(value)
    return sentences.group() if sentences else _PART_OF_A_WORD.sub("", value) + "…"


def held_to(schema: Json, prompt: Prompt) -> Prompt:
    """The schema bounds the reply. The agent's own max_tokens could only cut the JSON short."""
    return replace(prompt, schema=schema, max_tokens=tokens_to_fill(schema))


def tokens_to_fill(schema: Json) -> int:
    """Room for the longest reply that one of these schemas allows, since cut JSON is of no use."""
    if schema["type"] == "object":
        inside = sum(tokens_to_fill(part) for part in schema["properties"].values())
    elif schema["type"] == "array":
        inside = schema["maxItems"] * tokens_to_fill(schema["items"])
    else:
        inside = _TOKENS_A_CHAR * (schema.get("maxLength") or max(map(len, schema.get("enum", ())), default=0))
    return inside + _TOKENS_AROUND_A_VALUE
