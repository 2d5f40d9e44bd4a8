"""The standard meeting as a LangGraph graph. It runs in the peer's own environment."""

import operator
import os
from typing import Annotated, Any, TypedDict

from langchain_openai import ChatOpenAI
from langgraph.config import get_config
from langgraph.graph import END, START, StateGraph
from langgraph.types import interrupt

_MODEL = ChatOpenAI(
    model="scripted", base_url=os.environ["PROVIDER_URL"], api_key="none", streaming=True, max_retries=0
)
_TEXT = {"type": "string"}
_TOOLS = [
    {"type": "function", "function": {"name": name, "parameters": {"type": "object", "properties": properties}}}
    for name, properties in (
        ("agent_orchestration", {"agent_name": _TEXT, "task": _TEXT}),
        ("ask_clarification", {"question": _TEXT}),
    )
]
_LEADER = _MODEL.bind(tools=_TOOLS)

Change = dict[str, Any]


class Talk(TypedDict):
    intent: str
    turns: Annotated[list[tuple[str, str]], operator.add]
    due: list[dict[str, str]]
    seats: list[str]
    ballots: Annotated[list[str], operator.add]
    report: str


async def _speak(model: Any, talk: Talk, role: str, agent: str) -> Any:
    turns = [f'<turn number="{n}" role="{who}">{text}</turn>' for n, (who, text) in enumerate(talk["turns"], start=1)]
    job = get_config()["configurable"]["thread_id"]
    headers = {"X-Roundtable-Role": role, "X-Roundtable-Agent": agent, "X-Roundtable-Job": job}
    return await model.ainvoke([talk["intent"], *turns, f"You are {agent}."], extra_headers=headers)


async def leader(talk: Talk) -> Change:
    reply = await _speak(_LEADER, talk, "leader", "leader")
    return {"turns": [("leader", reply.content)], "due": [call["args"] for call in reply.tool_calls]}


async def seat(talk: Talk) -> Change:
    reply = await _speak(_MODEL, talk, "seat", talk["due"][0]["agent_name"])
    seats = list(dict.fromkeys([*talk.get("seats", []), talk["due"][0]["agent_name"]]))
    return {"turns": [("seat", reply.content)], "due": talk["due"][1:], "seats": seats}


async def vote(talk: Talk) -> Change:
    return {"ballots": [(await _speak(_MODEL, talk, "vote", talk["seats"][len(talk["ballots"])])).content]}


async def ask(talk: Talk) -> Change:
    return {"turns": [("user", interrupt(talk["due"][0]["question"]))], "due": []}


async def report(talk: Talk) -> Change:
    return {"report": (await _speak(_MODEL, talk, "report", "report")).content}


async def after_leader(talk: Talk) -> str:
    return "vote" if not talk["due"] else "ask" if "question" in talk["due"][0] else "seat"


async def after_seat(talk: Talk) -> str:
    return "seat" if talk["due"] else "leader"


async def after_vote(talk: Talk) -> str:
    return "vote" if len(talk["ballots"]) < len(talk["seats"]) else "report"


graph = (
    StateGraph(Talk)
    .add_node(leader)
    .add_node(seat)
    .add_node(ask)
    .add_node(vote)
    .add_node(report)
    .add_edge(START, "leader")
    .add_conditional_edges("leader", after_leader)
    .add_conditional_edges("seat", after_seat)
    .add_conditional_edges("vote", after_vote)
    .add_edge("ask", "leader")
    .add_edge("report", END)
    .compile()
)
