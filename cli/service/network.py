"""The ports of the service, and what may listen beyond this machine."""

import errno
import os
import socket
from contextlib import closing

from roundtable.errors import ConfigError
from roundtable.loopback import is_loopback
from roundtable.settings import Settings

LOOPBACK = "127.0.0.1"


def listen(host: str, port: int, option: str) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise ConfigError(f"Port {port} is in use. Stop what holds it, or choose another with {option}.") from None
        raise ConfigError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None


def free_port(host: str, port: int, option: str) -> int:
    """The port itself, or any free one for 0. Asked before anything starts, so a refusal leaves nothing behind."""
    with listen(host, port, option) as listener:
        return int(listener.getsockname()[1])


def require_users_to_listen_on(settings: Settings, host: str) -> None:
    if is_loopback(host):
        return
    from db.core import schema
    from db.core.database import Database
    from db.people import users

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
