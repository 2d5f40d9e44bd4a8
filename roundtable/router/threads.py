"""Threads and their runs in the LangGraph server's shapes, which are snake_case. Part of the HTTP interface."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from roundtable.language import Language
from roundtable.prompting import quoted
from roundtable.router.outcomes import Answer, Execution, Message
from roundtable.talk.rules import heard_by
from roundtable.talk.table import Table
from roundtable.talk.turns import Dispatch, Turn

ThreadStatus = Literal["idle", "busy", "interrupted", "error"]
RunStatus = Literal["pending", "running", "success", "error", "interrupted"]
StreamMode = Literal["values", "messages-tuple", "custom"]

_BY_A_GUEST = {"en": "The guest {}, who is not the user, wrote: {}", "zh": "访客 {}（不是用户本人）写道：{}"}


class Wire(BaseModel):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)


class ThreadMessage(Wire):
    type: Literal["human", "ai", "system"]
    content: str
    id: str
    name: str | None = None
    additional_kwargs: dict[str, Any] = {}
    response_metadata: dict[str, Any] = {}

    @classmethod
    def answering(cls, answer: Answer, routing: list[dict[str, Any]], run_id: str) -> "ThreadMessage":
        about = answer.model_dump(mode="json", by_alias=False, exclude={"id", "content"})
        metadata = about | {"routing": routing, "run_id": run_id}
        return cls(type="ai", content=answer.content, id=answer.id, response_metadata=metadata)

    def plain(self) -> Message:
        return Message(type=self.type, content=self.content, id=self.id, name=self.name)


class Values(Wire):
    messages: list[ThreadMessage] = []
    routing: list[dict[str, Any]] = []  # Of the newest run.
    title: str = ""


class Thread(Wire):
    thread_id: str
    title: str
    created_at: datetime
    updated_at: datetime
    metadata: dict[str, Any]
    status: ThreadStatus
    values: Values
    interrupts: dict[str, Any] = {}


class Run(Wire):
    run_id: str
    thread_id: str
    assistant_id: str
    created_at: datetime
    updated_at: datetime
    status: RunStatus
    metadata: dict[str, Any]
    multitask_strategy: Literal["reject"] = "reject"
    error: str | None = None
    error_code: str | None = None


def routing_of(executions: Iterable[Execution]) -> list[dict[str, Any]]:
    return [execution.model_dump(mode="json", by_alias=False) for execution in executions]


def as_seen_by(agent_id: str, job_id: str, table: Table, turns: Sequence[Turn]) -> list[ThreadMessage]:
    """A talk up to that agent's last word in it. Its own turns are the `ai` ones."""
    last = max((turn.number for turn in turns if turn.agent_id == agent_id), default=0)
    heard = [*heard_by(table, turns[: last - 1], agent_id), turns[last - 1]] if last else []
    return [
        ThreadMessage(type="human", content=table.intent, id=f"{job_id}-0"),
        *(
            ThreadMessage(
                type="ai" if turn.agent_id == agent_id else "human",
                content=_said(turn, table.language),
                id=f"{job_id}-{turn.number}",
                name=turn.name,
                additional_kwargs={"agent_id": turn.agent_id, "role": turn.role, "turn": turn.number},
                response_metadata=turn.model_dump(mode="json", by_alias=False, include={"sources"})
                if turn.sources
                else {},
            )
            for turn in heard
        ),
    ]


def _said(turn: Turn, language: Language) -> str:
    tasks = turn.decision.assignments if isinstance(turn.decision, Dispatch) else ()
    corrections = (f"\n> {each.in_words(language)}" for each in turn.corrections)
    comment = (
        [_BY_A_GUEST[language].format(*map(quoted, (turn.comment.name, turn.comment.content)))] if turn.comment else []
    )
    return "\n".join([turn.content, *comment, *corrections, *(f"@{each.agent_id}: {each.task}" for each in tasks)])
