"""`web_fetch`. Every name is resolved by a stand-in, and every connection goes to the test's own server."""

import gzip
import socket
import threading
from dataclasses import replace

import pytest

from roundtable.errors import InvalidInput
from roundtable.tools.toolbox import Toolbox
from roundtable.tools.web.addresses import Guard, is_public
from roundtable.tools.web.download import MAX_PAGE_BYTES, MAX_PDF_BYTES
from roundtable.tools.web.kit import web_kit
from tests.roundtable.tools.bench import call_of
from tests.support.documents import pdf
from tests.support.web_sites import Reply, article

CHINESE = "苏州写字楼的租金去年下降了百分之四，镕基大厦的空置率最高。"


class Fetcher:
    def __init__(self, sites):
        self.port, self.looked_up = sites.port, []

    async def resolve(self, host):
        self.looked_up.append(host)
        if host == "unknown.test":
            raise socket.gaierror
        return ["127.0.0.1"]

    async def __call__(self, path, host="wiki.test", allow=("wiki.test",), seconds=30, **arguments):
        kit = replace(web_kit({"allow_hosts": allow}, self.resolve), seconds=seconds)
        url = f"http://{host}:{self.port}{path}" if path.startswith("/") else path
        return await Toolbox([kit]).call(call_of("web_fetch", url=url, **arguments))


@pytest.fixture
def fetch(sites):
    return Fetcher(sites)


def moved(location):
    return Reply(status=302, headers={"Location": location})


async def test_a_page_gives_its_title_and_main_text(bench, sites):
    url = sites.publish("/租金", "Office rents", "Rents in Suzhou fell by 4% last year, and vacancies rose. " * 8)
    bench.switch_on("web", **sites.options())
    (find,) = (await bench.call("web_fetch", url=f"{url}#top")).finds
    assert (find.title, find.url) == ("Office rents", f"{sites.url}/%E7%A7%9F%E9%87%91")
    assert find.passage.startswith("Rents in Suzhou")
    assert not [noise for noise in ("Sign in", "track()", "rights") if noise in find.passage]


@pytest.mark.parametrize(
    "reply",
    [
        Reply(article("租金", CHINESE).encode("gbk"), "text/html; charset=gb2312"),
        Reply(article("租金", CHINESE).replace("<head>", '<head><meta charset="gb2312">').encode("gbk"), "text/html"),
        Reply(article("租金", CHINESE).encode("gbk"), "text/html"),
        Reply(article("租金", CHINESE).encode(), "application/octet-stream; charset=unheard-of"),
        Reply(f"<p>{CHINESE}</p>".encode()),
        Reply(CHINESE.encode("utf-8-sig"), "text/plain"),
        Reply(gzip.compress(CHINESE.encode()), "application/json", headers={"Content-Encoding": "gzip"}),
    ],
)
async def test_pages_are_read_as_sites_send_them(sites, fetch, reply):
    sites.serve("/", reply)
    assert (await fetch("/")).finds[0].passage == CHINESE


async def test_a_long_page_is_read_in_parts_and_an_endless_one_is_cut(sites, fetch):
    packed = gzip.compress(b"0123456789" * MAX_PAGE_BYTES, 1)
    sites.serve("/", Reply(packed, "text/plain", headers={"Content-Encoding": "gzip"}))
    assert f"of {MAX_PAGE_BYTES}. To read on" in (await fetch("/")).text
    end = await fetch("/", offset=MAX_PAGE_BYTES - 2)
    assert (end.finds[0].passage, "The page goes on" in end.text) == ("01", True)


@pytest.mark.process
async def test_a_pdf_is_read_unless_it_is_too_large(sites, fetch):
    sites.serve("/", Reply(pdf("Rents fell.", "Vacancies rose."), "application/octet-stream"))
    assert (await fetch("/")).finds[0].passage == "Rents fell.\n\nVacancies rose."
    sites.serve("/", Reply(b"%PDF-" + bytes(MAX_PDF_BYTES), "application/pdf"))
    assert "too large" in (await fetch("/")).text


async def test_a_page_that_never_ends_times_out(sites, fetch):
    sites.serve("/", Reply(b"<html>", hold=(released := threading.Event())))
    outcome = await fetch("/", seconds=0.1)
    released.set()
    assert "timed out" in outcome.text


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(status=404), "HTTP 404"),
        (Reply(b"\x89PNG", "image/png"), "image/png"),
        (Reply(b"<html><body><script>draw()</script></body></html>"), "no text"),
        (Reply(b"not gzip", headers={"Content-Encoding": "gzip"}), "could not be read"),
        (moved("/"), "redirects more than 5"),
        (moved("file:///no/such/file"), "Only an http"),
        (moved("http://unknown.test/"), "cannot be found"),
    ],
)
async def test_a_page_that_cannot_be_read_says_why(sites, fetch, reply, cause):
    sites.serve("/", reply)
    outcome = await fetch("/")
    assert outcome.failed
    assert cause in outcome.text


@pytest.mark.parametrize("url", ["file:///no/such/file", "ftp://wiki.test/", "http://", "http://[", "not: a url"])
async def test_only_web_addresses_are_fetched(fetch, url):
    assert "Only an http" in (await fetch(url)).text
    assert not fetch.looked_up


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "other.test", "wiki.test.other.test", "wiki.test@a.test"])
async def test_a_host_that_is_not_public_is_refused(sites, fetch, host):
    assert "It is refused" in (await fetch("/", host)).text
    assert not sites.visits


async def test_each_redirect_is_checked(sites, fetch):
    sites.publish("/end", "End", "The end.")
    sites.serve("/away", moved(f"http://other.test:{sites.port}/end"))
    assert "other.test is not on the public internet" in (await fetch("/away")).text
    assert sites.visits == [f"wiki.test:{sites.port}/away"]
    assert (await fetch("/away", allow="*.TEST")).finds[0].url == f"http://other.test:{sites.port}/end"


async def test_the_address_that_was_checked_is_the_one_connected_to(sites, fetch, monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("The name was looked up again."))
    sites.publish("/", "Wiki", "Welcome.")
    assert not (await fetch("/")).failed
    assert (fetch.looked_up, sites.visits) == (["wiki.test"], [f"wiki.test:{sites.port}/"])


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.2", "0.0.0.0", "10.1.2.3", "172.16.0.9", "192.168.1.9", "169.254.7.7", "100.64.0.9", "224.0.0.9"),
        *("::1", "::", "fe80::9%eth0", "fc00::9", "fec0::9", "::ffff:10.1.2.3", "64:ff9b::a01:203", "2002:a01:203::"),
    ],
)
def test_which_addresses_are_not_public(address):
    assert not is_public(address)


async def test_a_name_passes_only_if_all_its_addresses_are_public():
    """The guard alone, which opens no socket."""
    public = ["11.22.33.44", "2a00::9", "64:ff9b::b16:212c"]

    async def resolve(host):
        return public if host == "public.test" else [*public, "127.0.0.1"]

    assert await Guard(resolve=resolve).addresses_of("public.test") == public
    with pytest.raises(InvalidInput, match="It is refused"):
        await Guard(resolve=resolve).addresses_of("mixed.test")
