"""Tells this machine's own requests from those that a web page or a proxy makes through it."""

from collections.abc import Mapping
from ipaddress import ip_address
from typing import Any

_PROXY_HEADERS = (b"forwarded", b"via", b"x-forwarded-", b"x-real-ip")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def is_same_origin(scope: Mapping[str, Any]) -> bool:
    """Of an ASGI request. One with no Origin is not a page's cross-site call."""
    headers = dict(scope["headers"])
    origin = headers.get(b"origin")
    return origin is None or origin.partition(b"://")[2].lower() == headers.get(b"host", b"?").lower()


def is_own_request(scope: Mapping[str, Any]) -> bool:
    """The Host is checked because a stranger's page can have its own name resolve to 127.0.0.1."""
    headers = dict(scope["headers"])
    authority = headers.get(b"host", b"").decode("latin-1")
    host = authority[1:].partition("]")[0] if authority.startswith("[") else authority.partition(":")[0]
    client, _ = scope.get("client") or ("", 0)
    is_proxied = any(name.startswith(_PROXY_HEADERS) for name in headers)
    return is_loopback(host) and is_loopback(client) and is_same_origin(scope) and not is_proxied


def local_url(host: str, port: int) -> str:
    """How this machine reaches what listens there."""
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}"
