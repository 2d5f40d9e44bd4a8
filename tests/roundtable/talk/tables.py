"""Tables, and talks at them, written turn by turn."""

from roundtable.agents.agent import Agent
from roundtable.models.calls import Reply
from roundtable.talk.rules import AwaitAnswer, SeatSpeaks, SeatVotes, next_step
from roundtable.talk.speaking import leader_fails, leader_says, seat_says, user_says
from roundtable.talk.table import Table
from roundtable.talk.turns import Assignment, Conclusion, Dispatch, Ledger, Question
from roundtable.talk.vote import read_ballot


def agent(agent_id):
    return Agent(id=agent_id, name=agent_id.upper(), soul="You advise.")


def table_of(seats="abc", **terms):
    """Each letter is a seat."""
    defaults = {"intent": "Open a shop?", "language": "en", "leader": agent("chair"), "writer": agent("scribe")}
    return Table(seats=tuple(map(agent, seats)), **(defaults | terms))


def chain_of(order, **terms):
    return table_of(dict.fromkeys(order), mode="chain", chain=tuple(order), **terms)


def dispatch(seats, task):
    return Dispatch(assignments=tuple(Assignment(agent_id=seat, task=task) for seat in seats))


def ledger_of(proposal):
    return proposal and Ledger(proposal=proposal)


class Talk:
    def __init__(self, table, turns=()):
        self.table, self.turns = table, list(turns)

    @property
    def step(self):
        return next_step(self.table, self.turns)

    def retried_at(self, table):
        return Talk(table, self.turns)

    def decide(self, decision, proposal=None):
        return self._add(leader_says(self.table, self.turns, "", decision, ledger=ledger_of(proposal)))

    def dispatch(self, seats, task=None, proposal=None):
        return self.decide(dispatch(seats, task or f"Task of turn {len(self.turns) + 1}"), proposal)

    def ask(self):
        return self.decide(Question(text="How much?"))

    def conclude(self, proposal=None, text="My advice."):
        return self._add(leader_says(self.table, self.turns, text, Conclusion(), ledger=ledger_of(proposal)))

    def vote(self, *stances):
        """Whoever is due votes, once for each stance. None is a ballot that cannot be read."""
        for stance in stances:
            assert isinstance(self.step, SeatVotes)
            ballot = read_ballot(Reply(content=f"POSITION: {stance} - so I vote" if stance else "Hm."), self.step.seat)
            self.turns[-1] = self.turns[-1].model_copy(update={"ballots": (*self.turns[-1].ballots, ballot)})
        return self

    def carry(self):
        """The leader sums up, and every seat that votes agrees."""
        self.conclude()
        while isinstance(self.step, SeatVotes):
            self.vote("agree")
        return self

    def fail(self):
        return self._add(leader_fails(self.table, self.turns))

    def speak(self, *stances):
        """Whoever is due speaks, once for each stance. None states no position."""
        for stance in stances:
            assert isinstance(self.step, SeatSpeaks)
            reply = Reply(content=f"My view.\nPOSITION: {stance} - why" if stance else "My view.")
            self._add(seat_says(self.table, self.turns, self.step, reply))
        return self

    def interject(self):
        return self._add(user_says(self.table, self.turns, "One more thing."))

    def answer(self):
        assert isinstance(self.step, AwaitAnswer)
        return self._add(user_says(self.table, self.turns, "Ten.", is_answer=True))

    def _add(self, turn):
        self.turns.append(turn)
        return self
