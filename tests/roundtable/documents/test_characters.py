import pytest

from roundtable.documents.characters import clean


@pytest.mark.parametrize(
    ("written", "seen"),
    [
        ("每\u2f49租\u2fa6", "每月租金"),
        ("\u2ed4\u2ec5\u2ed3\u2ea0\u2ee9\u2f3e", "门见长民黄户"),
        ("\uf90a\uf98e", "金年"),
        ("o\ufb03ce \ufb02oor", "office floor"),
        ("4\xa0200\u202fkg", "4 200 kg"),
        ("in\xadsur\u200bance\ufeff", "insurance"),
        ("\x1b[31mred\x1b[0m\x00 [1m", "red [1m"),
    ],
)
def test_characters_become_those_that_they_look_like(written, seen):
    assert clean(written) == seen


def test_what_means_something_else_when_flattened_is_kept():
    text = "10⁶ m² H₂O ① ½ ㎡ （一），：；！　™\t\n"
    assert clean(text) == text
