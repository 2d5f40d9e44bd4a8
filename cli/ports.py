"""Ports."""

import errno
import socket

from roundtable.errors import ConfigError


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


def local_url(host: str, port: int) -> str:
    """How this machine reaches what listens there."""
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}"
