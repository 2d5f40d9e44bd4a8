import json
from datetime import date

import pytest

from roundtable.models.calls import Reply
from roundtable.talk.prompts import ballot_prompt, leader_prompt, seat_prompt
from roundtable.talk.replies.held import as_ballot, as_leaders_reply, as_seats_reply
from roundtable.talk.replies.leader import UnusableReply, read_leader_reply
from roundtable.talk.schemas import leaders_moves
from roundtable.talk.speaking import seat_says
from roundtable.talk.turns import Conclusion, Question
from roundtable.talk.vote import read_ballot
from tests.roundtable.talk.tables import Talk, dispatch, table_of

HELD = {"today": date(2026, 1, 1), "small": False, "held": True}


def reply_of(**fields):
    return Reply(content=json.dumps(fields))


def decision_after(talk, **fields):
    prompt = leader_prompt(talk.table, talk.turns, talk.step, **HELD)
    reply = as_leaders_reply(reply_of(say="So far, so good.", **fields), prompt, leaders_moves(talk.step))
    return read_leader_reply(reply, talk.table, talk.step).decision


@pytest.fixture
def heard():
    return Talk(table_of("ab")).dispatch("ab").speak("agree", "object")


@pytest.mark.parametrize(
    ("move", "decision"),
    [("close", Conclusion()), ("ask", Question(text="When?")), ("dispatch", dispatch("b", "Why?"))],
)
def test_the_leader_does_the_one_thing_that_it_chose(heard, move, decision):
    assert decision_after(heard, next=move, tasks={"a": "", "b": "Why?"}, question="When?") == decision


def test_a_dispatch_of_no_one_is_not_a_summing_up(heard):
    with pytest.raises(UnusableReply):
        decision_after(heard, next="dispatch", tasks={"a": "", "b": ""})


def test_with_no_cycle_left_and_no_one_to_ask_the_leader_can_only_close():
    talk = Talk(table_of("a", max_cycles=1, allow_questions=False)).dispatch("a").speak("agree")
    schema = leader_prompt(talk.table, talk.turns, talk.step, **HELD).schema
    assert (list(schema["properties"]), decision_after(talk)) == (["say", "proposal", "open"], Conclusion())


def test_a_seats_facts_are_cited_and_a_text_that_the_schema_cut_is_marked():
    talk = Talk(table_of("a")).dispatch("a")
    prompt = seat_prompt(talk.table, talk.turns, talk.step, passages="…", **HELD)
    said = "Too dear. ".ljust(prompt.schema["properties"]["say"]["maxLength"], "x")
    reply = reply_of(facts=[{"fact": "Rent is 9.", "source": 2}], say=said, reason="It loses.", stance="object")

    turn = seat_says(talk.table, talk.turns, talk.step, as_seats_reply(reply, prompt))

    assert (turn.content, turn.truncated, turn.position.stance) == ("Too dear.\n\n- Rent is 9. [2]", True, "object")


def test_a_ballot_is_on_the_advice_with_no_earlier_stance_in_sight(heard):
    heard.conclude("Do not sign.")
    seat = heard.table.seats[1]
    prompt = ballot_prompt(heard.table, heard.turns, seat, **HELD)
    ballot = read_ballot(as_ballot(reply_of(reason="It is right.", vote="I support this advice"), prompt), seat)

    [cue] = (message["content"] for message in prompt.messages)
    assert ("Do not sign." in cue, "object" in cue, ballot.stance) == (True, False, "agree")
