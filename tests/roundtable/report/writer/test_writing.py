import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roundtable.agents.agent import ModelSettings
from roundtable.models.calls import Reply
from roundtable.models.tokens import tokens_in
from roundtable.report.content import Content, Gist, Option, PlanStep, Risk
from roundtable.report.writer.schemas import full_schema
from roundtable.report.writer.writing import UnreadableReport, read_content, report_prompt
from roundtable.sources import Source
from roundtable.talk.prompts import shared_messages
from tests.roundtable.report.talks import CHINESE, ENGLISH, TODAY


def _prompt(talk, **options):
    return report_prompt(talk.table, talk.turns, talk.reason, today=TODAY, **{"small": False} | options)


def _read(**fields) -> Content:
    return read_content(Reply(content=json.dumps({"recommendation": "Go."} | fields)))


def _longest(schema):
    if schema["type"] == "object":
        return {key: _longest(part) for key, part in schema["properties"].items()}
    if schema["type"] == "array":
        return [_longest(schema["items"])] * schema["maxItems"]
    return "x" * schema["maxLength"]


def _keys(value):
    if isinstance(value, dict):
        return {key: _keys(part) for key, part in value.items()}
    return _keys(value[0]) if isinstance(value, list) else None


def _schema_keys(schema):
    if "properties" in schema:
        return {key: _schema_keys(part) for key, part in schema["properties"].items()}
    return _schema_keys(schema["items"]) if "items" in schema else None


@pytest.mark.parametrize("small", [False, True])
def test_the_prompt_adds_one_message_to_the_shared_ones(small):
    *shared, last = _prompt(ENGLISH, small=small, fault="It was cut.").messages

    assert shared == shared_messages(ENGLISH.table, ENGLISH.turns, today=TODAY, small=small)
    assert last["role"] == "user"
    assert ENGLISH.table.writer.soul in last["content"]
    assert "It was cut." in last["content"]
    assert "previous reply" not in _prompt(ENGLISH, small=small).messages[-1]["content"]


def test_the_writer_is_told_who_objects_and_who_never_spoke():
    task = _prompt(CHINESE).messages[-1]["content"]

    assert "The table did not agree." in task
    assert "- customer (顾客代表): object - 在盲测" in task
    assert "- legal (法务与风险): never spoke\n" in task
    assert "in Chinese" in task


def test_the_writer_is_shown_the_cited_passages_first_in_a_bounded_room():
    def with_sources(count):
        many = [
            Source(number=n, title="a.pdf", passage=f"第{n}段" * 400, cited=n == count) for n in range(1, count + 1)
        ]
        return ENGLISH.but(turns=(ENGLISH.turns[3].model_copy(update={"sources": many}),))

    task, bare = (_prompt(with_sources(count)).messages[-1]["content"] for count in (200, 0))

    whole = "".join(message["content"] for message in _prompt(with_sources(200)).messages)
    assert whole.count('cite="[200]"') == 1
    assert whole.index('cite="[200]"') < whole.index('cite="[1]"')
    assert tokens_in(task) < tokens_in(bare) + 3000 < 4500
    assert ("cite none" in task, "cite none" in bare) == (False, True)


def test_references_that_come_as_fields_are_read_as_marks():
    content = _read(
        recommendation={"text": "Go.", "turns": [4, "T5"]},
        reasons=[{"reason": "Cheap", "sources": [1], "turns": []}, "[T4]"],
        risks=[{"risk": "Late", "turns": 6}],
    )

    assert (content.recommendation, content.reasons) == ("Go. [T4] [T5]", ("Cheap [1]",))
    assert content.risks == (Risk(risk="Late [T6]"),)


def test_the_schema_the_shape_in_the_prompt_and_the_content_agree():
    task = _prompt(ENGLISH).messages[-1]["content"]
    shape = json.loads(task[task.index("{\n") : task.index("\n}") + 2])
    content = ENGLISH.content.model_dump(mode="json", exclude={"goes_ahead"})  # Asked for only with a worksheet.

    assert _keys(shape) == _schema_keys(full_schema()) == _keys(content)


@pytest.mark.parametrize(("talk", "most_characters"), [(ENGLISH, 2000), (CHINESE, 800)])
def test_a_small_model_cannot_outrun_its_limit(talk, most_characters):
    writer = talk.table.writer.model_copy(update={"model_settings": ModelSettings(max_tokens=50)})
    prompt = _prompt(talk.but(table=talk.table.model_copy(update={"writer": writer})), small=True)
    longest = _longest(prompt.schema)

    assert len(json.dumps(longest)) < most_characters
    assert len(json.dumps(longest, indent=2)) < prompt.max_tokens
    assert len(read_content(Reply(content=json.dumps(longest))).plan) == 3


@pytest.mark.parametrize(
    "wrapping", ["%s", "```json\n%s\n```", "Here it is [1]:\n%s\nAnything else?", '{"report": %s}', "[%s]"]
)
@pytest.mark.parametrize("talk", [ENGLISH, CHINESE])
def test_content_is_found_in_its_wrapping(talk, wrapping):
    assert read_content(Reply(content=wrapping % talk.content.model_dump_json())) == talk.content


def test_snake_case_and_a_trailing_comma_are_read():
    text = ENGLISH.content.model_dump_json(by_alias=False)

    assert read_content(Reply(content=text[:-1] + ",}")) == ENGLISH.content


def test_values_of_the_wrong_shape_are_read_as_meant():
    content = _read(
        title=None,
        recommendation={"text": "Go.", "reasons": "- Cheap\n- 3.5 times faster"},
        options=[{"Name": "A", "pros": "Fast", "cons": None, "effort": 12, "chosen": "false"}, "B"],
        plan={"step": 1, "task": "Hire", "Done when": "Signed"},
        assumptions="None",
        gists={"finance": "Too dear."},
    )

    assert content == Content(
        recommendation="Go.",
        reasons=("Cheap", "3.5 times faster"),
        options=(Option(name="A", pros=("Fast",), cost="12"), Option(name="B")),
        plan=(PlanStep(action="Hire", done_when="Signed"),),
        gists=(Gist(seat="finance", gist="Too dear."),),
    )


@pytest.mark.parametrize(
    ("written", "level"),
    [("High", "high"), ("高", "high"), ("中等", "medium"), ("较低", "low"), ("unknown", None), (7, None)],
)
def test_levels(written, level):
    assert _read(risks=[{"risk": "Late", "impact": written}]).risks == (Risk(risk="Late", impact=level),)


def test_an_unusable_item_is_dropped_alone():
    assert _read(risks=[None, 3, {"impact": "high"}, [], {"risk": "Late"}]).risks == (Risk(risk="Late"),)


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        (Reply(content='{"recommendation": "Go."}', truncated=True), "cut off"),
        (Reply(), "no JSON"),
        (Reply(content="I recommend going."), "no JSON"),
        (Reply(content='{"title": "A plan"}'), "recommendation"),
        (Reply(content='{"recommendation": "..."}'), "recommendation"),
    ],
)
def test_an_unreadable_reply_says_what_was_wrong(reply, fault):
    with pytest.raises(UnreadableReport, match=fault):
        read_content(reply)


_ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["name", "pros", "action", "risk", "impact", "gist", "steps", "rows", "points"]), inner
        )
    ),
    max_leaves=6,
)


@given(st.sampled_from(sorted(full_schema()["properties"].keys() - {"recommendation"})), _ANY_JSON)
def test_no_other_field_can_spoil_the_recommendation(key, value):
    content = _read(**{key: value})

    assert content.recommendation == "Go."
    assert Content.model_validate_json(content.model_dump_json()) == content
