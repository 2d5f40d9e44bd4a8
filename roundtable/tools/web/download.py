"""Gets a page's bytes. Every hop is checked by the guard, and goes to the very address that was checked."""

import socket
from contextlib import suppress
from dataclasses import dataclass

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from roundtable.errors import InvalidInput, Unavailable
from roundtable.tools.web.addresses import Guard

MAX_PAGE_BYTES = 2 * 1024 * 1024  # Counted after decompression.
MAX_PDF_BYTES = 20 * 1024 * 1024
_MAX_REDIRECTS = 5
_MAX_URL_CHARS = 2000
_REDIRECTS = (301, 302, 303, 307, 308)
_HEADERS = {"User-Agent": "Mozilla/5.0 (compatible; Roundtable)", "Accept": "text/html, text/*;q=0.9, */*;q=0.5"}


@dataclass(frozen=True)
class Download:
    url: str  # After redirects.
    content_type: str
    charset: str | None
    body: bytes
    cut: bool


class _Pinned(AbstractResolver):
    def __init__(self, addresses: list[str]) -> None:
        self._addresses = addresses

    async def resolve(self, host: str, port: int = 0, family: int = socket.AF_UNSPEC) -> list[ResolveResult]:
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=0,
                flags=socket.AI_NUMERICHOST,
            )
            for address in self._addresses
        ]

    async def close(self) -> None:
        """It holds nothing."""


async def download(written: str, guard: Guard) -> Download:
    url = _web_address(written if "://" in written else f"https://{written}", URL())
    cookies = aiohttp.CookieJar()  # Some sites redirect until their cookie comes back.
    for _ in range(_MAX_REDIRECTS + 1):
        answer = await _get(url, await guard.addresses_of(url.raw_host or ""), cookies)
        if isinstance(answer, Download):
            return answer
        url = answer
    raise Unavailable(f"The page redirects more than {_MAX_REDIRECTS} times.")


async def read_at_most(response: aiohttp.ClientResponse, limit: int) -> bytes:
    """One byte more if there is more."""
    body = bytearray()
    while len(body) <= limit and (chunk := await response.content.read(limit + 1 - len(body))):
        body += chunk
    return bytes(body)


async def _get(url: URL, addresses: list[str], cookies: aiohttp.CookieJar) -> Download | URL:
    """The page, or where it has moved. No proxy is used, since a proxy would look the name up for itself."""
    connector = aiohttp.TCPConnector(resolver=_Pinned(addresses), use_dns_cache=False)
    try:
        async with (
            aiohttp.ClientSession(connector=connector, cookie_jar=cookies, headers=_HEADERS) as session,
            session.get(url, allow_redirects=False) as response,
        ):
            return await _read(url, response)
    except aiohttp.ClientError as error:
        raise Unavailable(f"{url.host} could not be read ({type(error).__name__}).") from None


async def _read(url: URL, response: aiohttp.ClientResponse) -> Download | URL:
    if response.status in _REDIRECTS and "Location" in response.headers:
        return _web_address(response.headers["Location"], url)
    if response.status >= 300:
        raise Unavailable(f"{url.host} answered with HTTP {response.status}.")
    body = await read_at_most(response, MAX_PAGE_BYTES)
    limit = MAX_PDF_BYTES if body.startswith(b"%PDF-") else MAX_PAGE_BYTES
    body += await read_at_most(response, limit - len(body))
    return Download(str(url), response.content_type, response.charset, body[:limit], cut=len(body) > limit)


def _web_address(written: str, base: URL) -> URL:
    with suppress(ValueError):
        url = base.join(URL(written))
        if url.scheme in ("http", "https") and url.host and len(written) <= _MAX_URL_CHARS:
            return url.with_user(None).with_fragment(None)
    raise InvalidInput("Only an http:// or https:// address can be fetched.")
