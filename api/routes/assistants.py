"""The agents, as LangGraph's clients list them."""

from datetime import UTC, datetime
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from api.errors import may_answer
from api.parameters import LARGEST_INTEGER
from api.service import TheService
from roundtable.agents.agent import ROUTER_ID
from roundtable.agents.library import Entry, load_library
from roundtable.router.inquiry import find_assistant
from roundtable.router.threads import Wire

router = APIRouter(prefix="/assistants", tags=["threads"])

_UNDATED = datetime.fromtimestamp(0, UTC)  # Clients require dates, and a folder has no history.


class Assistant(Wire):
    assistant_id: str
    graph_id: str
    name: str
    description: str
    metadata: dict[str, Any]
    config: dict[str, Any] = Field(default_factory=dict)
    context: dict[str, Any] = Field(default_factory=dict)
    version: int = 1
    created_at: datetime = _UNDATED
    updated_at: datetime = _UNDATED

    @classmethod
    def of(cls, entry: Entry) -> "Assistant":
        agent, graph_id = entry.agent("en"), "router" if entry.id == ROUTER_ID else entry.id
        about = {"kind": entry.kind}
        return cls(
            assistant_id=entry.id, graph_id=graph_id, name=agent.name, description=agent.description, metadata=about
        )


class AssistantSearch(BaseModel):
    graph_id: str | None = None
    name: str | None = None
    metadata: dict[str, Any] | None = None
    limit: int = Field(10, ge=1, le=1000)
    offset: int = Field(0, ge=0, le=LARGEST_INTEGER)

    def matches(self, assistant: Assistant) -> bool:
        return (
            self.graph_id in (None, assistant.graph_id)
            and (self.name or "").casefold() in assistant.name.casefold()
            and all(assistant.metadata.get(key) == value for key, value in (self.metadata or {}).items())
        )


@router.post("/search")
def search_assistants(service: TheService, asked: AssistantSearch | None = None) -> list[Assistant]:
    """The router comes first."""
    asked = asked or AssistantSearch.model_validate({})
    entries = sorted(load_library(service.settings).entries, key=lambda entry: entry.id != ROUTER_ID)
    return list(filter(asked.matches, map(Assistant.of, entries)))[asked.offset :][: asked.limit]


@router.get("/{assistant_id}", responses=may_answer(404))
def get_assistant(service: TheService, assistant_id: str) -> Assistant:
    return Assistant.of(find_assistant(load_library(service.settings), assistant_id))
