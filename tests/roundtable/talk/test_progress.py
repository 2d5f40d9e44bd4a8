import pytest
from hypothesis import given

from roundtable.talk.progress import progress_at
from roundtable.talk.rules import Close, SeatSpeaks
from tests.roundtable.talk.plays import last_stances, plays
from tests.roundtable.talk.tables import Talk, chain_of, table_of


def shown(talk):
    return progress_at(talk.table, talk.turns, talk.step)


def states(progress):
    return [node.state for node in progress.nodes]


@given(plays())
def test_the_one_active_node_is_the_seat_that_is_speaking(play):
    for turns, step in play.moments():
        progress = progress_at(play.table, turns, step)
        speaker = step.seat.id if isinstance(step, SeatSpeaks) else None
        assert progress.active_agent_id == speaker
        assert {node.agent_id for node in progress.nodes if node.state == "active"} == {speaker} - {None}
        assert [node.agent_id for node in progress.nodes] == [seat.id for seat in play.table.seats]
        assert 1 <= progress.cycle <= play.table.max_cycles


@given(plays())
def test_the_percentage_is_100_at_consensus_and_else_the_mean_of_the_ballots_or_the_latest_stances(play):
    for turns, step in play.moments():
        stances = list(last_stances(turns).values())
        if isinstance(step, Close) and turns[-1].closes:
            stances = [ballot.stance for ballot in turns[-1].ballots]
        mean = (100 * stances.count("agree") + 50 * stances.count("reserve")) / len(play.table.seats)
        expected = 100 if step == Close("consensus") else min(99, mean)
        assert progress_at(play.table, turns, step).consensus_percentage == pytest.approx(expected, abs=0.5)


@pytest.mark.parametrize(
    ("stances", "percentage"),
    [
        (["agree"], 33),
        (["agree", "agree"], 67),
        (["agree", "agree", "agree"], 99),
        (["agree", "reserve", "object"], 50),
        (["agree", "reserve", None], 50),
        (["object", "object", "object"], 0),
    ],
)
def test_the_percentage_during_a_talk(stances, percentage):
    assert shown(Talk(table_of()).dispatch("abc").speak(*stances)).consensus_percentage == percentage


@pytest.mark.parametrize(("stance", "percentage"), [("reserve", 100), ("object", 50)])
def test_any_close_shows_as_the_consensus_phase(stance, percentage):
    progress = shown(Talk(table_of("ab")).dispatch("ab").speak("agree", "agree").conclude().vote("agree", stance))
    assert (progress.phase, progress.consensus_percentage) == ("consensus", percentage)


def test_a_queued_job_shows_its_seats_waiting():
    progress = progress_at(table_of("ab"), [], None)
    assert (progress.phase, progress.cycle, progress.consensus_percentage) == ("initializing", 0, 0)
    assert [node.model_dump() for node in progress.nodes] == [
        {"agentId": "a", "name": "A", "avatarType": "general", "order": 0, "state": "pending"},
        {"agentId": "b", "name": "B", "avatarType": "general", "order": 1, "state": "pending"},
    ]


def test_a_seat_that_is_dispatched_again_waits_again():
    talk = Talk(table_of()).dispatch("abc").speak(None, None, None)
    assert (shown(talk).phase, states(shown(talk))) == ("leader_thinking", ["done", "done", "done"])
    progress = shown(talk.dispatch("cb"))
    assert (progress.phase, progress.cycle, states(progress)) == ("dispatching", 2, ["done", "pending", "active"])
    assert [node.last_spoke_cycle for node in shown(talk.speak(None)).nodes] == [1, 1, 2]


def test_a_seat_that_comes_twice_in_a_chain_has_one_node():
    talk = Talk(chain_of("aba"))
    seen = [states(shown(talk.speak(None))) for _ in range(3)]
    assert seen == [["pending", "active"], ["active", "done"], ["done", "done"]]


def test_at_rest_no_one_is_speaking():
    progress = shown(Talk(table_of()).dispatch("abc").speak("agree")).at_rest()
    assert (progress.active_agent_id, states(progress)) == (None, ["done", "pending", "pending"])


def test_each_place_of_a_seat_that_comes_twice_has_its_own_state():
    def places(progress):
        return [
            state for _, state in sorted((each.order, each.state) for node in progress.nodes for each in node.places)
        ]

    talk = Talk(chain_of("aba"))
    assert places(shown(talk)) == ["active", "pending", "pending"]
    assert places(shown(talk.speak(None))) == ["done", "active", "pending"]
    assert places(shown(talk.speak(None))) == ["done", "done", "active"]
    assert places(shown(talk).at_rest()) == ["done", "done", "pending"]
    assert places(shown(talk.speak(None))) == ["done", "done", "done"]
    assert places(shown(talk.interject())) == ["active", "pending", "pending"]
