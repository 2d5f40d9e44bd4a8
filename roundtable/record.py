"""The base of every value that is stored or sent."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel


class Record(BaseModel):
    """Immutable; written in camelCase, read in camelCase or snake_case."""

    model_config = ConfigDict(
        frozen=True,
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        json_schema_serialization_defaults_required=True,
    )


def left_out_if_empty() -> Any:
    return Field(default=None, exclude_if=lambda value: not value)


def whole_characters(text: str) -> str:
    """Joins the halves of an emoji. One half alone cannot be written as UTF-8."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def storable(text: str) -> str:
    """PostgreSQL takes no NUL."""
    return whole_characters(text).replace("\0", "")
