"""The shapes that a leader's reply may take: tools for most models, a JSON schema for small ones."""

from collections.abc import Sequence

from roundtable.agents.agent import Agent
from roundtable.models.calls import Json
from roundtable.talk.steps import LeaderSpeaks

# A character may take two tokens, and each value comes with a key, punctuation and white space.
_TOKENS_A_CHAR = 2
_TOKENS_AROUND_A_VALUE = 24


def leader_tools(seats: Sequence[Agent], step: LeaderSpeaks) -> list[Json]:
    """Nothing of the talk so far goes into a tool: providers cache the tools ahead of the messages."""
    offered = [(step.may_dispatch, _dispatch_tool(seats)), (step.may_ask, _question_tool())]
    return [tool for allowed, tool in offered if allowed]


def small_leader_schema(seats: Sequence[Agent], step: LeaderSpeaks) -> Json:
    say = {"type": "string", "minLength": 1, "maxLength": 400}
    if not step.may_dispatch:
        return _object(say=say)
    assignment = _object(agent_name=_one_of(seats), task={"type": "string", "minLength": 1, "maxLength": 160})
    return _object(dispatch=_array(assignment, fewest=0 if step.may_close else 1, most=3), say=say)


def recommendation_schema(bench: Sequence[Agent], *, fewest: int, most: int) -> Json:
    return _object(recommendedAgents=_array(_one_of(bench), fewest=fewest, most=most))


def intake_schema(bench: Sequence[Agent]) -> Json:
    text = {"type": "string"}
    question = _object(question=text, options={"type": "array", "items": text})
    return _object(
        questions={"type": "array", "items": question},
        intent=text,
        recommendedAgents={"type": "array", "items": _one_of(bench)},
    )


def tokens_to_fill(schema: Json) -> int:
    """Room for the longest reply that one of these schemas allows, since cut JSON is of no use."""
    if schema["type"] == "object":
        inside = sum(tokens_to_fill(part) for part in schema["properties"].values())
    elif schema["type"] == "array":
        inside = schema["maxItems"] * tokens_to_fill(schema["items"])
    else:
        inside = _TOKENS_A_CHAR * (schema.get("maxLength") or max(map(len, schema["enum"]), default=0))
    return inside + _TOKENS_AROUND_A_VALUE


def _dispatch_tool(seats: Sequence[Agent]) -> Json:
    return _tool(
        "agent_orchestration",
        "Give one seat a task. Call it once for each seat to be heard; they speak in the order of the calls.",
        required=["agent_name", "task"],
        agent_name=_one_of(seats) | {"description": "The seat's id."},
        task={"type": "string", "description": "The question this seat must answer, and what to bring back."},
    )


def _question_tool() -> Json:
    return _tool(
        "ask_clarification",
        "Ask the user one question. The talk waits for the answer.",
        required=["question"],
        question={"type": "string", "description": "One question that the user can answer in a sentence."},
        options={"type": "array", "items": {"type": "string"}, "description": "Two to four likely answers."},
    )


def _tool(name: str, description: str, *, required: list[str], **properties: Json) -> Json:
    parameters = {"type": "object", "properties": properties, "required": required}
    return {
        "type": "function",
        "function": {"name": name, "description": description, "parameters": parameters},
    }


def _object(**properties: Json) -> Json:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _array(items: Json, *, fewest: int, most: int) -> Json:
    return {"type": "array", "items": items, "minItems": fewest, "maxItems": most}


def _one_of(agents: Sequence[Agent]) -> Json:
    return {"type": "string", "enum": [agent.id for agent in agents]}
