import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roundtable.talk.replies.positions import split_position
from roundtable.talk.turns import Position

BODY = "The numbers hold.\n\n```\nmargin = 0.3\n```"


@pytest.mark.parametrize(
    ("line", "stance", "reason"),
    [
        ("POSITION: agree - it pays", "agree", "it pays"),
        ("**POSITION: object — too dear**", "object", "too dear"),
        ("**Position:** Reserve – cash is thin", "reserve", "cash is thin"),
        ("## position: **AGREE**, it pays", "agree", "it pays"),
        ("- POSITION: agree", "agree", ""),
        ("> POSITION: object: too dear", "object", "too dear"),
        ("`POSITION: agree - it pays`", "agree", "it pays"),
        ("[POSITION: agree - it pays]", "agree", "it pays"),
        ("```text\nPOSITION: agree - it pays\n```", "agree", "it pays"),
        ("---\nPOSITION: agree (it pays)\n\n---\n", "agree", "it pays"),
        ("POSITION: object\r\nReason: too dear\r\n", "object", "too dear"),
        ("### Position\nObject - too dear", "object", "too dear"),
        ("POSITION: disagree - too dear", "object", "too dear"),
        ("POSITION: agree with reservations - cash", "reserve", "cash"),
        ("POSITION: agree - reserve some cash", "agree", "reserve some cash"),
        ('POSITION: object - "POSITION: agree" is rash', "object", '"POSITION: agree" is rash'),
        ("POSITION: agree only if the rent is capped", "reserve", "only if the rent is capped"),
        ("POSITION: agree - provided that it is capped", "reserve", "provided that it is capped"),
        ("POSITION: agree - if we wait, we lose the site", "agree", "if we wait, we lose the site"),
        ("POSITION: agree with the proposal", "agree", "with the proposal"),
        ("POSITION: agree - I no longer object", "agree", "I no longer object"),
        ("立场：同意，但前提是租金封顶", "reserve", "但前提是租金封顶"),
        ("立场：同意开店，现金充足", "agree", "开店，现金充足"),
        ("立场：同意", "agree", ""),
        ("**立场**：反对——成本太高。", "object", "成本太高。"),
        ("【立场】保留意见，现金不足", "reserve", "现金不足"),
        ("立场：不同意 - 成本太高", "object", "成本太高"),
        ("我的立场：有保留地同意\n\n理由：现金不足", "reserve", "现金不足"),
    ],
)
def test_the_closing_line_is_taken_off(line, stance, reason):
    assert split_position(f"{BODY}\n\n{line}") == (BODY, Position(stance=stance, reason=reason))


@pytest.mark.parametrize(
    ("text", "body"),
    [
        ("It is too dear. **POSITION: object - cost**", "It is too dear."),
        ("It is too dear POSITION: object - cost", "It is too dear"),
        ("It is **too dear.** POSITION: object - cost", "It is **too dear.**"),
        ("成本太高。立场：反对，cost", "成本太高。"),
        ("> POSITION: agree - fine\n\nNo.\nPOSITION: object - cost", "> POSITION: agree - fine\n\nNo."),
        ("> POSITION: agree\nPOSITION: object - cost", "> POSITION: agree"),
        ("POSITION: agree\nPOSITION: object - cost", "POSITION: agree"),
        ("POSITION: object - cost", "cost"),
    ],
)
def test_what_is_left_of_the_text(text, body):
    assert split_position(text) == (body, Position(stance="object", reason="cost"))


@pytest.mark.parametrize(
    "text",
    [
        "",
        "No line at all.\n",
        "立场：支持不了，现金不够",
        "立场：同意反方的意见",
        "立场：同意推迟，反对签约",
        "立场：同意与否取决于租金，目前我反对",
        "POSITION: Agree to disagree - I oppose this",
        "POSITION: agree with the sceptic",
        "POSITION: objection withdrawn",
        "Fine.\nPOSITION: agree|reserve|object - reason",
        "Fine.\nPOSITION: agree / reserve / object",
        "Fine.\nPOSITION: agree, reserve or object",
        "好。\n立场：同意|保留|反对",
        "Fine.\nPOSITION: objective analysis is due",
        '"POSITION: object - too dear"\n\nThat was finance, and I see it otherwise.',
        "财务写道：\n立场：反对 - 太贵\n\n我不这么看。",
        "> POSITION: object\n\nThat was finance.",
        "Finance wrote:\n> POSITION: object - too dear",
        'Finance ended on "Too dear. POSITION: object - cost"',
        "I note finance's position: object to everything.",
        "我注意到财务的立场：反对。",
    ],
)
def test_echoes_and_quotations_are_no_position(text):
    assert split_position(text) == (text, None)


@pytest.mark.parametrize(
    ("text", "body"),
    [
        ("成本太高。\n立场：反对 - cost\n以上仅供参考", "成本太高。\n\n以上仅供参考"),
        (
            "Too dear.\n\n**POSITION: object - cost**\n\nI hope that helps.\nAsk me more.",
            "Too dear.\n\nI hope that helps.\nAsk me more.",
        ),
        ("POSITION: object - cost\n\nThe rent is high.\n\n```\n9 * 12\n```", "The rent is high.\n\n```\n9 * 12\n```"),
        ("No.\nPOSITION: object\nReason: cost\n\nThanks.", "No.\n\nThanks."),
        ("No.\n```\nPOSITION: object - cost\n```\nThanks.", "No.\n\nThanks."),
        (
            "POSITION: agree - so far\nBut look.\nPOSITION: object - cost\nThanks.",
            "POSITION: agree - so far\nBut look.\n\nThanks.",
        ),
        ("POSITION: object - cost\nLegal wrote:\n> POSITION: agree - fine", "Legal wrote:\n> POSITION: agree - fine"),
        (
            "POSITION: object - cost\n\n> POSITION: agree - fine\n\nSo says legal.",
            "> POSITION: agree - fine\n\nSo says legal.",
        ),
        (
            "POSITION: object - cost\n\nUnlike legal:\n> POSITION: agree - fine",
            "Unlike legal:\n> POSITION: agree - fine",
        ),
        (
            "POSITION: object - cost\nLegal closed on `POSITION: agree`, wrongly.",
            "Legal closed on `POSITION: agree`, wrongly.",
        ),
        ("I will close with:\nPOSITION: object - cost", "I will close with:"),
    ],
)
def test_the_line_counts_wherever_it_stands_and_the_last_that_is_not_quoted_wins(text, body):
    assert split_position(text) == (body, Position(stance="object", reason="cost"))


@pytest.mark.parametrize("unit", ["POSITION: agree ", "POSITION:", "*", " ", "\n", "-", "立场：同意|"])
def test_time_is_linear(unit):
    started = time.process_time()
    split_position(f"{unit * 50_000}x POSITION: agree{unit * 50_000}x")
    assert time.process_time() - started < 3


@given(st.text(), st.sampled_from(["agree", "reserve", "object"]))
def test_the_line_as_instructed_is_read_after_any_text(body, stance):
    text, position = split_position(f"{body}.\nPOSITION: {stance} - my grounds")
    assert position == Position(stance=stance, reason="my grounds")
    assert "POSITION" not in text
