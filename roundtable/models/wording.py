"""Words a prompt as a request that its model takes: by what is known of the provider, and by what it has refused."""

import re
from collections.abc import Callable, Collection, Sequence
from itertools import groupby
from typing import Literal

from roundtable.models.calls import Json, Prompt
from roundtable.models.catalog import ModelSpec
from roundtable.models.providers import COMPATIBLE, thinking_words

Mend = Literal[
    "responses_api",
    "reasoning_back",
    "no_reasoning_back",
    "no_system_role",
    "no_schema_with_tools",
    "no_schema",
    "no_temperature",
    "no_stream_options",
    "completion_tokens",
]

_NOT_TAKEN = r"unsupported|not support|unknown|unrecognized|not permitted|not allowed|unexpected"
# The words of a refusal, and whether the request had what they refuse. The first that fits is taken.
_MENDS: dict[Mend, tuple[str, Callable[[Json], object]]] = {
    "responses_api": (r"v1/responses|responses api", lambda sent: sent["model"].startswith(("openai/", "azure/"))),
    "no_reasoning_back": (rf"^(?=.*reasoning_content)(?=.*(?:{_NOT_TAKEN}))", lambda sent: "tools" in sent),
    "reasoning_back": (r"reasoning_content", lambda sent: "tools" in sent),
    "no_system_role": (r"system (?:role|message)s? (?:is |are )?not|developer instruction is not", lambda sent: True),
    "no_schema_with_tools": (r"", lambda sent: "response_format" in sent and "tools" in sent),
    "no_schema": (r"response.format|schema|grammar|guided|structured", lambda sent: "response_format" in sent),
    "no_temperature": (rf"^(?=.*temperature)(?=.*(?:only|{_NOT_TAKEN}))", lambda sent: "temperature" in sent),
    "no_stream_options": (r"stream_options|include_usage", lambda sent: "stream_options" in sent),
    "completion_tokens": (r"use .?max_completion_tokens", lambda sent: "max_tokens" in sent),
}
_PASS_MARKS_ON = ("bedrock/", "vertex_ai/", "azure_ai/", "openrouter/")


def mend_for(refusal: str, sent: Json, known: Collection[Mend]) -> Mend | None:
    fitting = (
        mend
        for mend, (words, had_it) in _MENDS.items()
        if had_it(sent) and re.search(words, refusal[:4000], re.I | re.S)
    )
    return next((mend for mend in fitting if mend not in known), None)


def worded(spec: ModelSpec, prompt: Prompt, mends: Collection[Mend]) -> Json:
    """LiteLLM's arguments. There is no temperature and no output limit that no one asked for."""
    asked = min(filter(None, (prompt.max_tokens, spec.max_tokens)), default=None)
    limit = asked and min(asked, spec.most_output or asked)
    temperature = spec.temperature if prompt.temperature is None else prompt.temperature
    request: Json = {
        "model": spec.model,
        "messages": _messages(spec, prompt, mends),
        "tools": list(prompt.tools) or None,
        "response_format": _response_format(spec, prompt, mends),
        "max_tokens": None if "completion_tokens" in mends else limit,
        "temperature": None if "no_temperature" in mends else temperature,
        "stream": True,
        "stream_options": None if "no_stream_options" in mends else {"include_usage": True},
        "num_ctx": spec.num_ctx,
    }
    body = _thinking(spec) | ({"max_completion_tokens": limit} if limit and "completion_tokens" in mends else {})
    if spec.provider.thinking_switch == "reasoning_effort":
        request["reasoning_effort"] = body.pop("reasoning_effort", None)
    if spec.num_ctx:
        body["truncate"] = False  # Or Ollama cuts a prompt that is too long, and says nothing.
    provider, _, name = spec.model.partition("/")
    if (spec.use_responses_api or "responses_api" in mends) and provider in ("openai", "azure"):
        request |= {"model": f"{provider}/responses/{name.removeprefix('responses/')}"}
        request["reasoning_effort"] = body.pop("reasoning_effort", request.get("reasoning_effort"))
        body.pop("chat_template_kwargs", None)
        body |= {"store": False, "include": ["reasoning.encrypted_content"]}  # Or the provider keeps the talk.
    request["extra_body"] = body | spec.extra_body or None
    return {name: value for name, value in request.items() if value is not None}


def _thinking(spec: ModelSpec) -> Json:
    """An unknown server may be a gateway to the model's maker, or run the model itself."""
    if spec.think is None:
        return {}
    is_open = spec.provider is COMPATIBLE and not spec.maker.hides_thoughts
    makers = thinking_words(spec.maker.thinking_switch, spec.think) if spec.provider is COMPATIBLE else {}
    own = thinking_words(spec.provider.thinking_switch, spec.think)
    return makers | own if is_open or not makers else makers


def _response_format(spec: ModelSpec, prompt: Prompt, mends: Collection[Mend]) -> Json | None:
    is_refused = "no_schema" in mends or (prompt.tools and "no_schema_with_tools" in mends)
    if prompt.schema and (spec.by_schema or prompt.is_held) and not is_refused:
        return {"type": "json_schema", "json_schema": {"name": "reply", "schema": prompt.schema}}
    return None


def _messages(spec: ModelSpec, prompt: Prompt, mends: Collection[Mend]) -> list[Json]:
    messages = list(prompt.messages)
    if "no_reasoning_back" in mends:
        messages = [{key: each[key] for key in each.keys() - {"reasoning_content"}} for each in messages]
    elif prompt.tools and (spec.maker.wants_reasoning_back or "reasoning_back" in mends):
        messages = [{"reasoning_content": " "} | each if each["role"] == "assistant" else each for each in messages]
    if _is_claude(spec.model.lower()):
        return _with_cache_marks(messages, prompt.shared)
    return _alternating(messages, has_system_role="no_system_role" not in mends)


def _alternating(messages: Sequence[Json], *, has_system_role: bool) -> list[Json]:
    """Many chat templates refuse anything else. Joined, a prompt still grows only at its end."""

    def role(place: int) -> str:
        is_opening = has_system_role and all(each["role"] == "system" for each in messages[: place + 1])
        return "user" if messages[place]["role"] == "system" and not is_opening else str(messages[place]["role"])

    joined: list[Json] = []
    for name, places in groupby(range(len(messages)), role):
        group = [messages[place] for place in places]
        if name == "assistant" and all(each["role"] == "system" for each in joined):
            joined.append({"role": "user", "content": "…"})
        is_text = name != "tool" and not any("tool_calls" in each for each in group)
        content = "\n\n".join(each["content"] for each in group)
        joined += [group[-1] | {"role": name, "content": content}] if is_text else group
    return joined


def _is_claude(model: str) -> bool:
    return model.startswith(("anthropic/", "claude")) or (model.startswith(_PASS_MARKS_ON) and "claude" in model)


def _with_cache_marks(messages: list[Json], shared: int) -> list[Json]:
    """Claude caches only up to a mark: the system message, the end of what is shared, a tool loop's newest result."""
    places = {0, shared - 1} if shared else set()
    places |= {len(messages) - 1} if messages[-1]["role"] == "tool" else set()
    return [
        each | {"content": [{"type": "text", "text": each["content"], "cache_control": {"type": "ephemeral"}}]}
        if place in places and each["content"]
        else each
        for place, each in enumerate(messages)
    ]
