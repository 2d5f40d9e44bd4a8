import pytest
from hypothesis import given
from hypothesis import strategies as st

from roundtable.models.parsing.thinking import ThinkingSplitter


def split(pieces):
    splitter = ThinkingSplitter()
    shown = "".join(splitter.feed(piece) for piece in pieces) + splitter.flush()
    return splitter.content, splitter.reasoning, shown


@pytest.mark.parametrize(
    ("text", "content", "reasoning"),
    [
        ("Buy.", "Buy.", ""),
        ("\n<think>\n便宜吗？\n</think>\n\n买。", "买。", "便宜吗？"),
        ("<think></think>Buy.", "Buy.", ""),
        ("<think>a</think>Buy <think>b</think>now.", "Buy now.", "ab"),
        ("<think>a</think>Buy.</think>", "Buy.", "a"),
        ("<think>never closed </thi", "", "never closed </thi"),
        ("Buy if price < value, or <thin", "Buy if price < value, or <thin", ""),
        ("Strip `<think>` and `</think>` first.", "Strip `<think>` and `</think>` first.", ""),
    ],
)
def test_thought_is_kept_apart_and_never_shown(text, content, reasoning):
    assert split([text]) == split(text) == (content, reasoning, content)


def test_a_lone_closing_tag_makes_thought_of_what_came_before():
    assert split(['{"a": 1}</th', "ink> Buy."])[:2] == ("Buy.", '{"a": 1}')


@given(st.lists(st.sampled_from(["<think>", "</think>", "<", "/", "think>", "`", " ", "a"])), st.integers(1, 9))
def test_where_the_chunks_are_cut_makes_no_difference(parts, size):
    text = "".join(parts)
    pieces = [text[start : start + size] for start in range(0, len(text), size)]
    assert split(pieces)[:2] == split([text])[:2]
