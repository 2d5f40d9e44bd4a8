"""Reads JSON values of whatever shape as the fields, lists and texts that were meant."""

import re

Fields = dict[str, object]

_NOTHING = re.compile(r"\W*+(?:n/a|none|null|无|暂无)?\W*", re.IGNORECASE)
_BULLET = re.compile(r"^\s*(?:[-*•]\s+|\d{1,2}[.)]\s+|\d{1,2}、)")
_UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")  # PostgreSQL refuses NUL, and UTF-8 half a pair.
_MARK = re.compile(r"\[T?\d+\]")
_MARKS = {"sources": " [{}]", "citations": " [{}]", "turns": " [T{}]", "turn": " [T{}]"}


def items_of(value: object, main_key: str) -> list[Fields]:
    return [fields_of(item, main_key) for item in list_of(value) if isinstance(item, dict | str)]


def fields_of(value: object, main_key: str) -> Fields:
    """`doneWhen`, `done_when` and `Done when` are one key. A bare value stands for the main field."""
    if not isinstance(value, dict):
        return {main_key: value}
    return {re.sub(r"[\W_]", "", str(key)).lower(): field for key, field in value.items()}


def pick(fields: Fields, *keys: str) -> object:
    return next((fields[key] for key in keys if fields.get(key) not in (None, "", [], {})), None)


def list_of(value: object) -> list[object]:
    if isinstance(value, str):
        return [_BULLET.sub("", line) for line in value.splitlines()]
    return value if isinstance(value, list) else [value]


def texts_of(value: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(text_of, list_of(value)))))


def text_of(value: object, separator: str = " — ") -> str:
    if isinstance(value, dict):
        fields = fields_of(value, "text")
        text = text_of([field for key, field in fields.items() if key not in _MARKS], separator)
        return text and text + marks_of(fields)
    if isinstance(value, list):
        return separator.join(filter(None, (text_of(part, separator) for part in value)))
    if value is None or isinstance(value, bool):
        return ""
    text = _UNSTORABLE.sub("", str(value)).strip()
    return "" if _NOTHING.fullmatch(_MARK.sub("", text)) else text


def marks_of(fields: Fields) -> str:
    """References that came as fields, `"turns": [4]`, written as they were asked for: `[T4]`."""
    given = ((mark, str(fields.get(key, ""))) for key, mark in _MARKS.items())
    return "".join(
        mark.format(number) for mark, numbers in given for number in re.findall(r"\b[Tt]?(\d{1,3})\b", numbers)
    )
