"""Puts a reply together from its chunks, and judges whether it is whole."""

import json
from dataclasses import dataclass, field

from roundtable.models.calls import IncompleteReply, Json, OnText, Prompt, Reply, ToolCall, Usage
from roundtable.models.parsing.chunks import Chunk, Counts, Delta, FunctionDelta, ToolCallDelta
from roundtable.models.parsing.thinking import ThinkingSplitter
from roundtable.models.tokens import prompt_tokens, tokens_in
from roundtable.record import storable

_WHOLE = {"stop", "tool_calls", "function_call", "end_turn", "stop_sequence", "tool_use", "eos", "eos_token"}
_TRUNCATED = {"length", "max_tokens", "model_length"}
_FILTERED = {"content_filter", "sensitive"}
_SIGNED = ("thinking_blocks", "reasoning_details", "reasoning_items")
_OF_A_CALL = ("extra_content", "provider_specific_fields")


@dataclass
class _PartialCall:
    index: int | None
    id: str
    name: str = ""
    arguments: str = ""
    signatures: Json = field(default_factory=dict)


class Assembly:
    def __init__(self, model_name: str, on_text: OnText | None) -> None:
        self.counts: Counts | None = None  # As the provider gave them, if it did.
        self._model_name = model_name
        self._on_text = on_text
        self._text = ThinkingSplitter()
        self._reasoning: list[str] = []
        self._calls: list[_PartialCall] = []
        self._signed: dict[str, list[Json]] = {}
        self._finish_reason = ""

    @property
    def has_begun(self) -> bool:
        """From here on the call is billed, whatever becomes of it."""
        return bool(self._text.content or self._text.reasoning or self._reasoning or self._calls)

    def add(self, chunk: Chunk) -> None:
        self._count(chunk.usage)
        for choice in chunk.choices or ():
            self._count(choice.usage)
            self._finish_reason = (choice.finish_reason or self._finish_reason).lower()
            if choice.delta:
                self._add_delta(choice.delta)

    def estimate_counts(self, prompt: Prompt) -> Counts:
        """For a provider that counts nothing: a budget must still run out."""
        written = [self._text.content, self._text.reasoning, *self._reasoning]
        written += [call.arguments for call in self._calls]
        return Counts(prompt_tokens=prompt_tokens(prompt), completion_tokens=tokens_in("".join(written)))

    def finish(self, usage: Usage) -> Reply:
        self._show(self._text.flush())
        calls = [call for call in self._calls if call.name]
        if flaw := self._flaw(is_empty=not (self._text.content or calls)):
            raise IncompleteReply(flaw, usage=usage)
        return Reply(
            content=storable(self._text.content),
            reasoning=storable(f"{''.join(self._reasoning)}\n\n{self._text.reasoning}".strip()),
            tool_calls=tuple(
                ToolCall(id=c.id, name=c.name, arguments=storable(c.arguments), signatures=c.signatures) for c in calls
            ),
            truncated=self._finish_reason in _TRUNCATED,
            usage=usage,
            signatures=self._signed if calls else {},
            model=self._model_name,
            is_counted=self.counts is not None,
        )

    def _flaw(self, *, is_empty: bool) -> str | None:
        name = self._model_name
        if self._finish_reason in _FILTERED:
            return (
                f"The model {name} was stopped by its provider's content filter. "
                "Reword the intent, or use another model."
            )
        if is_empty and self._finish_reason in _TRUNCATED:
            return (
                f"The model {name} used up its output limit before it began to answer. "
                "Raise its max_tokens, or set `think: false`."
            )
        if is_empty:
            return f"The model {name} sent an empty reply. Try again, or use another model."
        if self._finish_reason not in _WHOLE | _TRUNCATED:
            return f"The model {name} broke off before the end of its reply. Try again."
        return None

    def _count(self, counts: Counts | None) -> None:
        """Running totals replace each other. Zeros mean that nothing was counted."""
        if counts and (counts.prompt_tokens or counts.completion_tokens):
            self.counts = counts

    def _add_delta(self, delta: Delta) -> None:
        if thought := delta.reasoning_content or delta.reasoning:
            self._reasoning.append(thought)
        if delta.content:
            self._show(self._text.feed(delta.content))
        for kind in _SIGNED:
            for piece in getattr(delta, kind) or ():
                _add_signed(self._signed.setdefault(kind, []), dict(piece))
        for part in delta.tool_calls or ():
            call, function = self._call_for(part), part.function or FunctionDelta()
            call.name = call.name or function.name or ""
            call.signatures |= {key: value for key in _OF_A_CALL if (value := getattr(part, key))}
            arguments = function.arguments or ""
            call.arguments += arguments if isinstance(arguments, str) else json.dumps(arguments)

    def _call_for(self, part: ToolCallDelta) -> _PartialCall:
        """Some servers leave the index out, or give every call index 0: there a new id begins a new call."""
        latest = next((call for call in reversed(self._calls) if call.index == part.index), None)
        is_named = bool(part.function and part.function.name)
        if latest is None or (is_named and part.id and part.id != latest.id):
            latest = _PartialCall(part.index, part.id or "")
            self._calls.append(latest)
        return latest

    def _show(self, text: str) -> None:
        if text and self._on_text:
            self._on_text(storable(text))


def _add_signed(blocks: list[Json], piece: Json) -> None:
    """A thought comes in pieces, and its signature, which is of the whole, comes last."""
    key = next((key for key in ("thinking", "text") if key in piece), None)
    last = blocks[-1] if blocks else {}
    goes_on = last.get("type") == piece.get("type") and not last.get("signature")
    if not (goes_on and piece.get("type") in ("thinking", "reasoning.text")):
        blocks.append(piece)
        return
    earlier, more = last.get(key or "") or "", piece.get(key or "") or ""
    last.update({name: value for name, value in piece.items() if value})
    if key:  # LiteLLM repeats the whole thought beside its signature.
        last[key] = more if piece.get("signature") and more.startswith(earlier) else earlier + more
