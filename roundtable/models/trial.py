"""Tries on a model what a talk needs of it, each in one or a few short calls."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from typing import Literal

from roundtable.errors import RoundtableError
from roundtable.models import trial_prompts as prompts
from roundtable.models.calls import Caller, ModelError, OnText, Outage, PassingFault, Prompt, Reply
from roundtable.models.catalog import ModelSpec
from roundtable.models.parsing.lenient_json import read_json
from roundtable.models.prices import price_of
from roundtable.record import Record
from roundtable.settings import Settings
from roundtable.tools.exchange import Round, with_rounds

Need = Literal["streaming", "dispatch", "tool_loop", "json", "long_prompt", "usage", "price"]

_SECONDS = 45  # For one call. Less than the minute after which proxies drop a silent request.
_LONG_TOKENS, _LONG_TOKENS_ON_A_CPU = 12_000, 500


class Check(Record):
    """`ok` is null where it could not be told."""

    name: Need
    ok: bool | None
    advice: str | None = None
    reason: str | None = None


class ModelTestResult(Record):
    """`ok` and `seconds` are of the first, plain call."""

    ok: bool
    seconds: float
    error: str | None = None
    code: str | None = None
    reason: str | None = None
    checks: tuple[Check, ...] = ()
    context_window: int | None = None
    tool_calls: bool | None = None  # What that key should be, where the test can tell.
    changed: tuple[str, ...] = ()  # The keys that were set in config.yaml.


@dataclass
class _Trial:
    settings: Settings
    spec: ModelSpec
    caller: Caller
    pieces: list[str] = field(default_factory=list)

    async def ask(self, prompt: Prompt, on_text: OnText | None = None) -> Reply:
        from roundtable.models.litellm_client import call_model

        limit = prompt.max_tokens or (200 if self.spec.small or self.spec.local else None)
        return await call_model(self.settings, self.spec, replace(prompt, max_tokens=limit), self.caller, on_text)


async def try_out(settings: Settings, spec: ModelSpec, caller: Caller, *, is_thorough: bool = True) -> ModelTestResult:
    """A fault is the result, so nothing is tried again."""
    from roundtable.models.litellm_client import as_served

    hurried = settings.model_copy(update={"turn_timeout": min(settings.turn_timeout, _SECONDS)})
    started = time.monotonic()
    try:
        # As with a server of the user's own, a silence is sat out to the end of the time.
        trial = _Trial(hurried, replace(await as_served(settings, spec), is_self_hosted=True), caller)
        first = await trial.ask(prompts.PLAIN, trial.pieces.append)
    except RoundtableError as fault:
        reason = fault.reason if isinstance(fault, ModelError) else ""
        seconds = round(time.monotonic() - started, 2)
        return ModelTestResult(ok=False, seconds=seconds, error=str(fault), code=fault.code, reason=reason or None)
    seconds, is_slow = round(time.monotonic() - started, 2), spec.local or trial.spec.num_ctx is not None
    if not is_thorough:
        return ModelTestResult(ok=True, seconds=seconds)
    tries = {"dispatch": _dispatch, "tool_loop": _tool_loop, "json": _json, "long_prompt": _long_prompt}
    room = asyncio.Semaphore(1 if is_slow else spec.max_concurrent_calls or len(tries))
    dispatch, loop, by_schema, long = await asyncio.gather(*(_checked(trial, room, *each) for each in tries.items()))
    has_no_tools = False in (dispatch.ok, loop.ok) and by_schema.ok
    checks = (_streaming(trial, first), dispatch, loop, by_schema, long, _usage(first), _price(spec))
    return ModelTestResult(
        ok=True,
        seconds=seconds,
        checks=checks,
        context_window=trial.spec.context_window,
        tool_calls=False if has_no_tools else True if dispatch.ok and loop.ok else None,
    )


async def _checked(
    trial: _Trial, room: asyncio.Semaphore, name: str, attempt: Callable[[_Trial], Awaitable[str | None]]
) -> Check:
    """An attempt gives its advice, or None if all is well."""
    try:
        async with room:
            advice = await attempt(trial)
    except ModelError as fault:
        is_unknown = isinstance(fault, Outage) or type(fault) is PassingFault
        verdict = {"ok": None if is_unknown else False, "advice": str(fault), "reason": fault.reason or None}
        return Check.model_validate({"name": name, **verdict})
    return Check.model_validate({"name": name, "ok": advice is None, "advice": advice})


async def _dispatch(trial: _Trial) -> str | None:
    reply = await trial.ask(prompts.DISPATCH)
    given = [read_json(call.arguments) for call in reply.tool_calls if call.name == "agent_orchestration"]
    return None if any(map(_is_a_dispatch, given)) else "It did not make the tool call that it was asked for."


async def _tool_loop(trial: _Trial) -> str | None:
    prompt, rounds = prompts.LOOK_UP, list[Round]()
    for entry in prompts.ENTRIES:
        reply = await trial.ask(with_rounds(prompt, rounds))
        if not reply.tool_calls:
            return "It did not follow one tool's result with a second call."
        rounds.append(Round(reply, [entry] * len(reply.tool_calls)))
    answer = (await trial.ask(with_rounds(prompt, rounds))).content
    return None if prompts.RENT in answer.replace(",", "") else "It did not use what its tools gave back."


async def _json(trial: _Trial) -> str | None:
    reply = await trial.ask(prompts.AS_JSON)
    return (
        None
        if _is_a_dispatch(read_json(reply.content))
        else "It gave no readable JSON, so its reports would be degraded."
    )


async def _long_prompt(trial: _Trial) -> str | None:
    spec = trial.spec
    tokens = _LONG_TOKENS_ON_A_CPU if spec.local else min(_LONG_TOKENS, spec.prompt_room * 3 // 4)
    reply = await trial.ask(prompts.long_prompt(tokens))
    if prompts.CODE_WORD in reply.content.lower():
        return None
    return "It missed the start of a long prompt. Its server may cut prompts: give its true context_window."


def _streaming(trial: _Trial, first: Reply) -> Check:
    is_streamed = len(trial.pieces) > 1 or len(first.content) < 10
    advice = None if is_streamed else "Its reply came in one piece, so no live text will be shown."
    return Check(name="streaming", ok=is_streamed, advice=advice)


def _usage(first: Reply) -> Check:
    advice = None if first.is_counted else "It reports no token counts, so they are estimated."
    return Check(name="usage", ok=first.is_counted, advice=advice)


def _price(spec: ModelSpec) -> Check:
    advice = None if price_of(spec) else "Its price is not known. For costs and budgets in money, give it `pricing`."
    return Check(name="price", ok=advice is None, advice=advice)


def _is_a_dispatch(given: object) -> bool:
    return isinstance(given, dict) and str(given.get("agent_name")).lower() == prompts.SEAT and bool(given.get("task"))
