"""Scripts for the scripted provider: whole meetings, in which a reply depends only on the record so far.

A call that is repeated after a crash therefore gets the same reply, as a test of recovery needs.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tests.support.provider import Call, Response, Say

SEATS = ("strategy", "finance", "sceptic")
REPORT = {"title": "The plan", "summary": "Go ahead, in two steps.", "recommendation": "Go ahead."}


def turns_in(call: Call, role: str) -> int:
    """How many finished turns of this role the caller was shown."""
    return len(re.findall(rf'<turn number="\d+" role="{role}"', call.text))


def turn_of(call: Call) -> int:
    """The number of the turn that this call is for."""
    return sum(turns_in(call, role) for role in ("leader", "seat", "user")) + 1


def step_of(call: Call) -> tuple[int, str]:
    """What tells a job's calls apart: the turn, and for the ballots ahead of the report, their seat."""
    return turn_of(call), call.agent if call.role == "vote" else ""


def last_position(call: Call) -> str | None:
    """The caller's own, as its turns are shown."""
    own = re.findall(rf'(?s)role="seat" id="{re.escape(call.agent)}".*?</turn>', call.text)
    return next(reversed(re.findall("(?m)^POSITION: .*", "\n".join(own))), None)


def dispatch(seats: Sequence[str], task: str, text: str = "") -> Say:
    return Say(text, tool_calls=[("agent_orchestration", {"agent_name": seat, "task": task}) for seat in seats])


def question(text: str, options: Sequence[str] = ()) -> Say:
    return Say(tool_calls=[("ask_clarification", {"question": text, "options": list(options)})])


@dataclass(frozen=True)
class Meeting:
    """The leader asks its questions, dispatches every seat in each cycle, and closes. Seats vote as they spoke."""

    seats: Sequence[str] = SEATS
    cycles: int = 1
    questions: Sequence[str] = ()
    seconds: float = 0.0
    chunks: int = 3

    def __call__(self, call: Call) -> Response:
        return replace(self._say(call), seconds=self.seconds, chunks=self.chunks)

    def _say(self, call: Call) -> Say:
        match call.role:
            case "intake":
                return Say(json.dumps({"recommendedAgents": list(self.seats)}))
            case "leader":
                return self._lead(call)
            case "seat":
                return Say(f"The view of {call.agent} at turn {turn_of(call)}.\nPOSITION: agree - it holds up")
            case "vote":
                return Say(last_position(call) or "POSITION: agree - it holds up")
            case "worksheet":
                return Say(json.dumps({"inputs": [], "formulas": [], "decides": ""}))
            case "report":
                return Say(json.dumps(REPORT))
        raise LookupError(f"no script for the role {call.role!r}")

    def _lead(self, call: Call) -> Say:
        if (asked := turns_in(call, "leader")) < len(self.questions):
            return question(self.questions[asked], ["Yes", "No"])
        cycle = turns_in(call, "seat") // len(self.seats) + 1
        if cycle <= self.cycles and "agent_orchestration" in call.tool_names:
            return dispatch(self.seats, f"Give your view, round {cycle}.", f"Round {cycle} begins.")
        return Say("We agree: go ahead.")


def second_thoughts(call: Call) -> Response:
    """A revision in which the leader hears finance again, who now objects, and the advice turns."""
    since = call.text.rpartition('role="user"')[2]
    match call.role:
        case "leader" if 'role="seat"' not in since:
            return dispatch(["finance"], "Weigh what is new.")
        case "leader":
            return Say("We wait.\nPROPOSAL: Wait a year.")
        case "seat":
            return Say("That changes it.\nPOSITION: object - it costs too much now")
        case "report":
            return Say(json.dumps({"title": "The new plan", "recommendation": "Go slowly, and wait a year."}))
    return Meeting()(call)
