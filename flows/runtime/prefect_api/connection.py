"""Opens the one Prefect client that a process shares among its runs."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import httpx
from prefect.context import AsyncClientContext, SyncClientContext
from prefect.settings import (
    PREFECT_CLIENT_SERVER_VERSION_CHECK_ENABLED,
    get_current_settings,
    temporary_settings,
)

from flows.runtime.prefect_api.gateway import Gateway
from roundtable.errors import ConfigError
from roundtable.home import prefect_key
from roundtable.settings import Settings


def require_api_url() -> None:
    if not get_current_settings().api.url:
        raise ConfigError("PREFECT_API_URL is not set. Point it at a Prefect server, or use `roundtable up`.")


def is_embedded(settings: Settings) -> bool:
    """Only the embedded server is given the home's key."""
    given = get_current_settings().api.auth_string
    return given is not None and given.get_secret_value() == prefect_key(settings)


def ui_url() -> str | None:
    """Where a browser finds the Prefect UI, without any password."""
    url = get_current_settings().ui_url
    return url and str(httpx.URL(url).copy_with(userinfo=b"")).rstrip("/")


@asynccontextmanager
async def connect() -> AsyncIterator[Gateway]:
    """Opens even while the server is down, which the version check would not allow."""
    require_api_url()
    with (
        temporary_settings({PREFECT_CLIENT_SERVER_VERSION_CHECK_ENABLED: False}),
        # Or each flow run spends 50 ms reading certificates for a blocking client that it never uses.
        SyncClientContext.get_or_create(),
    ):
        async with AsyncClientContext.get_or_create() as context:
            yield Gateway(context.client)
