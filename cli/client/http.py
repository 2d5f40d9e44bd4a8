"""Calls a service's HTTP API. Every failure is a RoundtableError that is fit to print."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from http import HTTPStatus
from itertools import count
from typing import Any, TypeVar

import httpx
from httpx_sse import ServerSentEvent, connect_sse
from pydantic import TypeAdapter, ValidationError

from cli.display.terminal import clean, note
from roundtable.errors import (
    ConfigError,
    Conflict,
    InvalidInput,
    NotFound,
    RoundtableError,
    TooLarge,
    TooMany,
    Unavailable,
)
from roundtable.loopback import is_loopback

T = TypeVar("T")

_TIMEOUT = httpx.Timeout(45, connect=5)  # Three of a stream's heartbeats.
_OUTAGE_SECONDS = 120
_RETRY_SECONDS = 0.5
_PAGE = 1000
_ERRORS: dict[int, type[RoundtableError]] = {
    404: NotFound,
    409: Conflict,
    413: TooLarge,
    422: InvalidInput,
    429: TooMany,
}


class Client:
    def __init__(self, url: str, token: str | None = None) -> None:
        address = _checked_url(url)
        self.url = str(address.copy_with(userinfo=b"")).rstrip("/")
        # With a transport of its own, httpx takes no proxy from the environment.
        transport = httpx.HTTPTransport() if is_loopback(address.host) else None
        try:
            self._http = httpx.Client(base_url=address, headers=_bearer(token), timeout=_TIMEOUT, transport=transport)
        except (ImportError, ValueError):
            raise ConfigError("The proxy in the environment cannot be used. Name an http:// one, or none.") from None

    def close(self) -> None:
        self._http.close()

    def request(self, method: str, path: str, **options: Any) -> httpx.Response:
        with self._reaching():
            return self._accepted(self._http.request(method, path, **options))

    def fetch(self, shape: type[T], method: str, path: str, **options: Any) -> T:
        return self.parse(shape, self.request(method, path, **options).content)

    def fetch_all(self, shape: type[list[T]], path: str, **params: str) -> Iterator[T]:
        for offset in count(0, _PAGE):
            page = self.fetch(shape, "GET", path, params={**params, "limit": _PAGE, "offset": offset})
            yield from page
            if len(page) < _PAGE:
                return

    def parse(self, shape: type[T], body: str | bytes) -> T:
        try:
            parsed: T = _adapter(shape).validate_json(body)  # type: ignore[arg-type]
        except ValidationError:
            raise ConfigError(f"{self.url} does not answer as this release of Roundtable does.") from None
        return parsed

    def follow(self, path: str) -> Iterator[ServerSentEvent]:
        """Each event of a stream, once, from its start until the server says that nothing follows."""
        seen, outage = "0", _Outage()
        while True:
            try:
                with self._stream(path, seen) as events:
                    outage = _Outage()
                    if events is None:
                        return
                    before = seen
                    for event in filter(lambda event: event.data, events):
                        seen = event.id
                        yield event
                if seen == before:
                    time.sleep(_RETRY_SECONDS)
            except Unavailable as error:
                outage.wait_or_raise(error)

    def events(self, method: str, path: str, **options: Any) -> Iterator[ServerSentEvent]:
        """Of one request, which is not made again if it breaks off."""
        with self._reaching(), connect_sse(self._http, method, path, **options) as source:
            self._accepted(source.response)
            yield from source.iter_sse()

    @contextmanager
    def _stream(self, path: str, seen: str) -> Iterator[Iterator[ServerSentEvent] | None]:
        with self._reaching(), connect_sse(self._http, "GET", path, headers={"Last-Event-ID": seen}) as source:
            has_ended = self._accepted(source.response).status_code == HTTPStatus.NO_CONTENT
            yield None if has_ended else source.iter_sse()

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except httpx.RequestError as error:
            cause = clean(str(error)) or type(error).__name__
            raise Unavailable(f"The service at {self.url} does not answer ({cause}).", code="no_answer") from None
        except UnicodeEncodeError:
            raise InvalidInput("An argument holds bytes that are not text in this terminal's encoding.") from None

    def _accepted(self, response: httpx.Response) -> httpx.Response:
        if response.is_success:
            return response
        response.read()
        detail, code = f"{self.url} answers HTTP {response.status_code}. Is it Roundtable's address?", None
        with suppress(ValueError, KeyError, TypeError):
            detail, code = clean(response.json()["detail"]), response.json()["code"]
        if response.status_code == HTTPStatus.UNAUTHORIZED:
            raise ConfigError(f"{self.url} wants a valid token. Give it in ROUNDTABLE_TOKEN or --token.", code=code)
        kind = Unavailable if response.is_server_error else _ERRORS.get(response.status_code, RoundtableError)
        raise kind(detail, code=code)


def patiently(attempt: Callable[[], T]) -> T:
    """Waits out a restart of the API. `attempt` must be safe to repeat."""
    outage = _Outage()
    while True:
        try:
            return attempt()
        except Unavailable as error:
            outage.wait_or_raise(error)


class _Outage:
    def __init__(self) -> None:
        self._deadline: float | None = None

    def wait_or_raise(self, error: Unavailable) -> None:
        if self._deadline is None:
            self._deadline = time.monotonic() + _OUTAGE_SECONDS
            note(f"{error} Trying again for {_OUTAGE_SECONDS} seconds.", "yellow")
        if time.monotonic() > self._deadline:
            raise error
        time.sleep(_RETRY_SECONDS)


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def _checked_url(url: str) -> httpx.URL:
    with suppress(httpx.InvalidURL, UnicodeError):
        address = httpx.URL(url.strip())
        if address.scheme in ("http", "https") and address.host:
            return address
    raise InvalidInput("--url or ROUNDTABLE_URL must be an address such as http://127.0.0.1:8000.")


def _bearer(token: str | None) -> dict[str, str]:
    """Left to the HTTP client, a bad token would be quoted in the error."""
    token = (token or "").strip()
    if not (token.isascii() and token.isprintable()):
        raise InvalidInput("The token holds characters that no token has. Paste it again.")
    return {"Authorization": f"Bearer {token}"} if token else {}
