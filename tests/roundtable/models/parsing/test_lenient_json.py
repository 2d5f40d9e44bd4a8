import json
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roundtable.models.parsing.lenient_json import read_json

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ('```json\n{"a": 1}\n```', {"a": 1}),
        ('As [1] and {this} show: {"a": [1, 2]} Hope it helps [2].', {"a": [1, 2]}),
        ('Not {"a": "a long example"} but\n```json\n{"a": 2}\n```', {"a": 2}),
        ('{"a": ["x,]", 2,],}', {"a": ["x,]", 2]}),
        (r'{"a": "see \upcite{x}, \beta \times 2\nnext"}', {"a": "see \\upcite{x}, \\beta \\times 2\nnext"}),
        ('{"a": "one\ntwo"}', {"a": "one\ntwo"}),
        (json.dumps(json.dumps({"a": "中"})), {"a": "中"}),
        ("{'a': 'x}', b: True}", {"a": "x}", "b": True}),
        ('{"a": "he said "no" twice", "b": 1}', {"a": 'he said "no" twice', "b": 1}),
        ("{“a”：“好”，“b”：“坏”}", {"a": "好", "b": "坏"}),
        ('{"a": {"b": 1}', {"a": {"b": 1}}),
        (r'{"a": "\ud83d"}', {"a": "\ufffd"}),
        ("[1]", [1]),
        ("[]", []),
        ("false", False),
    ],
)
def test_json_is_read_as_meant(text, meant):
    assert read_json(text) == meant


@pytest.mark.parametrize(
    "text", ["", "No JSON here.", "See [1] and [the notes].", '{"a": "cut', '{"a": [{"b": 1}, {"b": "cu']
)
def test_prose_and_cut_json_are_none(text):
    assert read_json(text) is None


def test_a_long_reply_is_still_mended():
    rows = ", ".join(['{"text": "a row"}'] * 5000)
    assert read_json(f'{{"rows": [{rows},]}}') == {"rows": [{"text": "a row"}] * 5000}


@pytest.mark.parametrize("unit", ["{", "[", "(", '"', "' ", "\\", " ", '{"a":', '{"a":"[', "{a:} ", "a "])
@pytest.mark.parametrize("length", [8_000, 100_000])
def test_junk_takes_bounded_time(unit, length):
    started = time.process_time()
    read_json('{"k":' + unit * (length // len(unit)) + "}")
    assert time.process_time() - started < 5


@given(st.dictionaries(st.text(), VALUES, max_size=4), st.sampled_from(["%s", "So:\n```json\n%s\n```\nBye"]))
def test_valid_json_is_never_altered(value, frame):
    assert read_json(frame % json.dumps(value)) == value


@given(st.text("{}[]\"':,\\ \nau1d8(/*-"))
def test_whatever_is_read_can_be_stored(text):
    assert json.dumps(read_json('{"' + text + "}"), ensure_ascii=False).encode()
