"""Which addresses a page may be fetched from."""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from roundtable.errors import InvalidInput, NotFound

Resolver = Callable[[str], Awaitable[list[str]]]

_NAT64 = ip_network("64:ff9b::/96")
_PROTOCOL_ASSIGNMENTS = ip_network("192.0.0.0/24")  # Early releases of Python 3.11 take most of it for global.


async def system_resolver(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(address[0]) for *_, address in found]


@dataclass(frozen=True)
class Guard:
    allow_hosts: Sequence[str] = ()
    resolve: Resolver = system_resolver

    async def addresses_of(self, host: str) -> list[str]:
        """Connect to these, and do not look the name up again: a second answer may differ from the first."""
        try:
            addresses = await self.resolve(host)
        except (OSError, UnicodeError):
            raise NotFound(f"The host {host} cannot be found.") from None
        if self._admits(host) or all(map(is_public, addresses)):
            return addresses
        raise InvalidInput(f"{host} is not on the public internet, and allow_hosts does not name it. It is refused.")

    def _admits(self, host: str) -> bool:
        name = host.lower().rstrip(".")
        return any(
            name.endswith(allowed[1:]) if allowed.startswith("*.") else name == allowed
            for allowed in map(str.lower, self.allow_hosts)
        )


def is_public(written: str) -> bool:
    address = _unwrapped(ip_address(written))
    is_local = address.is_site_local if isinstance(address, IPv6Address) else address in _PROTOCOL_ASSIGNMENTS
    return address.is_global and not (is_local or address.is_multicast or address.is_reserved)


def _unwrapped(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """An IPv6 address that carries an IPv4 one leads there."""
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address
