"""What may listen beyond this machine."""

import os
from contextlib import closing

from roundtable.errors import ConfigError
from roundtable.loopback import is_loopback
from roundtable.settings import Settings

LOOPBACK = "127.0.0.1"


def require_users_to_listen_on(settings: Settings, host: str) -> None:
    if is_loopback(host):
        return
    from db import schema, users
    from db.database import Database

    with closing(Database(settings)) as database:
        schema.upgrade(database)
        if not database.read_now(users.exist):
            raise ConfigError(
                f"With no users, anyone who reached {host} would be an admin, so only loopback is allowed. "
                "Run `roundtable users add NAME --admin` first."
            )


def prefect_password() -> str | None:
    return os.environ.get("PREFECT_SERVER_API_AUTH_STRING") or None


def embedded_prefect_host(host: str) -> str:
    """It shows every user's runs and can start any, so it leaves loopback only behind its own password."""
    return host if prefect_password() and not is_loopback(host) else LOOPBACK
