"""Takes off the model's texts their marks of turns, and their links to addresses that no one gave."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

from roundtable.citations import cited_in
from roundtable.report.content import Content

_NOT_PROSE = {"seat", "likelihood", "impact", "kind", "unit"}
_LINK = re.compile(
    r"!?\[(?P<words>[^\[\]]*+)\]\((?P<address>https?://(?:[^\s()]|\([^\s()]*+\))++)[^()]{0,200}+\)", re.I
)
_ADDRESS = re.compile(r"https?://[^\s<>\"\]\u3000-\u303f\uff00-\uffef]++", re.IGNORECASE)

_LABEL = r"(?:turns?|(?-i:T)|发言)[ #]?"
_NUMBERS = rf"(?P<first>\d{{1,4}})(?: ?[–-] ?(?:{_LABEL})?(?P<last>\d{{1,4}}))?"
_ITEM = re.compile(rf"(?P<label>{_LABEL})?{_NUMBERS}", re.IGNORECASE)
_MARK = re.compile(rf" ?[\[【［](?P<items>(?:{_LABEL}|[\d,，、; –-]|and){{2,80}}+)[\]】］](?!\(http)", re.IGNORECASE)
_LONGEST_RUN = 16


@dataclass(frozen=True)
class Passage:
    """One text of the content, and what the model gave as its grounds."""

    path: str
    text: str
    turns: list[int]
    sources: set[int]


@dataclass
class Vetting:
    citable: Collection[int]
    addresses: Collection[str]
    passages: list[Passage] = field(default_factory=list)

    def vetted(self, content: Content) -> Content:
        return Content.model_validate(self._walk(content.model_dump(mode="json"), ()))

    def _walk(self, value: Any, path: tuple[str, ...]) -> Any:
        if isinstance(value, dict):
            return {key: part if key in _NOT_PROSE else self._walk(part, (*path, key)) for key, part in value.items()}
        if isinstance(value, list):
            return [self._walk(part, (*path, str(index))) for index, part in enumerate(value)]
        return self._vet(value, ".".join(path)) if isinstance(value, str) and value else value

    def _vet(self, text: str, path: str) -> str:
        text, turns = _split_turn_marks(_LINK.sub(self._known_link, text))
        self.passages.append(Passage(path, text, turns, cited_in(text, self.citable)))
        return text or "—"

    def _known_link(self, link: re.Match[str]) -> str:
        return link[0] if _trimmed(link["address"]) in self.addresses else link["words"]


def addresses_in(text: str) -> Iterator[str]:
    return map(_trimmed, _ADDRESS.findall(text))


def _trimmed(address: str) -> str:
    return address.rstrip("/.,;:!?)*")


def _split_turn_marks(text: str) -> tuple[str, list[int]]:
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
