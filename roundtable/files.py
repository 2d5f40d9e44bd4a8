"""Reads the text files that users edit."""

from pathlib import Path
from typing import Any

import yaml
from charset_normalizer import from_bytes

from roundtable.errors import ConfigError

# Left to choose among all encodings, the detector takes short GBK for Korean.
_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]


def decode(content: bytes) -> str | None:
    """None if these bytes are not text."""
    # No language reaches this threshold. Else English would win, and garble the few names in a GBK table of figures.
    readings = from_bytes(content, cp_isolation=_ENCODINGS, threshold=100, language_threshold=2)
    # It ranks by how natural the text looks, and would take UTF-8's arrows or pound signs for something else.
    match = min(
        readings, key=lambda each: ("\x00" in str(each), "utf_8" not in each.could_be_from_charset), default=None
    )
    if match is None or "\x00" in str(match):
        return None
    return str(match).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> str:
    try:
        text = decode(path.read_bytes())
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from None
    if text is None:
        raise ConfigError(f"{path}: this is not text in UTF-8, UTF-16 or GBK. Save it as UTF-8.")
    return text


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        content = yaml.safe_load(read_text(path))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise ConfigError(f"{path}, line {line}: {error.problem}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise ConfigError(f"{path}: {error}") from None
    if not isinstance(content, dict | None):
        raise ConfigError(f"{path}, line 1: expected `key: value` lines")
    return content or {}
