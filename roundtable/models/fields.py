"""What a user may set on a model. What is clear in a pasted value is taken, and the rest is explained.

No value may begin with `$`, which would read the server's environment, and send what it found to any address.
"""

import re
import unicodedata
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, JsonValue, StringConstraints
from pydantic_core import PydanticCustomError

from roundtable.models.addresses import is_nearby
from roundtable.record import Record

_QUOTES = "\"'`“”‘’ "
_BEFORE_A_KEY = re.compile(
    r"(?:(?:export\s+)?\w*api_?key\s*=|(?:authorization|[\w-]*api[-_ ]?key)\s*:)?[\s\"']*(?:bearer(?:\s+|$))?", re.I
)


def _name(text: str) -> str:
    _refuse_variable(text)
    if not any(map(str.isalnum, text)) or any(unicodedata.category(each) in ("Cc", "Zl", "Zp") for each in text):
        raise PydanticCustomError("model_name", "must be one line, with a letter or a digit in it")
    return text


def _litellm_name(text: str) -> str:
    text = _as_meant(text)
    if not re.fullmatch(r"\w[\w ./:@+-]*", text) or text.endswith("/"):
        raise PydanticCustomError(
            "litellm_name",
            "must be the provider's own name for the model. A label of your own goes in the name",
        )
    return text


def _key(text: str) -> str:
    key = _BEFORE_A_KEY.sub("", _as_meant(text), count=1).strip(_QUOTES)
    _refuse_variable(key)
    if not re.fullmatch(r"[!-~]+", key):
        raise PydanticCustomError("api_key", "must be the key alone, with no spaces or other words. Paste it again")
    return key


def _address(text: str) -> str:
    written = _as_meant(text).replace("。", ".")
    scheme, _, rest = written.partition("://") if "://" in written else ("", "", written.removeprefix("//"))
    try:
        parts = urlsplit(f"//{rest}")
        host, port = parts.hostname or "", parts.port
    except ValueError:
        host, port = "", None
    is_clear = scheme.lower() in ("http", "https") if scheme else bool(port or "." in host or host == "localhost")
    if not (is_clear and re.fullmatch(r"[\w:][\w.:%-]*", host) and re.fullmatch(r"[!-~]+", rest)):
        raise PydanticCustomError("address", "must be a web address, such as https://api.example.com/v1")
    # Servers on this machine or its own network seldom have a certificate.
    scheme = scheme.lower() or ("http" if is_nearby(host) and port != 443 else "https")
    return f"{scheme}://{re.sub(r'/chat/completions/?$', '', rest)}"


def _as_meant(text: str) -> str:
    """Without the full-width forms of a Chinese keyboard, or the quotes and unseen marks that come with a paste."""
    plain = "".join(each for each in unicodedata.normalize("NFKC", text) if unicodedata.category(each) != "Cf")
    _refuse_variable(plain := plain.strip(_QUOTES))
    return plain


def _refuse_variable(text: str) -> None:
    if text.startswith("$"):
        raise PydanticCustomError("variable", "cannot begin with $. To read a variable, edit config.yaml")


def _without_variables(value: JsonValue) -> JsonValue:
    if isinstance(value, str):
        _refuse_variable(value)
    for each in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        _without_variables(each)
    return value


_Short = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
_Long = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
ModelName = Annotated[_Short, AfterValidator(_name)]
Key = Annotated[_Long, AfterValidator(_key)]
Address = Annotated[_Long, AfterValidator(_address)]
LitellmName = Annotated[_Short, AfterValidator(_litellm_name)]


class ModelFields(Record):
    """A field left out stays as it is, and null clears it."""

    model: LitellmName | None = Field(default=None, description="LiteLLM's name for it: provider/model.")
    api_key: Key | None = None
    api_base: Address | None = None
    max_tokens: int | None = Field(default=None, ge=1, le=10**8)
    context_window: int | None = Field(default=None, ge=1000, le=10**8)
    think: bool | None = Field(default=None, description="Left out, the provider's default.")
    extra_body: Annotated[dict[str, JsonValue], AfterValidator(_without_variables)] | None = None
    fallback: ModelName | None = Field(default=None, description="The model that takes a turn while this one is away.")
    tool_calls: bool | None = Field(default=None, description="With false, its decisions are held to a schema instead.")
    use_responses_api: bool | None = None
    default: bool = Field(default=False, description="Make it the default, by putting it first.")
