from hypothesis import given
from hypothesis import strategies as st

from roundtable.report.changes import changes_between
from roundtable.report.content import Content
from tests.roundtable.report.talks import CHINESE, ENGLISH, WORKSHEET

REPORT = ENGLISH.report()


def advising(text):
    return REPORT.model_copy(update={"content": Content(recommendation=text)})


@given(st.text("ab 租金1,", max_size=30), st.text("ab 租金1,", max_size=30))
def test_the_pieces_make_up_both_texts(before, after):
    change = changes_between(advising(before), advising(after)).recommendation
    for left_out, text in (("added", change.before), ("removed", change.after)):
        assert "".join(each.text for each in change.pieces if each.kind != left_out) == text


def test_a_figure_is_replaced_whole():
    pieces = changes_between(
        advising("月租不超过 43,700 元就签。"), advising("月租不超过 43,900 元就签。")
    ).recommendation.pieces
    assert [(each.kind, each.text.strip()) for each in pieces if each.kind != "same"] == [
        ("removed", "43,700"),
        ("added", "43,900"),
    ]


def test_nothing_differs_from_itself():
    changes = changes_between(*[CHINESE.but(worksheet=WORKSHEET).report()] * 2)
    assert not any(each.changed for each in (changes.recommendation, changes.proposal, changes.tally, *changes.ballots))
    assert changes.figures == ()


def test_with_no_worksheet_the_figures_of_the_text_are_compared():
    before, after = (ENGLISH.but(content=Content(recommendation=f"Pay {sum_}.")).report() for sum_ in ("£500", "£700"))
    assert [(each.before, each.after) for each in changes_between(before, after).figures] == [
        ("£500", None),
        (None, "£700"),
    ]
