import pytest

from roundtable.errors import InvalidInput
from roundtable.talk.imported_turns import turns_from_dialogues
from roundtable.talk.rules import next_step
from roundtable.talk.turns import Position
from tests.roundtable.talk.tables import chain_of, table_of


def said(agent_id, content="Words.", **fields):
    return {"agentId": agent_id, "content": content, **fields}


def test_an_id_and_words_are_enough_to_tell_who_spoke():
    turns = turns_from_dialogues(table_of(), [said("Chair"), said(" A "), said("user"), said("guest", name="Gus")])
    assert [(turn.number, turn.role, turn.agent_id, turn.name) for turn in turns] == [
        (1, "leader", "chair", "CHAIR"),
        (2, "seat", "a", "A"),
        (3, "user", "user", "User"),
        (4, "seat", "guest", "Gus"),
    ]


def test_a_role_goes_before_the_id():
    turns = turns_from_dialogues(table_of(), [said("host", role="leader"), said("ann", role="user")])
    assert [turn.agent_id for turn in turns] == ["chair", "user"]


def test_a_position_is_taken_from_its_field_or_else_off_the_text():
    text = "No.\nPOSITION: object - too dear"
    turns = turns_from_dialogues(table_of(), [said("a", text), said("b", text, position={"stance": "reserve"})])
    assert [turn.content for turn in turns] == ["No.", "No."]
    assert [turn.position for turn in turns] == [
        Position(stance="object", reason="too dear"),
        Position(stance="reserve"),
    ]


def test_a_cut_turn_stays_marked_and_keeps_its_task_and_reasoning():
    dialogue = {"agent_id": "a", "content": "So", "truncated": True, "task": "Price it", "reasoning": "Hm"}
    [turn] = turns_from_dialogues(table_of(), [dialogue])
    assert (turn.truncated, turn.task, turn.reasoning) == (True, "Price it", "Hm")


def test_a_brought_leaders_words_close_nothing():
    table = table_of()
    step = next_step(table, turns_from_dialogues(table, [said("a"), said("chair", "We all agree.")]))
    assert (step.may_dispatch, step.may_close, step.cycles_left) == (True, True, 8)


def test_a_chain_goes_on_with_the_first_seat_that_has_said_nothing():
    table = chain_of("abc")
    assert next_step(table, turns_from_dialogues(table, [said("a"), said("b", " ")])).seat.id == "b"


@pytest.mark.parametrize("dialogues", [None, []])
def test_no_dialogues_are_no_turns(dialogues):
    assert turns_from_dialogues(table_of(), dialogues) == []


@pytest.mark.parametrize(
    ("dialogues", "cause"),
    [
        ("text", r"step2\.dialogues: .*list"),
        ([said("a"), {"agentId": "b"}], r"step2\.dialogues\.1\.content"),
        ([said(" ")], r"step2\.dialogues\.0\.agentId"),
        ([said("a", position={"stance": "maybe"})], r"0\.position\.stance"),
        ([said("a")] * 501, "500 dialogues"),
    ],
)
def test_bad_dialogues_are_refused_by_place(dialogues, cause):
    with pytest.raises(InvalidInput, match=cause):
        turns_from_dialogues(table_of(), dialogues)
