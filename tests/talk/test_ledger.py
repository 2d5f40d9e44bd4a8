import pytest

from roundtable.talk.ledger import split_ledger
from roundtable.talk.turns import Ledger


@pytest.mark.parametrize(
    "lines",
    [
        "SETTLED: one shop\nOPEN: the rent\nOPEN: staff",
        "- **Settled:** one shop\r\n- **Open**: the rent\r\n- **Open**: staff",
        "**Settled:**\n- one shop\n\n**Open:**\n1. the rent\n2. staff",
        "已定：one shop\n【待定】the rent\n待定: staff\n待定：staff\n已定：无",
    ],
)
def test_the_ledger_is_taken_off_the_text_as_models_write_it(lines):
    ledger = Ledger(settled=("one shop",), open=("the rent", "staff"))
    assert split_ledger(f"Go on.\n\n{lines}") == ("Go on.", ledger)


@pytest.mark.parametrize("text", ["Open a shop: now.", "- Opening: May\n- open the door", "It is settled: we go."])
def test_prose_is_left_alone(text):
    assert split_ledger(text) == (text, None)


def test_a_list_after_the_ledger_stays_in_the_text():
    assert split_ledger("OPEN: none yet\n- Sign in May") == ("- Sign in May", Ledger())
