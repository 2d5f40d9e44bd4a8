"""An agent as a job sees it: named in the job's language, and fixed for the job's life."""

from typing import Literal

from pydantic import Field

from roundtable.record import Record

LEADER_ID = "roundtable-coordinator"
WRITER_ID = "roundtable-report"
ROUTER_ID = "f0e75f44f7594053ba1567ed89258f35"
ROUTER_ALIASES = ("router", "lead_agent")  # The second is what DeerFlow's clients send.

AvatarType = Literal[
    "leader",
    "writer",
    "strategy",
    "finance",
    "market",
    "product",
    "engineering",
    "operations",
    "legal",
    "people",
    "customer",
    "sceptic",
    "data",
    "general",
]


class ModelSettings(Record):
    temperature: float | None = Field(default=None, ge=0, le=2)
    max_tokens: int | None = Field(default=None, ge=1)


class Agent(Record):
    id: str
    name: str
    description: str = ""
    soul: str
    aliases: tuple[str, ...] = ()  # Its names in other languages, which a leader may use.
    avatar_type: AvatarType = "general"
    model: str | None = None
    model_settings: ModelSettings = ModelSettings()
    tool_groups: tuple[str, ...] | None = None  # None is all that are switched on.
    skills: tuple[str, ...] | None = None
