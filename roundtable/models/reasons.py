"""A provider's own words for a refusal, fit for an admin to read. Providers echo keys and prompts in them."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress

from roundtable.models.calls import Prompt
from roundtable.models.catalog import ModelSpec

_MOST_READ, _MOST_SHOWN = 2000, 400
_ECHO_BYTES = 12  # Two or three English words, or four Chinese characters.
_HOLE = "\0"
_MESSAGE = re.compile(r'"(?:message|msg|detail|error)"\s*:\s*("(?:[^"\\]|\\.)*")')
_LITELLMS_OWN = re.compile(r"^(?:\w+ )?(?:litellm\.\w+: |\w+(?:Error|Exception)\b:? (?:- )?)+")
_ESCAPE = re.compile(r"\\+(?:u([0-9a-fA-F]{4})|[nrt])")
_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD")
_KEY_LIKE = re.compile(
    r"(?i:bearer) \S+|\b(?:sk|key|AIza)[-_\w*.]{6,}|\S*\*{3,}\S*|[\w+/=-]{32,}|(?<=//)\S+@|\?\S+=\S+"
)
_QUOTED = re.compile(r"""(?<![A-Za-z])(?:'[^']*(?:'|$)|"[^"]*(?:"|$))|“[^”]*”?|「[^」]*」?""")
_PROTOCOL_WORD = re.compile(r"[a-z_\d.\[\]/-]{1,40}")


def reason_in(error_text: str, spec: ModelSpec, prompt: Prompt) -> str:
    text = _message_in(error_text)
    for secret in _secrets(spec):
        text = text.replace(secret, _HOLE)
    text = _KEY_LIKE.sub(_HOLE, _plain(text[:_MOST_READ]))
    said = [_plain(str(message.get("content") or "")) for message in prompt.messages]
    written = " ".join([*said, _plain(str([message.get("tool_calls") for message in prompt.messages]))])
    for short in (each for each in said if 0 < len(each.encode()) < _ECHO_BYTES):
        text = text.replace(short, _HOLE)
    text = _QUOTED.sub(lambda quoted: quoted[0] if _is_ours(quoted[0][1:-1], spec, written) else _HOLE, text)
    return re.sub(rf"[A-Za-z\d]*{_HOLE}(?:[ A-Za-z\d]{{0,12}}{_HOLE})*[A-Za-z\d]*", "[…]", _unechoed(text, written))[
        :_MOST_SHOWN
    ]


def _message_in(error_text: str) -> str:
    for found in reversed(_MESSAGE.findall(error_text)):
        with suppress(ValueError):
            return str(json.loads(found, strict=False))
    return _LITELLMS_OWN.sub("", error_text.partition("\n")[0])


def _plain(text: str) -> str:
    unescaped = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else " ", text)
    return " ".join(unescaped.encode(errors="ignore").decode().split())


def _secrets(spec: ModelSpec) -> Iterator[str]:
    own = spec.api_key.get_secret_value() if spec.api_key else ""
    ambient = (value for name, value in os.environ.items() if _SECRET_NAME.search(name))
    in_body = (value for name, value in spec.extra_body.items() if _SECRET_NAME.search(name.upper()))
    return (each for each in (own, *ambient, *in_body) if isinstance(each, str) and len(each) >= 6)


def _is_ours(quoted: str, spec: ModelSpec, written: str) -> bool:
    """A parameter's or the model's name, and not a word of the prompt."""
    return bool(quoted and quoted in spec.model) or bool(_PROTOCOL_WORD.fullmatch(quoted) and quoted not in written)


def _unechoed(text: str, written: str) -> str:
    is_echo = [False] * len(text)
    for start in range(len(text)):
        end = next((end for end in range(start + 4, len(text) + 1) if len(text[start:end].encode()) >= _ECHO_BYTES), 0)
        if end and text[start:end] in written:
            is_echo[start:end] = [True] * (end - start)
    return "".join(_HOLE if echo else character for character, echo in zip(text, is_echo, strict=True))
