"""The chunks of a streamed reply, in OpenAI's shape, as loosely as compatible servers write them."""

from collections.abc import AsyncIterable, AsyncIterator
from typing import Any

from pydantic import BaseModel


class FunctionDelta(BaseModel):
    name: str | None = None
    arguments: str | dict[str, Any] | None = None


class ToolCallDelta(BaseModel):
    index: int | None = None
    id: str | None = None
    function: FunctionDelta | None = None
    extra_content: Any = None  # Gemini's thought signature, in OpenAI's format.
    provider_specific_fields: Any = None  # The same, from LiteLLM.


class Delta(BaseModel):
    content: str | None = None
    reasoning_content: str | None = None
    reasoning: str | None = None  # The name that vLLM and OpenRouter use.
    tool_calls: list[ToolCallDelta] | None = None
    thinking_blocks: list[Any] | None = None  # Claude's, in pieces, from LiteLLM.
    reasoning_details: list[Any] | None = None  # OpenRouter's, in pieces.
    reasoning_items: list[Any] | None = None  # Of the Responses API, from LiteLLM.


class PromptDetails(BaseModel):
    cached_tokens: int | None = None


class Counts(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    prompt_tokens_details: PromptDetails | None = None
    prompt_cache_hit_tokens: int | None = None  # DeepSeek's name for it.
    cache_creation_input_tokens: int | None = None  # Claude charges more for these.

    @property
    def cached_tokens(self) -> int:
        details = self.prompt_tokens_details or PromptDetails()
        return min(details.cached_tokens or self.prompt_cache_hit_tokens or 0, self.prompt_tokens or 0)


class Choice(BaseModel):
    delta: Delta | None = None
    finish_reason: str | None = None
    usage: Counts | None = None  # Moonshot counts here.


class Chunk(BaseModel):
    choices: list[Choice] | None = None
    usage: Counts | None = None
    error: Any = None  # A failure that came after the 200.


async def event_data(body: AsyncIterable[bytes]) -> AsyncIterator[bytes]:
    """The JSON of each server-sent event. Split as bytes, since text also breaks lines at U+2028."""
    rest = b""
    async for block in body:
        *lines, rest = (rest + block).split(b"\n")
        for line in lines:
            if line.startswith(b"data:") and (data := line[5:].strip()):
                yield data
    if rest.startswith(b"data:") and (data := rest[5:].strip()):
        yield data
