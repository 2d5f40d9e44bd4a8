"""The options of the group `web` in config.yaml."""

from typing import Literal

from pydantic import AliasChoices, Field, HttpUrl, SecretStr, field_validator

from roundtable.tools.options import Options

WHERE = "config.yaml, the tool group web"


class SearchOptions(Options):
    provider: Literal["searxng", "tavily", "bocha"]
    base_url: HttpUrl | None = Field(None, validation_alias=AliasChoices("base_url", "api_base"))
    api_key: SecretStr | None = None
    max_results: int = Field(5, ge=1, le=20)

    @field_validator("provider", mode="before")
    @classmethod
    def _in_any_case(cls, name: object) -> str:
        return str(name).strip().lower()

    @field_validator("base_url", "api_key", mode="before")
    @classmethod
    def _variable_is_set(cls, value: object) -> str:
        """The reader of config.yaml leaves a variable that is not set as it was written."""
        if (text := str(value).strip()).startswith("$"):
            raise ValueError(f"the variable {text} is not set")
        return text


class FetchOptions(Options):
    allow_hosts: tuple[str, ...] = ()

    @field_validator("allow_hosts", mode="before")
    @classmethod
    def _one_line_is_a_list(cls, hosts: object) -> object:
        return hosts.replace(",", " ").split() if isinstance(hosts, str) else hosts
