"""The shapes that a speaker's reply may take: tools for most models, a JSON schema for those that call them badly."""

from collections.abc import Sequence
from typing import get_args

from roundtable.agents.agent import Agent
from roundtable.language import Language
from roundtable.models.calls import Json
from roundtable.models.shapes import array_of, object_of, one_of, short_text, text_in, tool
from roundtable.talk.rules import LeaderSpeaks
from roundtable.talk.turns import Stance

# Whole sentences: given "agree" or "yes", a weak model answers the intent, and not the advice.
HELD_VOTES: dict[str, Stance] = {
    "I support this advice": "agree",
    "I support it only on a condition": "reserve",
    "I oppose this advice": "object",
}


def leader_tools(seats: Sequence[Agent], step: LeaderSpeaks) -> list[Json]:
    """Nothing of the talk so far goes into a tool: providers cache the tools ahead of the messages."""
    offered = [(step.may_dispatch, _dispatch_tool(seats)), (step.may_ask, _question_tool())]
    return [each for allowed, each in offered if allowed]


def small_leader_schema(seats: Sequence[Agent], step: LeaderSpeaks) -> Json:
    say = short_text(400)
    if not step.may_dispatch:
        return object_of(say=say)
    assignment = object_of(agent_name=_one_of(seats), task=short_text(160))
    return object_of(dispatch=array_of(assignment, fewest=0 if step.may_close else 1, most=3), say=say)


def leaders_moves(step: LeaderSpeaks) -> list[str]:
    allowed = {"dispatch": step.may_dispatch and step.cycles_left > 0, "ask": step.may_ask, "close": step.may_close}
    return [move for move, is_allowed in allowed.items() if is_allowed] or [
        "dispatch" if step.may_dispatch else "close"
    ]


def held_leader_schema(seats: Sequence[Agent], step: LeaderSpeaks, language: Language) -> Json:
    """It offers only what the leader may do. With a key for each seat, none is named wrongly or twice."""
    moves = leaders_moves(step)
    has_choice = len(moves) > 1
    task, entries = (
        text_in(language, 260, least=0 if has_choice else 1),
        array_of(text_in(language, 160), fewest=0, most=2),
    )
    fields = {
        "next": has_choice and one_of(moves),
        "say": text_in(language, 900 if step.may_close else 420),
        "proposal": step.may_close and text_in(language, 360),
        "open": step.may_close and entries,
        "tasks": "dispatch" in moves and object_of(**{seat.id: task for seat in seats}),
        "question": "ask" in moves and text_in(language, 220, least=0),
    }
    return object_of(**{name: shape for name, shape in fields.items() if isinstance(shape, dict)})


def held_seat_schema(language: Language, *, has_passages: bool) -> Json:
    """Asked to cite as it writes, such a model does not. Having copied the facts out, it also reckons with them."""
    fact = object_of(fact=text_in(language, 200), source={"type": "integer"})
    facts = {"facts": array_of(fact, fewest=0, most=3)} if has_passages else {}
    return object_of(
        **facts, say=text_in(language, 1300), reason=text_in(language, 260), stance=one_of(get_args(Stance))
    )


def held_ballot_schema(language: Language) -> Json:
    """The reason comes first, so that the vote follows from it."""
    return object_of(reason=text_in(language, 260), vote=one_of(HELD_VOTES))


def worksheet_schema(language: Language, *, most_inputs: int) -> Json:
    """Inputs come before the formulas over them, and a basis before the value that it gives."""
    name, label, unit, number = short_text(24), text_in(language, 60), text_in("en", 12, least=0), {"type": "number"}
    given = object_of(
        name=name, label=label, basis=text_in(language, 90), unit=unit, value=number, low=number, high=number
    )
    formula = object_of(name=name, label=label, unit=unit, formula=short_text(160))
    return object_of(
        inputs=array_of(given, fewest=0, most=most_inputs),
        formulas=array_of(formula, fewest=0, most=most_inputs // 2),
        decides=text_in("en", 24, least=0),
    )


def ballot_schema() -> Json:
    return object_of(stance=one_of(get_args(Stance)), reason=short_text(160))


def recommendation_schema(bench: Sequence[Agent], *, fewest: int, most: int) -> Json:
    return object_of(recommendedAgents=array_of(_one_of(bench), fewest=fewest, most=most))


def intake_schema(bench: Sequence[Agent], language: Language) -> Json:
    """With no restatement: bounded, it would be cut, and the table reads the user's own words anyway."""
    question = object_of(question=text_in(language, 160), options=array_of(text_in(language, 60), fewest=2, most=4))
    return object_of(
        questions=array_of(question, fewest=0, most=2),
        recommendedAgents=array_of(_one_of(bench), fewest=min(2, len(bench)), most=4),
    )


def _dispatch_tool(seats: Sequence[Agent]) -> Json:
    return tool(
        "agent_orchestration",
        "Give one seat a task. Call it once for each seat to be heard; they speak in the order of the calls.",
        required=["agent_name", "task"],
        agent_name=_one_of(seats) | {"description": "The seat's id."},
        task={"type": "string", "description": "The question this seat must answer, and what to bring back."},
    )


def _question_tool() -> Json:
    return tool(
        "ask_clarification",
        "Ask the user one question. The talk waits for the answer.",
        required=["question"],
        question={"type": "string", "description": "One question that the user can answer in a sentence."},
        options={"type": "array", "items": {"type": "string"}, "description": "Two to four likely answers."},
    )


def _one_of(agents: Sequence[Agent]) -> Json:
    return one_of(agent.id for agent in agents)
