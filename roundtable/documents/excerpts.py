"""A document as it is shown to a model or a user: in excerpts, each a passage of prose or a run of a table's rows."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pydantic import BaseModel

from roundtable.documents.passages import Passage, Section
from roundtable.documents.structure import NOWHERE, Spot
from roundtable.errors import InvalidInput
from roundtable.models.tokens import tokens_in
from roundtable.sources import Find

_TOKENS_A_TAG = 18
_PLACE = re.compile(r"(?:pages?|p\.?|slides?|第|幻灯片)? ?(\d{1,6})(?: ?[-–~至到] ?(\d{1,6}))? ?[页张]?")
_SECTIONS_LISTED = 40


class Excerpt(NamedTuple):
    find: Find
    markdown: str  # As it reads after the excerpt before it.

    @property
    def tokens(self) -> int:
        return tokens_in(self.markdown + self.find.title) + _TOKENS_A_TAG

    def holds(self, position: int | None) -> bool:
        return 0 <= (position or 0) - (self.find.position or 1) < (self.find.span or 1)


def excerpts_of(document_id: str, file_name: str, first: int, passages: Iterable[Passage]) -> Iterator[Excerpt]:
    """`passages` begin a batch, at the position `first`."""
    for position, run in _runs(first, passages):
        head, body = run[0], "".join(each.body for each in run)
        find = Find(
            title=file_name,
            file_name=file_name,
            document_id=document_id,
            passage=(head.header + body).rstrip() if head.header else head.text,
            position=position,
            span=len(run) if head.header else None,
            **head.spot._asdict(),
        )
        yield Excerpt(find, ((head.lead or head.header) + body).strip())


def _runs(first: int, passages: Iterable[Passage]) -> Iterator[tuple[int, list[Passage]]]:
    run: list[Passage] = []
    for passage in passages:
        if run and (passage.kind != "row" or passage.header):
            yield first, run
            first, run = first + len(run), []
        run.append(passage)
    if run:
        yield first, run


def markdown_of(passages: Iterable[Passage]) -> str:
    return "".join(passage.lead + passage.body for passage in passages).strip()


class Contents(BaseModel):
    """Where each section, and each page, slide or sheet, begins."""

    sections: list[Section] = []
    places: list[tuple[Spot, int]] = []

    def note_places(self, first: int, passages: Sequence[Passage]) -> None:
        for position, passage in enumerate(passages, first):
            if passage.spot != (self.places[-1][0] if self.places else NOWHERE):
                self.places.append((passage.spot, position))

    @property
    def pages(self) -> int:
        return max((spot.page or spot.slide or 0 for spot, _ in self.places), default=0)

    def positions_of(self, wanted: str, passages: int) -> range:
        """Of a section by its title or a part of that, of a sheet by its name, or of pages by their numbers."""
        wanted, whole = _folded(wanted), range(1, passages + 1)
        if not wanted:
            return whole
        titles = [_folded(section.title) for section in self.sections]
        if wanted in titles:
            return self._section(titles.index(wanted), whole)
        numbers = _PLACE.fullmatch(wanted)
        pages = range(int(numbers[1]), int(numbers[2] or numbers[1]) + 1) if numbers else range(0)
        found = [
            at
            for at, (spot, _) in enumerate(self.places)
            if (spot.page or spot.slide or -1) in pages or _folded(spot.sheet or "") == wanted
        ]
        if found:
            starts = [*(position for _, position in self.places), whole.stop]
            return range(starts[found[0]], starts[found[-1] + 1])
        if alike := [at for at, title in enumerate(titles) if wanted in title]:
            return self._section(alike[0], whole)
        listed = "; ".join(section.title for section in self.sections[:_SECTIONS_LISTED])
        raise InvalidInput(
            f"It has no such section or page. Pages: {self.pages or 'none'}. Sections: {listed or 'none'}. "
            "Leave `section` out to read from its beginning."
        )

    def _section(self, at: int, whole: range) -> range:
        own = self.sections[at]
        ends = (each.position for each in self.sections[at + 1 :] if each.level <= own.level)
        return range(own.position, max(next(ends, whole.stop), own.position + 1))


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).strip("#\"' ")
