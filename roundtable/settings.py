"""The ROUNDTABLE_* environment variables."""

import re
from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from roundtable.errors import ConfigError


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ROUNDTABLE_", env_ignore_empty=True, frozen=True)

    home: Path = Field(default_factory=lambda: user_data_path("roundtable", appauthor=False))
    config: Path | None = None
    database_url: SecretStr | None = None
    model: str | None = None
    api_base: str | None = None
    api_key: SecretStr | None = None
    local_model: str | None = None
    public_url: str | None = None
    work_pool: str = "roundtable"
    worker_jobs: int = Field(default=200, ge=1)
    turn_timeout: float = Field(default=600, gt=0)
    outage_seconds: float = Field(default=1800, ge=0)
    pause_seconds: float = Field(default=300, ge=0)
    retention_days: int = Field(default=90, ge=0)

    @field_validator("home", "config")
    @classmethod
    def _absolute(cls, path: Path | None) -> Path | None:
        return path and path.expanduser().resolve()

    @field_validator("public_url")
    @classmethod
    def _an_origin(cls, url: str | None) -> str | None:
        if url and not re.fullmatch(r"https?://[^\s/?#]+(/[^\s?#]*)?", url := url.strip(), re.IGNORECASE):
            raise ValueError("give an address such as https://roundtable.example")
        return url and url.rstrip("/")

    @property
    def own_config_file(self) -> Path:
        return self.config or self.home / "config.yaml"

    @property
    def config_file(self) -> Path:
        return self.config or self.or_deerflows(self.own_config_file)

    def or_deerflows(self, own: Path) -> Path:
        """DeerFlow keeps its settings and skills in its project, which holds `.deer-flow` or `backend/.deer-flow`."""
        if self.home.name != ".deer-flow" or own.exists():
            return own
        above = self.home.parents[: 2 if self.home.parent.name == "backend" else 1]
        return next((folder / own.name for folder in above if (folder / own.name).exists()), own)


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        faults = (f"ROUNDTABLE_{str(fault['loc'][0]).upper()}: {fault['msg']}" for fault in error.errors())
        raise ConfigError("; ".join(faults)) from None
