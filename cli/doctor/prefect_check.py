"""Reaches Prefect for `doctor`. Prefect reads its settings as it is imported, so they are set first."""

import asyncio
import os
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import httpx

from cli.service.discovery import running_service, use_own_key
from roundtable.errors import ConfigError
from roundtable.loopback import is_loopback
from roundtable.settings import Settings

if TYPE_CHECKING:
    from flows.deployments import Inspection


def prefect_address(settings: Settings) -> str | None:
    """Also points this process at it."""
    if not os.environ.get("PREFECT_API_URL") and (service := running_service(settings)):
        os.environ["PREFECT_API_URL"] = service.prefect_api_url
    use_own_key(settings)
    return os.environ.get("PREFECT_API_URL") or None


def look_at_prefect(url: str, work_pool: str) -> tuple[str, "Inspection"]:
    """The address as it may be shown, and what is there."""
    address = _checked(url)
    os.environ["PREFECT_API_URL"] = url
    os.environ["PREFECT_CLIENT_MAX_RETRIES"] = "0"
    if is_loopback(address.host):
        bypassed = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
        os.environ["no_proxy"] = ",".join(filter(None, (bypassed, address.host)))
    with TemporaryDirectory() as scratch:
        if not Path(os.environ.get("PREFECT_HOME", "~/.prefect")).expanduser().exists():
            os.environ["PREFECT_HOME"] = scratch  # Or the import would make it.
        from flows.deployments import inspect_prefect

        try:
            return str(address), asyncio.run(inspect_prefect(work_pool))
        except ValueError:  # Not JSON, or not the JSON of Prefect's API.
            raise ConfigError(f"{address} is not Prefect's API. Correct PREFECT_API_URL, which ends in /api.") from None


def _checked(url: str) -> httpx.URL:
    with suppress(httpx.InvalidURL):
        if (address := httpx.URL(url)).scheme in ("http", "https") and address.host:
            return address.copy_with(userinfo=b"")
    raise ConfigError("PREFECT_API_URL must be an address such as http://127.0.0.1:4200/api. Correct or unset it.")
