"""MCP servers, as real processes."""

import asyncio
import re
import sys

import psutil
import pytest

from roundtable.process.event_loop import new_loop
from tests.roundtable.tools.bench import call_of
from tests.support.mcp_server import TOKEN, http_server, stdio_entry
from tests.support.waiting import until

SILENT = {"command": "sh", "args": ["-c", "echo $$ >pid; while read line; do :; done"]}


@pytest.fixture(scope="module")
def remote():
    with http_server() as entries:
        yield entries


def names(toolbox):
    return [schema["function"]["name"] for schema in toolbox.schemas]


@pytest.mark.process
async def test_a_local_server_lives_as_long_as_the_toolbox(bench, monkeypatch):
    monkeypatch.setenv("ROUNDTABLE_API_KEY", "sk-not-for-servers")
    monkeypatch.setenv("SHOP_KEY", "shop-key-0123456789")
    bench.extend(mcpServers={"shop": stdio_entry(env={"LOGIN": "$SHOP_KEY", "PLACE": "pa$word and all"})})
    async with bench.open(tool_groups=("MCP:Shop",)) as toolbox:
        add = toolbox.schemas[0]["function"]
        assert (add["description"], add["parameters"]["required"]) == ("Add two numbers.", ["a", "b"])
        assert (await toolbox.call(call_of("shop_add", a="2", b=3))).text == "5"
        assert "image is left out" in (await toolbox.call(call_of("shop_photo"))).text

        refused = await toolbox.call(call_of("shop_stock", item="酒"))
        assert (refused.failed, "We do not sell 酒." in refused.text) == (True, True)

        for name, seen in {"LOGIN": "***", "PLACE": "pa$word and all", "ROUNDTABLE_API_KEY": "unset"}.items():
            assert (await toolbox.call(call_of("shop_variable", name=name))).text == seen
        server = psutil.Process(int((await toolbox.call(call_of("shop_process_id"))).text))
    assert not server.is_running()


@pytest.mark.parametrize("transport", ["http", "sse"])
async def test_a_remote_server_gets_its_headers_and_outlives_a_time_out(bench, remote, transport, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", TOKEN)
    entry = remote[transport] | {"headers": {"Authorization": "Bearer $SHOP_TOKEN"}}
    bench.extend(mcpServers={"shop": entry, "hasty": entry | {"tool_call_timeout": 0.05}})
    async with bench.open() as toolbox:
        assert "timed out" in (await toolbox.call(call_of("hasty_hang"))).text
        assert (await toolbox.call(call_of("shop_stock", item="茶"))).text == "茶: 12 in stock"


async def test_an_agent_gets_only_the_servers_that_it_names_and_that_are_on(bench, remote):
    bench.switch_on()
    bench.extend(mcpServers={"a": remote["http"], "b": remote["http"], "off": SILENT | {"enabled": False}})
    for groups, servers in ((None, {"a", "b"}), (("mcp:b", "mcp:off"), {"b"}), ((), set())):
        assert {name.partition("_")[0] for name in await bench.offered(tool_groups=groups)} == servers
    assert not (bench.home / "pid").exists()


async def test_every_tool_has_a_name_of_its_own_that_providers_accept(bench, remote):
    bench.extend(mcpServers=dict.fromkeys(["商店", "仓库", "x" * 70, "12306"], remote["http"]))
    async with bench.open(tool_groups=None) as toolbox:
        adders = [each["function"]["name"] for each in toolbox.schemas if "Add two" in each["function"]["description"]]
        assert [(await toolbox.call(call_of(name, a=1, b=1))).text for name in adders] == ["2"] * 4
        assert all(re.fullmatch(r"[A-Za-z_][\w-]{0,63}", name, re.ASCII) for name in names(toolbox))


@pytest.mark.process
async def test_broken_servers_are_logged_and_do_not_stop_the_rest(bench, remote, sites, caplog):
    dying = {"command": sys.executable, "args": ["-c", f"raise SystemExit('Bad {TOKEN}')"], "env": {"API_KEY": TOKEN}}
    broken = {
        "missing": ({"command": "no-such-program"}, "no-such-program: No such file"),
        "dying": (dying, "It last said: Bad ***"),
        "silent": (SILENT | {"start_timeout": 0.2}, "did not answer within 0.2 s"),
        "locked": (remote["sse"] | {"headers": {}}, "HTTP 401"),
        "barred": (remote["http"] | {"headers": {}}, "401"),
        "astray": ({"url": f"{sites.url}/mcp?key={TOKEN}"}, "cannot be used"),
        "unset": (stdio_entry(env={"A": "${NO_SUCH_KEY}"}), "$NO_SUCH_KEY is not set"),
        "empty": ({"type": "streamable-http"}, "it needs url"),
        "signed": (remote["http"] | {"oauth": {"client_id": "$NO_SUCH_ID"}}, "oauth is not supported"),
        "shapeless": ("npx shop", "expected keys with values"),
    }
    bench.extend(mcpServers={name: entry for name, (entry, _) in broken.items()} | {"shop": remote["http"]})
    assert (await bench.call("shop_add", a=1, b=2)).text == "3"
    for name, (_, cause) in broken.items():
        assert cause in next(message for message in caplog.messages if f" {name}: " in message)
    assert TOKEN not in caplog.text


def test_a_server_that_dies_in_a_call_fails_that_call_alone_on_the_workers_loop(bench):
    async def turn():
        async with bench.open() as toolbox:
            calls = (call_of("shop_crash"), call_of("shop_add", a=1, b=1), call_of("ls"))
            return [await toolbox.call(call) for call in calls]

    bench.extend(mcpServers={"shop": stdio_entry()})
    with asyncio.Runner(loop_factory=new_loop) as runner:
        crash, after, other = runner.run(turn())
    assert (crash.failed, after.failed, other.failed) == (True, True, False)
    assert "The MCP server" in crash.text
    assert "The MCP server" in after.text


async def test_cancelling_while_a_server_starts_ends_it(bench):
    bench.extend(mcpServers={"silent": SILENT})
    opening, file = asyncio.create_task(bench.offered()), bench.home / "pid"
    server = psutil.Process(int(await asyncio.to_thread(until, lambda: file.exists() and file.read_text())))
    opening.cancel()
    with pytest.raises(asyncio.CancelledError):
        await opening
    assert not server.is_running()


async def test_a_broken_file_leaves_the_other_groups(bench, caplog):
    (bench.home / "extensions_config.json").write_text('{\n"mcpServers": {,}}')
    assert "read_file" in await bench.offered()
    assert "extensions_config.json, line 2" in caplog.text
