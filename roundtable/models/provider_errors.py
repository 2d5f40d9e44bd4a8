"""Classes a provider's error by whether asking again can help, and says what to do about it."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import httpx

from roundtable.models.calls import IncompleteReply, ModelError, Outage, PassingFault, PermanentFault, PromptTooLong
from roundtable.models.catalog import ModelSpec
from roundtable.models.providers import error_words

_NO_CREDIT, _TOO_LONG, _FILTERED = error_words("no_credit"), error_words("too_long"), error_words("filtered")
_NO_QUOTA = re.compile(r"insufficient[_ ]quota", re.I)
_PER_MINUTE = re.compile(r"token-limit|allocated quota exceeded|throttling", re.I)
_NO_TOOLS = re.compile(r"not support tools|tool.{0,20}not supported|enable-auto-tool-choice|requires --jinja", re.I)
_BUSY = re.compile(r"overload|rate.?limit|too many requests|unavailable|server.?(error|is busy)|api_error", re.I)
_BAD_KEY = re.compile(r"api[_ ]key (not valid|is invalid)|invalid[_ ]api[_ ]key|incorrect api key", re.I)
_NO_SUCH_MODEL = re.compile(r"model[_ ]not[_ ](found|exist)|(unknown|invalid) model|模型不存在", re.I)
_PARAMETER = re.compile(r"\b(max_tokens|temperature|tools|tool_choice|response_format|stream_options)\b")

_KEY_SETTING = "ROUNDTABLE_API_KEY, or api_key in config.yaml"
_BASE_SETTING = "ROUNDTABLE_API_BASE, or api_base in config.yaml"
_NAME_SETTING = "ROUNDTABLE_MODEL, or model in config.yaml"


@dataclass(frozen=True, repr=False)
class Failure:
    """What is known of a failed call. The text may hold the key and the prompt."""

    status: int | None  # None where no answer came, or the answer broke off.
    text: str
    retry_after: str = ""
    is_unreached: bool = False

    @property
    def is_a_break(self) -> bool:
        """LiteLLM gives a stream that it could not read to its end the status of a server's error."""
        is_an_event = self.text.startswith(("{", '"'))
        return (self.status or 0) >= 500 and not is_an_event and not _BUSY.search(self.text.partition(" ")[2])

    @classmethod
    def of_exception(cls, error: BaseException) -> "Failure":
        """Reads the HTTP answer itself: LiteLLM calls a 401 a 429 if the echoed prompt says "rate limit"."""
        causes = list(_causes(error))
        text = f"{type(error).__name__} {error}"
        for cause in causes:
            if isinstance(cause, httpx.HTTPStatusError):
                with suppress(httpx.ResponseNotRead):
                    text += f"\n{cause.response.text}"  # LiteLLM passes on the message, and not the code beside it.
                return cls(cause.response.status_code, text, cause.response.headers.get("retry-after", ""))
        if any(isinstance(cause, httpx.TransportError | OSError) for cause in causes):
            return cls(None, text, is_unreached=True)
        status = _as_status(getattr(error, "status_code", None))
        return cls(status or (500 if _BUSY.search(text) else None), text)

    @classmethod
    def of_event(cls, error: Any) -> "Failure":
        """An error that came as an event of the stream, after a 200."""
        text = json.dumps(error, ensure_ascii=False)
        status = _as_status(error.get("code")) if isinstance(error, dict) else None
        is_refusal = any(words.search(text) for words in (_TOO_LONG, _NO_CREDIT, _NO_QUOTA, _FILTERED))
        return cls(status or (400 if is_refusal else 500), text)


def fault_of(spec: ModelSpec, failure: Failure, *, streaming: bool) -> ModelError:
    model, status = f"The model {spec.name}", failure.status
    if (status is None and (streaming or not failure.is_unreached)) or (streaming and failure.is_a_break):
        return IncompleteReply(f"{model} broke off before the end of its reply. Try again.")
    if status is None:
        return Outage(f"{model} could not be reached. Check the network and {_BASE_SETTING}.", "unreachable", spec.name)
    if 300 <= status < 400:
        return PermanentFault(
            f"The address of the model {spec.name} redirects to another (HTTP {status}). Correct {_BASE_SETTING}.",
            "model_unreachable",
        )
    if status == 402 or (status < 500 and _has_no_credit(spec, failure.text)):
        return PermanentFault(
            f"{model} has no credit left (HTTP {status}). Top up, or use another model.", "model_credit"
        )
    if status == 429 or (status < 500 and _NO_QUOTA.search(failure.text)):
        return Outage(f"{model} is over its rate limit (HTTP 429). Try again in a while.", "rate_limit", spec.name)
    # A gateway may pass a refusal on as a failure of its own.
    is_refusal = _TOO_LONG.search(failure.text) or _NO_TOOLS.search(failure.text)
    if (status >= 500 and not is_refusal) or status in (408, 409, 425, 499):
        return Outage(f"{model} failed at its provider (HTTP {status}). Try again in a while.", "overloaded", spec.name)
    return _refusal(model, status, failure.text)


def timed_out(spec: ModelSpec, seconds: float) -> ModelError:
    return PassingFault(
        f"The model {spec.name} timed out after {seconds:g} s. Try again, or raise ROUNDTABLE_TURN_TIMEOUT."
    )


def silent(spec: ModelSpec, seconds: float) -> ModelError:
    return Outage(f"The model {spec.name} sent nothing for {seconds:.0f} s. Try again in a while.", "silent", spec.name)


def missing_key(spec: ModelSpec, variable: str) -> ModelError:
    return PermanentFault(f"The model {spec.name} has no API key. Set {variable}, {_KEY_SETTING}.", "model_key")


def missing_address(spec: ModelSpec) -> ModelError:
    return PermanentFault(f"The model {spec.name} has no address. Set {_BASE_SETTING}.", "model_unreachable")


def foreign_address(spec: ModelSpec, variable: str) -> ModelError:
    return PermanentFault(
        f"The model {spec.name} signs in with this machine's account, and its address is not its provider's. "
        f"If you trust that address, set {variable} to it.",
        "model_key",
    )


def unknown_provider(spec: ModelSpec) -> ModelError:
    return PermanentFault(
        f"The model {spec.name} names no known provider. Write it as provider/model ({_NAME_SETTING})."
    )


def not_an_api(spec: ModelSpec) -> ModelError:
    return PermanentFault(
        f"The address of the model {spec.name} gave a web page. Check {_BASE_SETTING}: most end in /v1.",
        "model_unreachable",
    )


def _has_no_credit(spec: ModelSpec, text: str) -> bool:
    is_per_minute = spec.maker.quota_is_per_minute or _PER_MINUTE.search(text)
    return bool(_NO_CREDIT.search(text) or (_NO_QUOTA.search(text) and not is_per_minute))


def _refusal(model: str, status: int, text: str) -> ModelError:
    http = f"(HTTP {status})"
    if status == 401 or _BAD_KEY.search(text):
        return PermanentFault(f"{model} refused the API key {http}. Check {_KEY_SETTING}.", "model_key")
    if _FILTERED.search(text):
        return PermanentFault(
            f"{model} was stopped by its provider's content filter. Reword the intent, or use another model."
        )
    if status == 403:
        return PermanentFault(
            f"{model} denied access {http}. Check that the API key may use it from here.", "model_key"
        )
    if status == 404 or _NO_SUCH_MODEL.search(text):
        return PermanentFault(
            f"{model} was not found {http}. Check {_NAME_SETTING}, and the API base.", "model_unknown"
        )
    if status == 413 or _TOO_LONG.search(text):
        return PromptTooLong(
            f"{model} cannot take a prompt this long. "
            "Give its context_window in config.yaml, shorten the intent, or use a larger model."
        )
    if _NO_TOOLS.search(text):
        return PermanentFault(
            f"{model} takes no tools {http}. Press Test in Settings, or give it `tool_calls: false` in config.yaml."
        )
    if parameter := _PARAMETER.search(text):
        return PermanentFault(
            f"{model} refused the request {http}, naming {parameter[0]}. Check its settings, or use another."
        )
    return PermanentFault(
        f"{model} refused the request {http}. Check its settings, or use another. An admin sees the reason in Settings."
    )


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen: set[int] = set()
    while error and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _as_status(code: object) -> int | None:
    return int(str(code)) if re.fullmatch(r"[45]\d\d", str(code)) else None
