"""One call to a model: what goes in, what comes out, and how it can fail."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import Field

from roundtable.errors import RoundtableError
from roundtable.record import Record

Role = Literal["intake", "leader", "seat", "vote", "report", "summary", "worksheet", "route", "answer", "check"]
Json = dict[str, Any]
Absence = Literal["rate_limit", "overloaded", "unreachable", "silent"]
OnText = Callable[[str], None]


@dataclass(frozen=True)
class Prompt:
    """Messages and tools in OpenAI's shape. With a schema, the reply is to be JSON that fits it."""

    messages: Sequence[Json]
    tools: Sequence[Json] = ()
    schema: Json | None = None
    max_tokens: int | None = None
    temperature: float | None = None
    is_held: bool = False  # Any model that allows it is held to the schema, and not only one that always is.
    shared: int = 0  # How many of the first messages later calls will send again.


@dataclass(frozen=True)
class Caller:
    """Who is calling, for the X-Roundtable-* headers."""

    role: Role
    agent_id: str
    run_id: str


@dataclass
class Pulse:
    """The signs of life of one call, for whoever watches it."""

    is_sent: bool = False  # Until then it waits its turn after a rate limit.
    has_begun: bool = False
    last_at: float = field(default_factory=time.monotonic)
    on_begin: Callable[[], object] = lambda: None

    @property
    def silent_seconds(self) -> float:
        return time.monotonic() - self.last_at

    def send(self) -> None:
        self.is_sent, self.last_at = True, time.monotonic()

    def beat(self) -> None:
        self.last_at = time.monotonic()
        if not self.has_begun:
            self.has_begun = True
            self.on_begin()


class Usage(Record):
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached_tokens: int = 0  # Of the prompt's, those that the provider's cache held.
    cost_usd: float | None = None

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens

    def __add__(self, other: "Usage") -> "Usage":
        """One call of unknown price makes the sum unknown, rather than too low."""
        costs = [part.cost_usd for part in (self, other) if part != Usage()]
        known = [cost for cost in costs if cost is not None]
        return Usage(
            prompt_tokens=self.prompt_tokens + other.prompt_tokens,
            completion_tokens=self.completion_tokens + other.completion_tokens,
            cached_tokens=self.cached_tokens + other.cached_tokens,
            cost_usd=sum(known) if costs and len(known) == len(costs) else None,
        )


class ToolCall(Record):
    id: str = ""
    name: str
    arguments: str  # As the model wrote them, which is not always JSON.
    signatures: Json = Field(default_factory=dict)  # Of its thoughts, which the model must be given back.


class Reply(Record):
    content: str = ""
    reasoning: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    truncated: bool = False
    usage: Usage = Usage()
    signatures: Json = Field(default_factory=dict)
    model: str = ""
    is_counted: bool = True  # By its provider. Otherwise the usage is an estimate.


class ModelError(RoundtableError):
    """A call failed. The message is short, says what to do, and holds neither key nor prompt."""

    code = "model_error"
    reason = ""  # The provider's own words, without keys or the prompt. For admins.

    def __init__(self, message: str, code: str | None = None, *, usage: Usage | None = None) -> None:
        super().__init__(message, code=code)
        self.usage = usage or Usage()  # What the provider counted for the failed call.


class PermanentFault(ModelError):
    """Asking again cannot help: a refused key, no credit, an unknown model."""


class PromptTooLong(PermanentFault):
    """Only a shorter prompt can help."""

    code = "model_prompt_too_long"
    refused_tokens = 0  # By our own guess at the prompt's size.


class PassingFault(ModelError):
    """Ask again, a few times."""

    code = "model_busy"


class Outage(PassingFault):
    """The provider is busy or away. Wait, and ask again."""

    def __init__(self, message: str, absence: Absence, model_name: str) -> None:
        super().__init__(message, "model_unreachable" if absence == "unreachable" else None)
        self.absence: Absence = absence
        self.model_name = model_name


class IncompleteReply(PassingFault):
    """The stream was empty, or was cut before its end."""
