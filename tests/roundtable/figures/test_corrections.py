"""Corrections reach later speakers, and go out with answers."""

import pytest

from roundtable.figures.sums import corrections_in
from roundtable.models.calls import Reply
from roundtable.router.outcomes import Answer
from roundtable.talk.prompts import shared_messages
from roundtable.talk.rules import SeatSpeaks
from roundtable.talk.speaking import leader_says, seat_says, user_says
from tests.roundtable.report.talks import ENGLISH, TODAY

WRONG = "It is £4,200 × 12 = **£54,000**."
TABLE = ENGLISH.table


@pytest.mark.parametrize("small", [False, True])
def test_later_speakers_read_the_correction_with_the_turn(small):
    turn = seat_says(TABLE, [], SeatSpeaks(seat=TABLE.seats[0], task="Cost it."), Reply(content=WRONG))
    messages = shared_messages(TABLE, [turn], today=TODAY, small=small)

    assert turn.content == WRONG
    assert "Corrected: in “£4,200 × 12 = £54,000”, the result is £50,400." in str(messages)


def test_the_leader_is_corrected_and_the_user_is_not():
    assert [each.computed for each in leader_says(TABLE, [], WRONG, None).corrections] == [50_400]
    assert user_says(TABLE, [], WRONG).corrections == ()


def test_an_answer_ends_with_its_corrections():
    answer = Answer(content=WRONG, mode="fast", corrections=corrections_in(WRONG))

    assert answer.as_judged([], "zh").content == f"{WRONG}\n\n> 更正：“£4,200 × 12 = £54,000”的结果应为 £50,400。"
