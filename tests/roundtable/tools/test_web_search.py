"""`web_search`, against a stand-in for each engine."""

import json

import pytest

from roundtable.sources import Find
from tests.support.web_sites import SEARCH_KEY, Reply, WebSites


@pytest.mark.parametrize("provider", ["searxng", "Tavily", "bocha"])
async def test_each_engine_gives_finds(bench, sites, provider):
    urls = [sites.publish(f"/{number}", f"租金 {number}", "苏州写字楼租金去年下降了百分之四。") for number in range(4)]
    bench.switch_on("web", **sites.options(provider), max_results=2)

    found = await bench.call("web_search", query="苏州 R&D")
    assert found.finds[1:] == (Find(title="租金 1", passage="苏州写字楼租金去年下降了百分之四。", url=urls[1]),)
    assert sites.queries == ["苏州 R&D"]

    nothing = await bench.call("web_search", query="weather")
    assert (nothing.failed, nothing.text) == (False, "Nothing was found on the web for this query.")


@pytest.mark.parametrize(("provider", "tail"), [("searxng", "/search?q=x"), ("tavily", "/"), ("bocha", "/v1")])
async def test_the_base_url_is_read_as_meant(bench, sites, provider, tail):
    bench.switch_on("web", **sites.options(provider) | {"base_url": sites.url + tail})
    assert not (await bench.call("web_search", query="rents")).failed


async def test_with_no_provider_there_is_only_fetch(bench):
    bench.switch_on("web")
    assert await bench.offered() == ["web_fetch"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"provider": "altavista"}, "'searxng', 'tavily' or 'bocha'"),
        ({"provider": "searxng", "base_url": None}, "SearXNG needs base_url"),
        ({"api_key": None}, "Tavily needs api_key"),
        ({"api_key": "$NO_SUCH_KEY"}, "api_key: the variable $NO_SUCH_KEY is not set"),
        ({"api_key": "wrong"}, "HTTP 401. Check api_key."),
    ],
)
async def test_a_mistake_in_the_options_is_named(bench, sites, options, cause):
    bench.switch_on("web", **sites.options("tavily") | options)
    outcome = await bench.call("web_search", query="rents")
    assert outcome.failed
    assert cause in outcome.text


@pytest.mark.parametrize(
    ("provider", "reply", "cause"),
    [
        ("searxng", Reply(status=403), "search.formats"),
        ("searxng", Reply(b"<html>Sign in</html>"), "not in SearXNG's format"),
        ("searxng", Reply(b'{"results": [], "unresponsive_engines": [["bing", "timeout"]]}'), "did not answer"),
        ("tavily", Reply(status=429), "HTTP 429"),
        ("tavily", Reply(b'{"results": [7]}'), "not in Tavily's format"),
        ("bocha", Reply(json.dumps({"code": "403", "msg": f"{SEARCH_KEY} 余额不足"}).encode()), "403: *** 余额不足"),
    ],
)
async def test_an_engines_fault_is_told(bench, sites, provider, reply, cause):
    sites.replies = {"/search": reply, "/v1/web-search": reply}
    bench.switch_on("web", **sites.options(provider))
    outcome = await bench.call("web_search", query="rents")
    assert outcome.failed
    assert cause in outcome.text


async def test_an_engine_that_is_down_is_told(bench):
    with WebSites() as gone:
        bench.switch_on("web", **gone.options())
    assert "does not answer" in (await bench.call("web_search", query="rents")).text


async def test_results_are_web_addresses_each_once(bench, sites):
    results = [{"url": url, "content": None} for url in (sites.url, "magnet:?xt=1", None, sites.url)]
    sites.serve("/search", Reply(json.dumps({"results": results}).encode()))
    bench.switch_on("web", **sites.options())
    assert (await bench.call("web_search", query="a")).finds == (Find(title=sites.url, passage="", url=sites.url),)
