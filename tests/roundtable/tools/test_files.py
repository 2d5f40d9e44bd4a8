"""The groups `file:read` and `file:write`, and their paths."""

import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roundtable.errors import InvalidInput
from roundtable.tools.paths import clean_path


@pytest.mark.parametrize(
    "root", ["", "/", "./", "/workspace/", "/mnt/user-data/workspace/", "/mnt/user-data/outputs/", " .//"]
)
def test_every_spelling_of_the_root_means_the_workspace(root):
    assert clean_path(f"{root}方案/plan v2.md") == "方案/plan v2.md"


@pytest.mark.parametrize(
    "path",
    ["..", "a/../../b", "/workspace/../a", "a/ .. /b", "a\\b", "C:/a", "/c:a", "a\0", "a\nb", "a" * 256, "", "/"],
)
def test_no_path_leaves_the_workspace(path):
    with pytest.raises(InvalidInput):
        clean_path(path)


@given(st.lists(st.sampled_from(["/", ".", "..", " ", "a", "workspace", "C:", "\\", "e\u0301"])).map("".join))
def test_a_clean_path_stays_as_it_is(text):
    with suppress(InvalidInput):
        text = clean_path(text)
        assert not {"", ".", ".."} & set(text.split("/"))
        assert clean_path(text) == text


async def test_a_file_is_written_listed_and_read(bench):
    assert (await bench.call("ls")).text == "The workspace is empty."
    written = await bench.call("write_file", path="/mnt/user-data/outputs/报告/总结.md", content="# 总结\n")
    await bench.call("write_file", path="报告二.md", content="")

    assert written.written == ("报告/总结.md",)
    assert (await bench.call("ls", path=".")).text == "报告/总结.md (9 bytes)\n报告二.md (0 bytes)"
    assert (await bench.call("ls", path="报告/")).text == "报告/总结.md (9 bytes)"
    assert (await bench.call("read_file", path="./报告/总结.md")).text == "# 总结\n"
    assert (await bench.call("read_file", path="报告二.md")).text == "报告二.md is empty."


async def test_a_long_file_is_read_in_parts(bench):
    text = "".join(f"{number}行" for number in range(6000))
    bench.workspace.contents["long.txt"] = text.encode()
    read, offset = "", 0
    while offset is not None:
        part, _, note = (await bench.call("read_file", path="long.txt", offset=offset)).text.partition("\n")
        read, offset = read + part, re.search(r"offset (\d+)", note)[1] if note else None
    assert read == text


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("read_file", {"path": "gone.md"}, "no file gone.md"),
        ("read_file", {"path": "chart.png"}, "not text"),
        ("read_file", {"path": "a.md", "offset": 9}, "outside the text"),
        ("ls", {"path": "gone"}, "no folder gone"),
        ("write_file", {"path": "../a.md", "content": ""}, "inside the workspace"),
        ("write_file", {"path": "notes/", "content": ""}, "names a folder"),
        ("write_file", {"path": "a.md/b.md", "content": ""}, "share a name"),
    ],
)
async def test_a_refusal_names_its_cause(bench, tool, arguments, cause):
    bench.workspace.contents = {"a.md": b"a", "chart.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\0\xff"}
    outcome = await bench.call(tool, **arguments)
    assert (outcome.failed, outcome.written) == (True, ())
    assert cause in outcome.text
