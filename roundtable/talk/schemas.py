"""The shapes that a leader's reply may take: tools for most models, a JSON schema for small ones."""

from collections.abc import Sequence
from typing import get_args

from roundtable.agents.agent import Agent
from roundtable.models.calls import Json
from roundtable.models.shapes import array_of, object_of, one_of, short_text, tool
from roundtable.talk.rules import LeaderSpeaks
from roundtable.talk.turns import Stance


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


def ballot_schema() -> Json:
    return object_of(stance=one_of(get_args(Stance)), reason=short_text(160))


def recommendation_schema(bench: Sequence[Agent], *, fewest: int, most: int) -> Json:
    return object_of(recommendedAgents=array_of(_one_of(bench), fewest=fewest, most=most))


def intake_schema(bench: Sequence[Agent]) -> Json:
    text = {"type": "string"}
    question = object_of(question=text, options={"type": "array", "items": text})
    return object_of(
        questions={"type": "array", "items": question},
        intent=text,
        recommendedAgents={"type": "array", "items": _one_of(bench)},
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
