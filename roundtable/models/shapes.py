"""Builds the tools and JSON schemas that a reply is held to."""

from collections.abc import Iterable
from dataclasses import replace

from roundtable.models.calls import Json, Prompt

# A character may take two tokens, and each value comes with a key, punctuation and white space.
_TOKENS_A_CHAR = 2
_TOKENS_AROUND_A_VALUE = 24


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
