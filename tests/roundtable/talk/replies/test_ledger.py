import pytest

from roundtable.talk.replies.ledger import split_ledger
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


@pytest.mark.parametrize(
    ("text", "proposal", "left"),
    [
        ("提案：分两步走：\n1. 先签一年\n2. 再投入 300 万\n已定：选址", "分两步走： 先签一年; 再投入 300 万", ""),
        (
            "PROPOSAL: Sign, on these terms:\n\n- a cap\n- a break\nThanks.",
            "Sign, on these terms: a cap; a break",
            "Thanks.",
        ),
        ("PROPOSAL: Wait.\n\n- Finance, cost it", "Wait.", "- Finance, cost it"),
        ("PROPOSAL: Wait.\nAlso:\n- Proposal: sign", "Wait.", "Also:\n- Proposal: sign"),
        ("Rejected earlier:\n- Proposal: sign\nOPEN: rent", None, "Rejected earlier:\n- Proposal: sign"),
    ],
)
def test_the_proposal_is_the_leaders_own_and_all_of_it(text, proposal, left):
    prose, ledger = split_ledger(text)
    assert (ledger.proposal, prose) == (proposal, left)
