"""What the seats agree to, and how it is counted."""

from datetime import date

import pytest

from roundtable.models.calls import Reply
from roundtable.talk.progress import progress_at
from roundtable.talk.prompts import ballot_prompt, leader_prompt, seat_prompt
from roundtable.talk.replies.leader import UnusableReply, read_leader_reply
from roundtable.talk.replies.ledger import split_ledger
from roundtable.talk.rules import Close, LeaderSpeaks, SeatSpeaks, SeatVotes, concluding_step
from roundtable.talk.turns import Conclusion, Ledger
from roundtable.talk.vote import read_ballot
from tests.roundtable.talk.tables import Talk, agent, chain_of, table_of

FULL = {"today": date(2026, 10, 12), "small": False}


def heard(*stances, proposal=None):
    return Talk(table_of()).dispatch("abc", proposal=proposal).speak(*stances)


def shown(talk):
    return progress_at(talk.table, talk.turns, talk.step)


def test_seats_that_object_to_the_intent_can_agree_to_drop_it():
    talk = heard("object", "object", "object").conclude(text="Do not open.").vote("agree", "agree", "agree")
    assert (talk.step, shown(talk).consensus_percentage) == (Close("consensus"), 100)
    assert shown(talk).vote.proposal == "Do not open."


def test_agreement_before_a_what_if_is_none_to_what_the_leader_makes_of_it():
    talk = heard("agree", "agree", "agree").carry().interject().conclude("Do not sign.")
    assert (talk.step, shown(talk).vote) == (SeatVotes(agent("a")), None)
    assert talk.vote("object", "agree", "reserve").step == Close("dissent")
    assert (shown(talk).vote.proposal, shown(talk).consensus_percentage) == ("Do not sign.", 50)


@pytest.mark.parametrize(
    ("ballots", "reason", "percentage"),
    [
        (["agree", "agree", "reserve"], "consensus", 100),
        (["agree", None, "agree"], "consensus", 100),
        (["agree", None, None], "no_vote", 33),
        ([None, None, None], "no_vote", 0),
        (["object", None, None], "dissent", 0),
        (["agree", "agree", "object"], "dissent", 67),
    ],
)
def test_the_ending_follows_from_the_ballots(ballots, reason, percentage):
    talk = heard("agree", "agree", "agree").conclude().vote(*ballots)
    assert (talk.step, shown(talk).consensus_percentage) == (Close(reason), percentage)
    assert [each.stance for each in shown(talk).vote.ballots] == ballots


def test_half_of_the_ballots_are_too_few_and_only_seats_that_spoke_are_asked():
    talk = Talk(table_of()).dispatch("ca").speak("agree", "agree").conclude().vote("agree", None)
    assert (talk.step, [each.agent_id for each in shown(talk).vote.ballots]) == (Close("no_vote"), ["a", "c"])


@pytest.mark.parametrize(
    ("summed_up_as", "reason"),
    [(None, "dissent"), ("Open in May.", "dissent"), ("open in  may", "dissent"), ("Wait a year.", "consensus")],
)
def test_an_objection_with_no_ballot_stands_until_the_proposal_changes(summed_up_as, reason):
    talk = heard("object", "agree", "agree", proposal="Open in May.").conclude(summed_up_as)
    assert talk.vote(None, "agree", "agree").step == Close(reason)


def test_an_objection_by_ballot_stands_over_a_reopening_too():
    talk = heard("agree", "agree", "agree").conclude("Sign.").vote("object", "agree", "agree").interject()
    assert "a: OBJECTS" in leader_prompt(talk.table, talk.turns, talk.step, **FULL).messages[-1]["content"]
    assert talk.conclude("Sign.").vote(None, "agree", "agree").step == Close("dissent")


def test_a_position_names_its_proposal_and_counts_for_no_later_one():
    talk = heard("agree", "agree", "agree").dispatch("ab", proposal="Wait a year.")
    assert shown(talk).consensus_percentage == 0
    assert '"Wait a year."' in seat_prompt(talk.table, talk.turns, talk.step, **FULL).messages[-1]["content"]
    assert shown(talk.speak("agree")).consensus_percentage == 33
    assert [turn.position.proposal for turn in talk.turns if turn.position] == [None, None, None, "Wait a year."]


def test_in_a_chain_words_that_no_seat_heard_begin_another_round():
    talk = Talk(chain_of("ab", max_cycles=2)).speak("agree").interject().speak("agree").carry()
    assert talk.step == Close("consensus")
    for cycle in (2, 2):  # The limit on cycles never leaves the user unheard.
        assert talk.interject().step == SeatSpeaks(agent("a"), None)
        assert isinstance(talk.speak("object", "object").step, LeaderSpeaks)
        assert talk.carry().turns[-1].cycle == cycle


@pytest.mark.parametrize("reason", ["user", "budget"])
def test_a_vote_that_is_broken_off_is_no_consensus(reason):
    talk = heard("agree", "agree", "agree").conclude()
    closed = progress_at(talk.table, talk.turns, concluding_step(talk.table, talk.turns, reason))
    assert (closed.vote, closed.consensus_percentage) == (None, 0)
    step = concluding_step(talk.table, talk.vote("agree", "agree").turns, reason)
    assert step == Close(reason)
    assert [each.stance for each in progress_at(talk.table, talk.turns, step).vote.ballots] == ["agree", "agree", None]


def test_words_that_slip_in_after_a_confirmation_do_not_inherit_its_consensus():
    talk = heard("agree", "agree", "agree").carry().interject()
    assert isinstance(concluding_step(talk.table, talk.turns, "consensus"), LeaderSpeaks)
    assert concluding_step(talk.table, talk.conclude("Do not sign.").turns, "consensus") == SeatVotes(agent("a"))
    assert concluding_step(talk.table, talk.vote("object", "agree", "agree").turns, "consensus") == Close("dissent")


def test_a_voter_reads_the_proposal_and_no_other_ballot():
    talk = heard("agree", "agree", "agree").conclude("Wait a year.")
    first = ballot_prompt(talk.table, talk.turns, agent("a"), **FULL).messages
    second = ballot_prompt(talk.table, talk.vote("object").turns, agent("b"), **FULL).messages
    assert first[:-1] == second[:-1]
    assert '"Wait a year."' in second[-1]["content"]


@pytest.mark.parametrize(
    ("reply", "stance", "reason"),
    [
        (Reply(content="POSITION: reserve - if the rent holds"), "reserve", "if the rent holds"),
        (Reply(content="立场：反对 - 太贵\n以上仅供参考"), "object", "太贵"),
        (Reply(content="**Agree** - it pays"), "agree", "it pays"),
        (Reply(content="反对。租金太高"), "object", "租金太高"),
        (Reply(content='{"stance": "reserve", "reason": "Only\\nin May."}'), "reserve", "Only in May."),
        (Reply(content='{"stance": "maybe", "reason": "Who knows."}'), None, ""),
        (Reply(content="Agree with legal that this is reckless."), None, ""),
        (Reply(content="POSITION: agree|reserve|object - your reason"), None, ""),
        (Reply(content="POSITION: agree", truncated=True), None, ""),
        (Reply(), None, ""),
    ],
)
def test_a_ballot_is_read_as_meant_or_not_at_all(reply, stance, reason):
    ballot = read_ballot(reply, agent("a"))
    assert (ballot.stance, ballot.reason) == (stance, reason)


@pytest.mark.parametrize(
    "lines",
    [
        "PROPOSAL: Wait",
        "提案：Wait",
        "- **Proposal:** Wait",
        "**Final proposal:**\nWait",
    ],
)
def test_the_proposal_is_taken_off_the_leaders_text(lines):
    assert split_ledger(f"So far.\n{lines}\nOPEN: rent") == ("So far.", Ledger(proposal="Wait", open=("rent",)))


def test_of_two_proposals_the_last_counts_and_the_other_stays_in_the_text():
    assert split_ledger("PROPOSAL: Go\nPROPOSAL: Wait") == ("PROPOSAL: Go", Ledger(proposal="Wait"))


def test_a_proposal_alone_is_a_summing_up_unless_something_is_left_open():
    talk = heard("agree", "agree", "agree")
    reading = read_leader_reply(Reply(content="PROPOSAL: Wait a year."), talk.table, talk.step)
    assert (reading.content, reading.decision) == ("Wait a year.", Conclusion())
    with pytest.raises(UnusableReply):
        read_leader_reply(Reply(content="PROPOSAL: Wait a year.\nOPEN: the rent"), talk.table, talk.step)
