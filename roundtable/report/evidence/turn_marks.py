"""The writer names the turns behind a claim as `[T4]`. These are read, and taken off the text."""

import re

_LABEL = r"(?:turns?|(?-i:T)|发言)[ #]?"
_NUMBERS = rf"(?P<first>\d{{1,4}})(?: ?[–-] ?(?:{_LABEL})?(?P<last>\d{{1,4}}))?"
_ITEM = re.compile(rf"(?P<label>{_LABEL})?{_NUMBERS}", re.IGNORECASE)
_MARK = re.compile(rf" ?[\[【［](?P<items>(?:{_LABEL}|[\d,，、; –-]|and){{2,80}}+)[\]】］](?!\(http)", re.IGNORECASE)
_LONGEST_RUN = 16


def split_turn_marks(text: str) -> tuple[str, list[int]]:
    turns: list[int] = []

    def take(mark: re.Match[str]) -> str:
        items = list(_ITEM.finditer(mark["items"]))
        if not any(item["label"] for item in items):
            return mark[0]
        # The 5 is a turn in `[turns 4, 5]`, and a source in `[T4, 5]`.
        all_turns = len(items[0]["label"] or "") > len("T")
        turns.extend(number for item in items if all_turns or item["label"] for number in _numbers(item))
        return "".join(f"[{item[0]}]" for item in items if not (all_turns or item["label"]))

    return _MARK.sub(take, text), turns


def _numbers(item: re.Match[str]) -> range:
    return range(int(item["first"]), int(item["last"] or item["first"]) + 1)[:_LONGEST_RUN]
