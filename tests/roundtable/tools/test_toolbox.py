"""Who gets which tools, and what becomes of a call."""

import asyncio
import subprocess
import sys

import pytest

from roundtable.limits import MAX_TOOL_OUTPUT_CHARS
from roundtable.search.hits import Hit
from roundtable.sources import Find
from roundtable.tools.arguments import parameters
from roundtable.tools.tool import Kit, Outcome, Tool
from roundtable.tools.toolbox import Toolbox
from tests.roundtable.tools.bench import call_of

DEFAULT = ["knowledge_search", "read_document", "query_table", "calculate", "ls", "read_file", "write_file"]


def toolbox_of(run, schema=None, **kit):
    return Toolbox([Kit((Tool("probe", "", schema or parameters({}), run),), **kit)])


def hit(passage, **place):
    return Hit(document_id="d1", file_name="预算.pdf", passage=passage, score=1, coverage=1, **place)


@pytest.mark.parametrize(
    ("on", "named", "tools"),
    [
        (None, None, DEFAULT),
        (None, (), []),
        ((), None, []),
        (
            None,
            ("File:Write", "KNOWLEDGE", "bash", "web", "unheard-of"),
            ["knowledge_search", "read_document", "query_table", "write_file"],
        ),
        (("FILE:WRITE", "file:read"), None, ["ls", "read_file", "write_file"]),
        (("file:read",), ("knowledge",), []),
    ],
)
async def test_an_agent_gets_the_groups_that_it_names_and_that_are_on(bench, on, named, tools):
    if on is not None:
        bench.switch_on(*on)
    assert await bench.offered(tool_groups=named) == tools


async def test_a_tool_that_was_not_offered_is_refused(bench):
    async with bench.open(tool_groups=("file:read",)) as toolbox:
        outcome = await toolbox.call(call_of("write_file", path="a", content="b"))
        assert (toolbox.has("write_file"), toolbox.has("functions.Read\\_File"), toolbox.guidance) == (False, True, "")
    assert outcome.failed
    assert "ls, read_file" in outcome.text
    assert not bench.workspace.contents


@pytest.mark.parametrize(
    "written",
    [
        '```json\n{"path": "a.md", "content": " 好\\n"}\n```',
        '{"path": "a.md", "content": " 好\\n",}',
        '{"path": {"description": "a.md", "type": "string"}, "content": {"description": " 好\\n", "type": "string"}}',
        '"{\\"path\\": \\"a.md\\", \\"content\\": \\" 好\\\\n\\"}"',
        '{"description": "why I write", "path": "a.md", "content": " 好\\n"}',
    ],
)
async def test_arguments_are_read_as_meant(bench, written):
    assert not (await bench.call("write_file", written)).failed
    assert bench.workspace.contents == {"a.md": " 好\n".encode()}


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("write it, please", "cannot be read"),
        ('{"path": "a.md", "content": "cut sho', "cannot be read"),
        ("[1, 2]", "cannot be read"),
        ("", "missing: path, content"),
        ('{"path": "a.md", "content": null}', "missing: content"),
        ('{"path": ["a.md"], "content": ""}', "path must be a JSON string"),
    ],
)
async def test_bad_arguments_are_told_to_the_model(bench, written, cause):
    outcome = await bench.call("write_file", written)
    assert outcome.failed
    assert cause in outcome.text
    assert not bench.workspace.contents


async def test_values_sent_as_strings_take_their_declared_types():
    async def echo(arguments):
        return Outcome(text=repr(list(arguments.values())))

    schema = parameters({kind: {"type": kind} for kind in ("integer", "boolean", "array", "string")})
    call = call_of("probe", integer="3", boolean="False", array='["a"]', string=7)
    assert (await toolbox_of(echo, schema).call(call)).text == "[3, False, ['a'], '7']"


async def test_a_fault_shows_no_key_to_the_model_or_the_log(caplog):
    key = "sk-0123456789"

    async def fail(arguments):
        raise ValueError(f"bad key {key}")

    outcome = await toolbox_of(fail, secrets=(key,)).call(call_of("probe"))
    assert outcome == Outcome(text="probe failed (ValueError).", failed=True)
    assert "bad key ***" in caplog.text


async def test_a_call_times_out_and_cancellation_passes_through():
    started = asyncio.Event()

    async def hang(arguments):
        started.set()
        await asyncio.Future()

    call = asyncio.create_task(toolbox_of(hang).call(call_of("probe")))
    await started.wait()
    call.cancel()
    with pytest.raises(asyncio.CancelledError):
        await call
    outcome = await toolbox_of(hang, seconds=0).call(call_of("probe"))
    assert outcome == Outcome(text="probe timed out after 0 s.", failed=True)


async def test_output_is_capped_fairly_and_can_be_stored():
    async def flood(arguments):
        finds = (Find(title="long", passage="长" * 50_000), Find(title="short\0", passage="kept \ud83d whole"))
        return Outcome(text="x\0" * 50_000, finds=finds)

    outcome = await toolbox_of(flood).call(call_of("probe"))
    size = len(outcome.text) + sum(len(find.title + find.passage) for find in outcome.finds)
    assert MAX_TOOL_OUTPUT_CHARS - 5 < size <= MAX_TOOL_OUTPUT_CHARS
    assert "Cut short" in outcome.text
    assert outcome.finds[1].passage == "kept \ufffd whole"
    assert "\\u0000" not in outcome.model_dump_json()


async def test_knowledge_gives_five_finds_or_says_that_there_are_none(bench):
    bench.knowledge.hits = [hit(f"预算 {page}", page=page) for page in range(1, 9)]
    found = await bench.call("knowledge_search", query="预算")
    assert found.finds == tuple(map(Find.of, bench.knowledge.hits[:5]))

    nothing = await bench.call("knowledge_search", query="weather")
    assert (nothing.finds, nothing.failed) == ((), False)
    assert "Nothing was found" in nothing.text
    assert (await bench.call("knowledge_search", query=" ")).failed


@pytest.mark.process
def test_the_toolbox_imports_nothing_heavy():
    heavy = "{'mcp', 'trafilatura', 'pypdf', 'litellm', 'lxml', 'aiohttp'}"
    code = f"import sys, roundtable.tools.toolbox; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
