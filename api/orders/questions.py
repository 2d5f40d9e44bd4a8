"""Turns a request for a run, as LangGraph's clients write it, into a checked order."""

import asyncio
from typing import Annotated, Any, Literal

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field, StringConstraints, model_validator
from pydantic_core import PydanticCustomError

from api.parameters import DocumentIds
from api.service import Service
from db.questions import threads
from db.questions.questions import Order
from db.tables import new_id
from roundtable.errors import InvalidInput
from roundtable.limits import MAX_TEXT_CHARS
from roundtable.router.inquiry import set_follow_up, set_inquiry
from roundtable.router.threads import StreamMode, ThreadMessage
from roundtable.talk.seating import NO_NUL, Name
from roundtable.viewer import Viewer

_TYPES = {"user": "human", "assistant": "ai", "developer": "system"}
_MODES: dict[str, StreamMode] = {
    "values": "values",
    "messages-tuple": "messages-tuple",
    "messages": "messages-tuple",
    "custom": "custom",
}
_MOST_MESSAGES = 1000


def _as_list(given: Any) -> Any:
    return given if isinstance(given, list) else [given]


def _as_text(content: Any) -> Any:
    if not isinstance(content, list):
        return content
    texts = [part.get("text") if isinstance(part, dict) else part for part in content]
    if not all(isinstance(text, str) for text in texts):
        raise PydanticCustomError("not_text", "only text can be sent; upload a file to the knowledge base")
    return "\n".join(map(str, texts))


class InputMessage(BaseModel):
    """Also a bare string, or a pair of role and content."""

    type: Annotated[Literal["human", "ai", "system"], BeforeValidator(lambda role: _TYPES.get(str(role), role))] = (
        Field("human", validation_alias=AliasChoices("role", "type"))
    )
    content: Annotated[str, StringConstraints(max_length=MAX_TEXT_CHARS), NO_NUL, BeforeValidator(_as_text)]
    id: Name | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_short_forms(cls, given: Any) -> Any:
        if isinstance(given, list) and len(given) == 2:
            return {"role": given[0], "content": given[1]}
        return {"content": given} if isinstance(given, str) else given

    def in_thread(self) -> ThreadMessage:
        return ThreadMessage(type=self.type, content=self.content, id=self.id or new_id())


class NewValues(BaseModel):
    title: Name | None = None
    messages: Annotated[list[InputMessage], Field(max_length=_MOST_MESSAGES), BeforeValidator(_as_list)] = []


class RunInput(BaseModel):
    messages: Annotated[list[InputMessage], Field(min_length=1, max_length=_MOST_MESSAGES), BeforeValidator(_as_list)]


class RunContext(BaseModel):
    subagent_mode: str | None = Field(None, max_length=200, description="Runs that mode alone: no routing, no check.")
    model_name: str | None = Field(None, max_length=200, validation_alias=AliasChoices("model_name", "model"))
    document_ids: DocumentIds | None = Field(
        None, description="It reads those alone. Left out, as before in its thread."
    )
    agent_name: str | None = Field(None, max_length=200, description="The agent, where `assistant_id` is `lead_agent`.")


class RunConfig(BaseModel):
    configurable: RunContext | None = Field(None, description="Where LangGraph's clients may put it too.")


class NewRun(BaseModel):
    assistant_id: Name = "router"
    input: RunInput
    context: RunContext | None = None
    config: RunConfig | None = None
    metadata: dict[str, Any] | None = None
    stream_mode: str | list[str] | None = None
    if_not_exists: Literal["create", "reject"] | None = None
    multitask_strategy: str | None = Field(None, description="With `enqueue`, it waits for a busy thread.")
    on_disconnect: Literal["cancel", "continue"] | None = None


def stream_modes(asked: str | list[str] | None) -> list[StreamMode]:
    """Modes that we have nothing to send for, such as `updates`, are passed over."""
    return list(dict.fromkeys(_MODES[name] for name in _as_list(asked or "values") if name in _MODES))


async def order_for(
    service: Service, viewer: Viewer, thread_id: str | None, asked: NewRun, request_key: str | None
) -> Order:
    messages = [each.in_thread() for each in asked.input.messages]
    if messages[-1].type != "human" or not messages[-1].content.strip():
        raise InvalidInput("The last of input.messages must be the user's question, and not empty.")
    given = (asked.config and asked.config.configurable, asked.context)
    context = RunContext.model_validate(
        {key: value for each in given if each for key, value in each if value or value == []}
    )
    assistant_id = context.agent_name if asked.assistant_id == "lead_agent" else None
    settings, question, mode, model = (
        service.settings,
        messages[-1].content.strip(),
        context.subagent_mode,
        context.model_name,
    )
    if thread_id and not mode and (speaker := await service.database.read(threads.speaker_on, viewer, thread_id)):
        inquiry = await asyncio.to_thread(set_follow_up, settings, question, *speaker, model)
    else:
        inquiry = await asyncio.to_thread(
            set_inquiry, settings, question, assistant_id or asked.assistant_id, mode, model
        )
    may_create = asked.if_not_exists == "create"
    modes = stream_modes(asked.stream_mode)
    return Order(
        thread_id,
        may_create,
        inquiry,
        messages,
        asked.metadata or {},
        modes,
        request_key,
        asked.multitask_strategy == "enqueue",
        context.document_ids,
    )
