"""Reads the text files that users edit."""

import re
from itertools import islice
from pathlib import Path
from typing import Any

import yaml
from charset_normalizer import from_bytes

from roundtable.errors import ConfigError

_DOUBLE_BYTE = re.compile(rb"[\x81-\xfe][\x40-\xfe]")
_SAMPLE_CHARS = 2000
# Text that is copied from a web page or a chat has these where its spaces were.
_ODD_SPACE = re.compile("[\xa0\u2007\u202f]|(?<![^\\s:-])\u3000")


def decode(content: bytes) -> str | None:
    """None if these bytes are not text."""
    # Left to choose among all encodings, the detector takes short GBK for Korean, or for Big5.
    encodings = ["utf_8", "utf_16", _chinese_encoding(content), "cp1252"]
    # No language reaches this threshold. Else English would win, and garble the few names in a GBK table of figures.
    readings = from_bytes(content, cp_isolation=encodings, threshold=100, language_threshold=2)
    # It ranks by how natural the text looks, and would take UTF-8's arrows or pound signs for something else.
    match = min(
        readings, key=lambda each: ("\x00" in str(each), "utf_8" not in each.could_be_from_charset), default=None
    )
    if match is None or "\x00" in str(match):
        return None
    return str(match).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _chinese_encoding(content: bytes) -> str:
    """GBK and Big5 share their bytes, but keep their punctuation and common characters in different ranges."""
    pairs = [match[0] for match in islice(_DOUBLE_BYTE.finditer(content), _SAMPLE_CHARS)]
    in_gbk = sum((lead in (0xA1, 0xA3) or 0xB0 <= lead <= 0xF7) and trail > 0xA0 for lead, trail in pairs)
    in_big5 = sum(lead == 0xA1 or 0xA4 <= lead <= 0xC6 for lead, _ in pairs)
    return "cp950" if in_big5 > max(in_gbk, 2) and min(pairs) > b"\xa1" else "gb18030"


def read_text(path: Path) -> str:
    try:
        text = decode(path.read_bytes())
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from None
    if text is None:
        raise ConfigError(f"{path}: this is not text in UTF-8, UTF-16, GBK or Big5. Save it as UTF-8.")
    return text


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        content = yaml.safe_load(_ODD_SPACE.sub(" ", read_text(path)))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise ConfigError(f"{path}, line {line}: {error.problem}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise ConfigError(f"{path}: {error}") from None
    if not isinstance(content, dict | None):
        raise ConfigError(f"{path}, line 1: expected `key: value` lines")
    return content or {}
