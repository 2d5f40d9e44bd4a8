"""Searches through SearXNG, Tavily or Bocha."""

import json
from dataclasses import dataclass
from typing import Any

import aiohttp
from yarl import URL

from roundtable.errors import ConfigError, Unavailable
from roundtable.loopback import is_loopback
from roundtable.models.calls import Json
from roundtable.sources import Find
from roundtable.tools.web.download import MAX_PAGE_BYTES, read_at_most
from roundtable.tools.web.options import WHERE, SearchOptions


@dataclass(frozen=True)
class _Engine:
    name: str
    base_url: str | None  # None for one that users host themselves, which needs no key.
    path: str
    if_refused: str


_TAVILY_CHARS = 400  # It refuses a longer query.
_ENGINES = {
    "searxng": _Engine("SearXNG", None, "/search", "Add json to search.formats in its settings.yml."),
    "tavily": _Engine("Tavily", "https://api.tavily.com", "/search", "Check api_key."),
    "bocha": _Engine("Bocha", "https://api.bochaai.com", "/v1/web-search", "Check api_key and the account's balance."),
}


async def search(options: SearchOptions, query: str) -> list[Find]:
    engine = _ENGINES[options.provider]
    body = await _ask(engine, options, query)
    try:
        finds = [_find(result) for result in _results(options.provider, json.loads(body))]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Unavailable(f"The answer is not in {engine.name}'s format. Check provider and base_url.") from None
    return list({find.url: find for find in finds if find}.values())[: options.max_results]


async def _ask(engine: _Engine, options: SearchOptions, query: str) -> bytes:
    url = endpoint(options)
    headers = {"Authorization": f"Bearer {options.api_key.get_secret_value()}"} if options.api_key else {}
    try:
        async with (
            aiohttp.ClientSession(trust_env=not is_loopback(url.host or "")) as session,
            session.request(url=url, headers=headers, **_request(options, query)) as response,
        ):
            if response.status != 200:
                advice = engine.if_refused if response.status in (401, 403) else ""
                raise Unavailable(f"{engine.name} answered with HTTP {response.status}. {advice}".strip())
            return await read_at_most(response, MAX_PAGE_BYTES)
    except aiohttp.ClientError as error:
        raise Unavailable(f"{engine.name} at {url.host} does not answer ({type(error).__name__}).") from None


def endpoint(options: SearchOptions) -> URL:
    engine = _ENGINES[options.provider]
    if not (options.api_key if engine.base_url else options.base_url):
        raise ConfigError(f"{WHERE}: {engine.name} needs {'api_key' if engine.base_url else 'base_url'}.")
    base = URL(str(options.base_url or engine.base_url))
    # Users also paste the whole endpoint, or its /v1.
    return base.with_path(base.path.rstrip("/").removesuffix(engine.path).removesuffix("/v1") + engine.path)


def _request(options: SearchOptions, query: str) -> Json:
    match options.provider:
        case "searxng":
            return {"method": "GET", "params": {"q": query, "format": "json"}}
        case "tavily":
            return {"method": "POST", "json": {"query": query[:_TAVILY_CHARS], "max_results": options.max_results}}
        case "bocha":
            return {"method": "POST", "json": {"query": query, "count": options.max_results, "summary": True}}


def _results(provider: str, answer: Any) -> Any:
    if provider != "bocha":
        if not answer["results"] and answer.get("unresponsive_engines"):
            raise Unavailable("SearXNG found nothing, and some of its engines did not answer.")
        return answer["results"]
    if str(answer["code"]) != "200":
        raise Unavailable(f"Bocha answered with the code {answer['code']}: {answer.get('msg')}")
    return (answer["data"].get("webPages") or {}).get("value") or []


def _find(result: Json) -> Find | None:
    """Bocha says `name`, `summary` and `snippet`. The address becomes a link, so it must be of the web."""
    url = result.get("url") or ""
    if not url.lower().startswith(("http://", "https://")):
        return None
    passage = result.get("content") or result.get("summary") or result.get("snippet") or ""
    return Find(title=result.get("title") or result.get("name") or url, passage=passage, url=url)
