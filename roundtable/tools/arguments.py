"""A tool's parameters, and the arguments that a model meant by what it wrote."""

import re
from typing import Any

from roundtable.errors import InvalidInput
from roundtable.models.calls import Json
from roundtable.models.parsing.lenient_json import read_json

_KINDS: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "array": (list,),
    "object": (dict,),
}
_WRAPPED_UNDER = ("value", "text", "description")


def parameters(required: dict[str, Json], optional: dict[str, Json] | None = None) -> Json:
    return {"type": "object", "properties": required | (optional or {}), "required": list(required)}


def string(description: str) -> Json:
    return {"type": "string", "description": description}


def offset() -> Json:
    return {"type": "integer", "description": "The character to start at, to read on in a long text."}


def read_arguments(written: str, schema: Json) -> Json:
    """Checks the presence and the type of each. Anything finer is for the tool to check."""
    given = read_json(written) if written.strip() not in ("", "null") else {}
    properties, required = schema.get("properties", {}), schema.get("required", [])
    if not isinstance(given, dict):
        raise InvalidInput(f"The arguments cannot be read. Send one JSON object with: {', '.join(properties)}.")
    arguments = {
        name: _as_declared(name, value, properties.get(name))
        for name, value in given.items()
        if value is not None or (name in required and _kind_of(properties.get(name)) is None)
    }
    if missing := [name for name in required if name not in arguments]:
        raise InvalidInput(f"These arguments are missing: {', '.join(missing)}.")
    return arguments


def filled(arguments: Json, name: str) -> str:
    if text := str(arguments[name]).strip():
        return text
    raise InvalidInput(f"The argument {name} is empty.")


def _kind_of(declared: object) -> str | None:
    kind = declared.get("type") if isinstance(declared, dict) else None
    return kind if isinstance(kind, str) and kind in _KINDS else None


def _as_declared(name: str, value: Any, declared: object) -> Any:
    kind = _kind_of(declared)
    if kind is None:
        return value
    value = _convert(value if kind == "object" else _unwrap(value), kind)
    if type(value) not in _KINDS[kind]:
        raise InvalidInput(f"The argument {name} must be a JSON {kind}.")
    return value


def _unwrap(value: Any) -> Any:
    """Some models fill in the parameter's schema: `{description, type}`. Unlike `text_of`, this keeps white space."""
    if isinstance(value, dict) and value.keys() <= {"type", *_WRAPPED_UNDER}:
        return next((value[key] for key in _WRAPPED_UNDER if key in value), value)
    return value


def _convert(value: Any, kind: str) -> Any:
    if kind == "string":
        return str(value) if type(value) in (int, float) else value
    if isinstance(value, str):
        value = read_json(value.lower() if re.fullmatch("True|False", value) else value)
    return int(value) if kind == "integer" and isinstance(value, float) and value.is_integer() else value
