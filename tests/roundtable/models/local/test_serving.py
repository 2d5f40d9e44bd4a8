"""The server's life, on a model that loads at once."""

import asyncio
from urllib.parse import urlsplit

import httpx
import psutil
import pytest

from roundtable.models.calls import PermanentFault
from roundtable.models.local import endpoint, prepare
from roundtable.settings import Settings
from tests.roundtable.models.local.tiny_llama import CONTEXT, TEMPLATE, tiny_llama
from tests.support.processes import command_of, is_alive
from tests.support.waiting import until

pytestmark = pytest.mark.process

HELLO = {"messages": [{"role": "user", "content": "Hello"}], "max_tokens": 1, "grammar": 'root ::= "a"'}


@pytest.fixture
def settings(hub, tmp_path):
    """Names a model that no other test has served."""
    name = f"tiny/{tmp_path.name}"
    hub.repositories[name] = tiny_llama()
    earlier = servers()
    yield Settings(local_model=name)
    for process in servers() - earlier:
        process.kill()
        until(lambda process=process: not is_alive(process), "the server to end")


def servers() -> set[psutil.Process]:
    return {child for child in psutil.Process().children() if "".join(command_of(child)).endswith("server.py")}


def process_of(served) -> psutil.Process:
    address = ("127.0.0.1", urlsplit(served.api_base).port)
    return next(child for child in servers() if address in [link.laddr for link in child.net_connections()])


def say_hello(served, key=None, **headers) -> httpx.Response:
    headers["Authorization"] = f"Bearer {key or served.api_key}"
    return httpx.post(f"{served.api_base}/chat/completions", json=HELLO, headers=headers, timeout=60)


def status_of(url) -> int:
    return httpx.get(url).status_code


async def test_only_the_holder_of_the_key_is_served(settings):
    served = await endpoint(settings)
    process = process_of(served)
    answer = say_hello(served, Origin="https://example.test")

    assert answer.status_code == 200
    assert not answer.headers.get("Access-Control-Allow-Origin")
    assert say_hello(served, key="another").status_code == 401
    assert status_of(served.api_base.removesuffix("/v1") + "/props") == 401
    assert status_of(served.api_base.removesuffix("v1")) == 404  # No web UI.
    assert served.api_key not in repr((served, process.cmdline(), process.environ()))


async def test_the_window_is_no_longer_than_the_model_was_trained_on(settings):
    assert (await endpoint(settings)).context_window == CONTEXT


async def test_the_template_is_told_not_to_think(hub, settings):
    switch = "{% if enable_thinking is defined and enable_thinking is false %}NO-THINKING{% endif %}"
    hub.repositories[settings.local_model] = tiny_llama(template=TEMPLATE + switch)
    served = await endpoint(settings)

    async with httpx.AsyncClient(headers={"Authorization": f"Bearer {served.api_key}"}) as client:
        answer = await client.post(served.api_base.replace("/v1", "/apply-template"), json=HELLO)

    assert answer.json()["prompt"] == "HelloNO-THINKING"


async def test_callers_share_one_start_that_survives_a_cancelled_one(hub, settings):
    earlier = servers()
    hub.downloads_may_end.clear()
    first, *others = [asyncio.create_task(endpoint(settings)) for _ in range(4)]
    assert await asyncio.to_thread(hub.download_begun.wait, 60)
    first.cancel()
    await asyncio.wait([first])
    hub.downloads_may_end.set()

    (served,) = set(await asyncio.gather(*others))

    assert first.cancelled()
    assert servers() - earlier == {process_of(served)}
    assert await endpoint(settings) == served


async def test_a_dead_server_is_started_again(settings):
    process = process_of(await endpoint(settings))
    process.kill()
    process.wait(30)

    assert say_hello(await endpoint(settings)).status_code == 200


def test_the_server_ends_with_a_killed_parent(settings, python):
    parent = python(
        "import asyncio, signal\n"
        f"print(asyncio.run(local.endpoint(Settings(local_model={settings.local_model!r}))), flush=True)\n"
        "signal.pause()"
    )
    assert "127.0.0.1" in parent.stdout.readline()
    (server,) = psutil.Process(parent.pid).children()

    parent.kill()

    assert until(lambda: not is_alive(server), "the server to end")


async def test_a_failure_to_prepare_is_permanent_but_not_remembered(hub, settings):
    hub.listing_status[settings.local_model] = 403
    with pytest.raises(PermanentFault, match=r"HTTP 403.*ROUNDTABLE_MODEL"):
        await endpoint(settings)

    hub.listing_status.clear()
    assert say_hello(await endpoint(settings)).status_code == 200


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:-5000], "corrupted or incomplete"),
        (lambda data: data.replace(b"llama", b"camel"), "unknown model architecture: 'camel'"),
    ],
)
async def test_a_file_that_does_not_load_is_explained(settings, tmp_path, damage, cause):
    path = tmp_path / "broken.gguf"
    path.write_bytes(damage(prepare(settings).path.read_bytes()))

    with pytest.raises(PermanentFault, match=f"broken.gguf.*{cause}.*ROUNDTABLE_MODEL"):
        await endpoint(Settings(local_model=str(path)))
