"""Reads the JSON that a model meant, which is not always the JSON that it wrote."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import json_repair

from roundtable.limits import MAX_JSON_DEPTH
from roundtable.record import whole_characters

# Not every bracket opens JSON: prose has `[1]`, `[a link]` and `{placeholders}`.
JSON_OPENING = r"""\{(?=\s*+(?:["'“}]|//|\w++\s*+[:：]))|\[(?=\s*+(?:[\[\]{"'“]|-?[\d.]++\s*+,))"""

_STRING = r'"(?:[^"\\]|\\.)*+"?'
_OPENING = re.compile(JSON_OPENING)
_TOKEN = re.compile(rf"{_STRING}|(?<!\w)'(?:[^'\\\n]|\\.)*+'|[\[\]{{}}]", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[\]}}])", re.DOTALL)
# Where JSON is already broken, `\beta` and `\times` are LaTeX, not a backspace and a tab.
_ESCAPE = re.compile(r"""(\\(?![bf][a-z]|times|text|theta|right)(?:["'\\/bfnrt]|u[0-9a-fA-F]{4}))|\\""")
_MARK = re.compile(r"[^\w\s]")
# The repairer's worst time grows as punctuation times length; this much is about a second.
_REPAIR_BUDGET = 80_000_000


class Span(NamedTuple):
    start: int
    end: int
    value: object | None  # None where it is cut short or beyond repair.


def read_json(text: str) -> object | None:
    """Of several values in prose, a fenced one is taken, else the longest. A cut one is not completed."""
    text = text.strip()
    if not text.startswith(("{", "[")) and (scalar := _parse(text)) is not None:
        return read_json(scalar) if isinstance(scalar, str) and _OPENING.search(scalar) else scalar
    spans = [span for span in json_spans(text) if span.value is not None]
    if not spans:
        return json_at(text, 0).value if re.fullmatch(r"\[\s*+[-\d.]++\s*+]", text) else None
    return max(spans, key=lambda span: (_is_fenced(text, span), span.end - span.start)).value


def json_spans(text: str) -> Iterator[Span]:
    """Each outermost object or list in the text."""
    position = 0
    while opening := _OPENING.search(text, position):
        span = json_at(text, opening.start())
        yield span
        position = span.end


def json_at(text: str, start: int) -> Span:
    """The object or list that opens at `start`."""
    depth = 0
    for token in _TOKEN.finditer(text, start):
        depth += (token[0] in ("{", "[")) - (token[0] in ("}", "]"))
        if depth > MAX_JSON_DEPTH:
            return Span(start, len(text), None)
        if depth == 0:
            return Span(start, token.end(), _mend(text[start : token.end()], len(text)))
    # It never balanced. If it still ends on a bracket, a stray quote or a lost brace is to blame, not a cut.
    rest = text[start:].rstrip("` \t\r\n")
    return Span(start, len(text), _mend(rest, len(text)) if rest.endswith(("}", "]")) else None)


def _is_fenced(text: str, span: Span) -> bool:
    return text[max(0, span.start - 20) : span.start].rstrip().lower().endswith("```json")


def _mend(source: str, whole_length: int) -> object | None:
    if (value := _parse(source)) is not None:
        return value
    source = _ESCAPE.sub(lambda escape: escape[1] or r"\\", source)
    source = _TRAILING_COMMA.sub(lambda match: match[1] or "", source)
    if (value := _parse(source)) is not None:
        return value
    # Weighed against the whole text, so that all of its spans together stay within the budget.
    if len(_MARK.findall(source)) * whole_length <= _REPAIR_BUDGET:
        with suppress(ValueError, RecursionError):
            return _cleaned(json_repair.loads(source, skip_json_loads=True)) or None
    return None


def _parse(source: str) -> object | None:
    with suppress(ValueError, RecursionError):
        return _cleaned(json.loads(source, strict=False))
    return None


def _cleaned(value: object) -> object:
    """Half of an escaped emoji is valid JSON."""
    if isinstance(value, str):
        return whole_characters(value)
    if isinstance(value, list):
        return [_cleaned(item) for item in value]
    if isinstance(value, dict):
        return {_cleaned(key): _cleaned(item) for key, item in value.items()}
    return value
