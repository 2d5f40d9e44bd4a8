"""The options of a tool group or an MCP server, as a user wrote them."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from roundtable.errors import ConfigError


class Options(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _blank_is_left_out(cls, written: Any) -> Any:
        if not isinstance(written, dict):
            return written
        return {key: value for key, value in written.items() if value not in (None, "")}

    @classmethod
    def read(cls, written: Any, where: str) -> Self:
        try:
            return cls.model_validate(written)
        except ValidationError as error:
            fault = error.errors()[0]
        problem = "expected keys with values" if fault["type"] == "model_type" else fault["msg"]
        # Out here, since pydantic's own error quotes the values, and so the keys.
        raise ConfigError(": ".join([where, *map(str, fault["loc"][:1]), problem.removeprefix("Value error, ")]))
