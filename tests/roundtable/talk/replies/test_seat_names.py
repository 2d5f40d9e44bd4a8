import pytest

from roundtable.agents.agent import Agent
from roundtable.talk.replies.seat_names import find_seat

FINANCE = Agent(id="finance", name="财务顾问", aliases=("Finance Lead",), soul="")
ENGINEER = Agent(id="senior_engineer", name="Architect", soul="")
SEATS = (FINANCE, ENGINEER)


@pytest.mark.parametrize(
    "written",
    [
        *("Finance", " finance ", "Role: finance", "@finance", "财务顾问", "finance lead", "**finance**"),
        *('"finance"', "角色：财务顾问", "ｆｉｎａｎｃｅ", "财务顾问（finance）", "the Finance seat"),
    ],
)
def test_a_seat_is_found_however_it_is_spelt(written):
    assert find_seat(SEATS, written) == FINANCE


@pytest.mark.parametrize("written", [r"senior\_engineer", "Senior Engineer", "senior-engineer"])
def test_separators_do_not_matter(written):
    assert find_seat(SEATS, written) == ENGINEER


@pytest.mark.parametrize("written", ["", "@", "legal", "fin", "engineer", "finance, architect", "finance (Architect)"])
def test_nothing_is_guessed(written):
    assert find_seat(SEATS, written) is None


def test_an_exact_id_wins_where_any_other_spelling_is_ambiguous():
    seats = (Agent(id="cfo", name="Finance", soul=""), FINANCE)
    assert find_seat(seats, "finance") == FINANCE
    assert find_seat(seats, "Finance") is None


def test_signs_that_belong_to_a_name_count():
    seats = (Agent(id="a", name="C++", soul=""), Agent(id="b", name="C#", soul=""))
    assert find_seat(seats, "c#") == seats[1]
