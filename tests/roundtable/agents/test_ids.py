import pytest

from roundtable.agents.ids import clean_id
from roundtable.errors import InvalidInput


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" Tax-Adviser_2\n", "tax-adviser_2"),
        ("税务顾问", "税务顾问"),
        ("Cafe\u0301", "caf\u00e9"),
        ("a" * 64, "a" * 64),
    ],
)
def test_an_id_has_one_spelling(text, expected):
    assert clean_id(text) == expected


@pytest.mark.parametrize("text", ["", " ", "../x", "..", "a/b", "a\\b", "a b", "a\0", "a\nb", "a" * 65, "User"])
def test_what_cannot_be_an_id_is_refused(text):
    with pytest.raises(InvalidInput, match="cannot be an agent id"):
        clean_id(text)
