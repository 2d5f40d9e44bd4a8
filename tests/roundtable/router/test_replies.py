"""What the router and the check write, however they write it."""

import pytest

from roundtable.models.calls import Reply, ToolCall
from roundtable.router.inquiry import set_inquiry
from roundtable.router.replies import Unreadable, read_choice, read_queries, read_verdict
from roundtable.settings import Settings


@pytest.fixture
def modes(tmp_path):
    return set_inquiry(Settings(home=tmp_path, model="openai/any"), "Why?", "router", None, None).modes


def called(arguments):
    return Reply(tool_calls=(ToolCall(name="select_mode", arguments=arguments),))


@pytest.mark.parametrize(
    "reply",
    [
        called('{"mode": "RAG"}'),
        called('```json\n{"mode": " rag ", "reason": null,}\n```'),
        called('{"mode": "知识库问答"}'),
        Reply(content='<tool_call>{"name": "select_mode", "arguments": {"mode": "rag"}}</tool_call>'),
        Reply(content="select_mode --mode rag"),
        Reply(content="`rag`"),
    ],
)
def test_a_mode_is_read_as_meant(modes, reply):
    assert read_choice(reply, modes).mode == "rag"


@pytest.mark.parametrize("reply", [called('{"mode": null}'), called("{}"), Reply(), Reply(content="Not rag, I think.")])
def test_no_mode_is_guessed(modes, reply):
    with pytest.raises(Unreadable, match="bigMode, deerFlow"):
        read_choice(reply, modes)


@pytest.mark.parametrize(
    ("written", "passed", "missing"),
    [
        ('{"passed": true, "missing_parts": ["none"]}', True, ()),
        ('Here:\n```json\n{"passed": "True", "reason": "ok",}\n```', True, ()),
        ('{"passed": "false", "missing_parts": "the price"}', False, ("the price",)),
        ('{"passed": false, "missing_parts": "[\\"a\\", \\"b\\"]"}', False, ("a", "b")),
        ('{"passed": true, "missing_parts": ["the price"]}', False, ("the price",)),
    ],
)
def test_a_verdict_is_read_as_meant(written, passed, missing):
    verdict = read_verdict(Reply(content=written))
    assert (verdict.passed, verdict.missing_parts) == (passed, missing)


@pytest.mark.parametrize(
    "reply",
    [
        Reply(content='{"passed": null}'),
        Reply(content='{"passed": true} or rather {"passed": false}'),
        Reply(content='{"passed": true, "missing_parts": [', truncated=True),
        Reply(reasoning='{"passed": true}'),
    ],
)
def test_a_doubtful_verdict_is_unreadable(reply):
    with pytest.raises(Unreadable):
        read_verdict(reply)


@pytest.mark.parametrize(
    ("written", "queries"),
    [
        ('["rents 2026", "租金"]', ("rents 2026", "租金")),
        ("Rents fell [1, 2].", ()),
        ('Of [1, 2, 3, 4, 5, 6, 7, 8, 9] I would try {"queries": ["rents"]}', ("rents",)),
    ],
)
def test_a_plan_holds_queries_and_no_citations(written, queries):
    assert read_queries(Reply(content=written)) == queries
