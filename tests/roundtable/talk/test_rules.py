"""What holds in every talk, and then each rule by example."""

import pytest
from hypothesis import Phase, find, given, settings

from roundtable.talk.rules import (
    AwaitAnswer,
    AwaitConfirmation,
    Close,
    LeaderSpeaks,
    SeatSpeaks,
    Steering,
    steered_step,
)
from roundtable.talk.turns import Conclusion, Dispatch, Failure, Question
from tests.roundtable.talk.plays import CHAINS, TABLES, last_stances, plays
from tests.roundtable.talk.tables import Talk, agent, chain_of, table_of


@pytest.mark.parametrize("reason", ["consensus", "dissent", "no_vote", "max_cycles", "stalled", "leader_failed"])
def test_the_plays_reach_every_ending(reason):
    unshrunk = settings(phases=[Phase.generate], max_examples=1000)
    assert find(plays(), lambda play: play.reason == reason, settings=unshrunk).turns


@given(plays())
def test_every_talk_ends_with_a_seat_heard_and_its_turns_numbered(play):
    assert isinstance(play.moments()[-1][1], Close)
    assert any(turn.role == "seat" for turn in play.turns)
    assert [turn.number for turn in play.turns] == list(range(1, len(play.turns) + 1))


@given(plays())
def test_cycles_only_rise_and_never_pass_the_most(play):
    cycles = [turn.cycle for turn in play.turns]
    assert cycles == sorted(cycles)
    assert set(cycles) == set(range(1, cycles[-1] + 1))
    assert cycles[-1] <= play.table.max_cycles


@given(plays(TABLES))
def test_seats_speak_exactly_as_dispatched_while_cycles_last(play):
    cycles = 0
    for turn, spoken in play.leaders_turns():
        cycles += isinstance(turn.decision, Dispatch)
        is_carried_out = isinstance(turn.decision, Dispatch) and cycles <= play.table.max_cycles
        asked = turn.decision.assignments if is_carried_out else ()
        if not isinstance(turn.decision, Failure):
            assert [(each.agent_id, each.task) for each in spoken] == [(each.agent_id, each.task) for each in asked]


@given(plays(TABLES))
def test_after_a_failed_leader_exactly_the_unheard_speak(play):
    heard = set()
    for turn, spoken in play.leaders_turns():
        speakers = [each.agent_id for each in spoken]
        if isinstance(turn.decision, Failure):
            assert speakers == [seat.id for seat in play.table.seats if seat.id not in heard]
        heard.update(speakers)


@given(plays(CHAINS))
def test_a_chain_speaks_in_whole_rounds_and_a_seat_hears_all_that_the_user_says(play):
    speakers = tuple(turn.agent_id for turn in play.turns if turn.role == "seat")
    rounds = len(speakers) // len(play.table.chain)
    assert speakers == play.table.chain * rounds
    assert 1 <= rounds <= 1 + sum(turn.role == "user" for turn in play.turns)
    assert [turn.role for turn in play.turns if turn.role != "leader"][-1] == "seat"
    assert not play.decisions(Dispatch)


@given(plays())
def test_questions_are_few_and_no_one_speaks_while_one_is_open(play):
    assert len(play.decisions(Question)) <= (5 if play.table.allow_questions else 0)
    for turns, step in play.moments():
        asked = sum(isinstance(turn.decision, Question) for turn in turns)
        assert isinstance(step, AwaitAnswer) == (asked > sum(turn.is_answer for turn in turns))


@given(plays())
def test_consensus_is_a_vote_that_most_cast_with_no_objection_standing(play):
    stances = last_stances(play.turns)
    has_concluded = isinstance(play.turns[-1].decision, Conclusion)
    cast = [ballot.stance for ballot in play.turns[-1].ballots]
    is_quorate = len(list(filter(None, cast))) > len(cast) / 2
    assert (play.reason == "consensus") == (has_concluded and "object" not in stances.values() and is_quorate)
    assert (play.reason == "dissent") == (has_concluded and "object" in stances.values())


@given(plays())
def test_no_talk_closes_on_words_that_the_leader_has_not_read(play):
    for turns, step in play.moments():
        if isinstance(step, Close):
            assert [turn.role for turn in turns if turn.role != "seat"][-1] == "leader"


def test_the_leader_opens_and_cannot_close_yet():
    assert Talk(table_of()).step == LeaderSpeaks(may_dispatch=True, may_ask=True, may_close=False, cycles_left=8)


def test_a_cycle_runs_in_the_order_of_the_dispatch_and_returns_to_the_leader():
    talk = Talk(table_of()).dispatch("ca", "Price it")
    assert talk.step == SeatSpeaks(agent("c"), "Price it")
    assert talk.speak("agree").step == SeatSpeaks(agent("a"), "Price it")
    assert talk.speak("agree").step == LeaderSpeaks(may_dispatch=True, may_ask=True, may_close=True, cycles_left=7)


def test_after_a_chain_the_leader_may_ask_but_not_dispatch():
    talk = Talk(chain_of("aba"))
    assert talk.step == SeatSpeaks(agent("a"), None)
    step = talk.speak("object", "agree", "agree").step
    assert (step.may_dispatch, step.may_ask, step.may_close) == (False, True, True)
    assert talk.ask().answer().speak("agree", "agree", "agree").carry().step == Close("consensus")


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ("agree", "reserve", "consensus"),
        (None, None, "consensus"),
        ("object", "agree", "consensus"),
        ("object", "reserve", "consensus"),
        ("agree", "object", "dissent"),
        ("object", None, "dissent"),
    ],
)
def test_an_objection_stands_until_its_seat_takes_another_position(first, second, reason):
    talk = Talk(table_of()).dispatch("ab").speak(first, "agree").dispatch("a").speak(second)
    assert talk.dispatch("c").speak("agree").conclude().vote(None, "agree", "agree").step == Close(reason)


def test_a_failed_leader_is_no_consensus_though_everyone_agrees():
    talk = Talk(table_of()).dispatch("b").speak("agree").fail().speak("agree", "agree")
    assert [turn.agent_id for turn in talk.turns] == ["chair", "b", "chair", "a", "c"]
    assert talk.step == Close("leader_failed")


@pytest.mark.parametrize(("last_word", "reason"), [(Talk.carry, "consensus"), (Talk.fail, "leader_failed")])
def test_the_leader_has_the_last_word_after_the_last_cycle(last_word, reason):
    talk = Talk(table_of("a", max_cycles=1)).dispatch("a").speak("agree")
    assert talk.step.cycles_left == 0
    assert last_word(talk).step == Close(reason)


def test_a_ninth_dispatch_is_not_carried_out():
    talk = Talk(table_of())
    for _ in range(8):
        talk.dispatch("a").speak("agree")
    assert talk.dispatch("a").step == Close("max_cycles")
    assert talk.turns[-1].cycle == 8


@pytest.mark.parametrize(
    ("language", "called", "not_called"),
    [
        ("en", "Over to B, A.", "No cycle is left, though work remains for B, A."),
        ("zh", "请B、A发言。", "轮次已用完，B、A仍有未完成的任务。"),
    ],
)
def test_a_wordless_dispatch_calls_on_seats_only_if_they_will_speak(language, called, not_called):
    talk = Talk(table_of(language=language, max_cycles=1)).dispatch("ba").speak(None, None).dispatch("ba")
    assert (talk.turns[0].content, talk.turns[-1].content) == (called, not_called)


@pytest.mark.parametrize(
    ("cycles", "is_stalled"),
    [
        ([("ab", "Go"), ("ab", "Go"), ("ab", "Go")], True),
        ([("ab", "Go on"), ("ba", " go  ON"), ("ab", "Go\non")], True),
        ([("c", "Look"), ("a", "Go"), ("a", "Go"), ("a", "Go")], True),
        ([("ab", "Go"), ("ab", "Go")], False),
        ([("ab", "Go"), ("ab", "Go"), ("a", "Go")], False),
        ([("a", "Go"), ("a", "Go"), ("a", "Look"), ("a", "Go")], False),
    ],
)
def test_three_like_cycles_in_a_row_are_a_stall(cycles, is_stalled):
    talk = Talk(table_of())
    for seats, task in cycles:
        talk.dispatch(seats, task).speak(*["agree"] * len(seats))
    assert (talk.step == Close("stalled")) == is_stalled


def test_the_fifth_question_is_the_last():
    talk = Talk(table_of())
    assert [talk.ask().answer().step.may_ask for _ in range(5)] == [True, True, True, True, False]


def test_a_remark_does_not_answer_a_question():
    assert Talk(table_of()).ask().interject().step == AwaitAnswer(Question(text="How much?"), asked_in_turn=1)


def test_the_users_words_reopen_a_concluded_talk():
    talk = Talk(table_of()).dispatch("a").speak("agree").conclude().interject()
    assert isinstance(talk.step, LeaderSpeaks)
    assert talk.carry().step == Close("consensus")


def test_a_retry_passes_over_a_dispatched_seat_that_left_and_forgets_its_objection():
    talk = Talk(table_of()).dispatch("abc", "Go").speak("object").retried_at(table_of("cd"))
    assert talk.step == SeatSpeaks(agent("c"), "Go")
    assert talk.speak("agree").carry().step == Close("consensus")


def test_a_retry_with_all_new_seats_cannot_close_on_the_old_ones_agreement():
    talk = Talk(table_of("a")).dispatch("a").speak("agree").conclude().retried_at(table_of("b"))
    assert talk.step == LeaderSpeaks(may_dispatch=True, may_ask=True, may_close=False, cycles_left=7)


def test_a_retry_with_a_longer_chain_is_summed_up_again():
    talk = Talk(chain_of("a")).speak("agree").conclude().retried_at(chain_of("ab")).speak("reserve")
    assert isinstance(talk.step, LeaderSpeaks)
    assert talk.carry().step == Close("consensus")


def test_a_retry_that_allows_no_questions_does_not_wait_on_an_old_one():
    talk = Talk(table_of()).ask().retried_at(table_of(allow_questions=False))
    assert talk.step == LeaderSpeaks(may_dispatch=True, may_ask=False, may_close=False, cycles_left=8)


@pytest.mark.parametrize(
    ("steering", "step"),
    [
        (Steering(), Close("consensus")),
        (Steering(is_attended=True), AwaitConfirmation("consensus")),
        (Steering(is_attended=True, concluded_as="consensus"), Close("consensus")),
        (Steering(is_attended=True, reported_as="user"), Close("user")),
    ],
)
def test_an_attended_talk_waits_at_its_close_until_an_end_is_called(steering, step):
    talk = Talk(table_of("a")).dispatch("a").speak("agree").carry()
    assert steered_step(talk.table, talk.turns, steering) == step


def test_nothing_reopens_a_talk_whose_report_has_begun():
    talk = Talk(table_of("a")).dispatch("a").speak("agree").carry().interject()
    assert isinstance(steered_step(talk.table, talk.turns, Steering()), LeaderSpeaks)
    assert steered_step(talk.table, talk.turns, Steering(reported_as="consensus")) == Close("consensus")
