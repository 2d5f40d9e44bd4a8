"""Names the places of the record, and says where each is on the page."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from roundtable.report.evidence.findings import Evidence, Figure, Places
from roundtable.report.evidence.marking import Marks
from roundtable.report.prose import clip
from roundtable.report.report import Report
from roundtable.report.words import words_in
from roundtable.sources import Source

_NAME_LENGTH = 60
_ORIGINS = (None, "given", "computed", "estimate")


class Link(NamedTuple):
    anchor: str
    label: str


class References:
    """`by_heading` is for Markdown, where the only anchors are those that a renderer makes of headings."""

    def __init__(self, report: Report, *, by_heading: bool = False) -> None:
        self._words = words = words_in(report.language)
        evidence = report.evidence or Evidence()
        self._anchors = {
            kind: words[kind].lower().replace(" ", "-") if by_heading else anchor
            for kind, anchor in {
                "request": "request",
                "turn": "turn-{}",
                "source": "source-{}",
                "worksheet": "worksheet",
            }.items()
        }
        self._speakers = {
            each.number: words["requester"] if each.role == "user" else each.name for each in report.record
        }
        self._sources = {source.number: source for source in evidence.sources}
        self.claims = {claim.path: claim for claim in evidence.claims}
        self._figures = figures = {figure.key: figure for figure in evidence.figures}
        self._cites = {each.number: self._sources.keys() & each.cites for each in report.record}
        cited = {source.number for source in evidence.sources if source.cited}
        self._corrections = {each.number: each.corrections for each in report.record}
        self._notes = {"unfound": words["doubt"], **words["notes"]}
        self.in_content = Marks(figures, cited, self._notes, self._anchors["source"], evidence.corrections)
        self.in_worksheet = Marks({}, cited, {}, self._anchors["source"])

    def in_turn(self, number: int) -> Marks:
        """A number that its speaker made up may since have become a source's, and is not linked to it."""
        return Marks({}, self._cites[number], self._notes, self._anchors["source"], self._corrections[number])

    def to(self, places: Places) -> Iterator[Link]:
        """The nearest to where a fact came from is first."""
        if isinstance(places, Figure) and places.worksheet:
            yield Link(self._anchors["worksheet"], self._words["worksheet"])
        yield from map(self.source, places.sources)
        if places.request:
            yield Link(self._anchors["request"], self._words["request"])
        yield from (self.speaker(number) for number in places.turns if number in self._speakers)

    def speaker(self, number: int) -> Link:
        anchor, label = self.turn(number)
        return Link(anchor, f"{label} · {clip(self._speakers[number], _NAME_LENGTH)}")

    def hint(self, figure: Figure) -> list[str]:
        return [self._words["origins"][figure.origin]] if figure.origin else []

    def figures_by_place(self) -> list[list[Figure]]:
        """Those that were not found come first."""
        groups: dict[tuple[object, ...], list[Figure]] = {}
        for figure in self._figures.values():
            kind = figure.found, figure.miscited, _ORIGINS.index(figure.origin), not figure.worksheet
            place = *kind, not figure.sources, figure.turns, figure.sources, figure.request
            groups.setdefault(place, []).append(figure)
        return [groups[place] for place in sorted(groups)]

    def turn(self, number: int) -> Link:
        return Link(self._anchors["turn"].format(number), self._words["turn"].format(number))

    def source(self, number: int) -> Link:
        label = self.origin(self._sources[number], _NAME_LENGTH)
        return Link(self._anchors["source"].format(number), f"[{number}] {label}")

    def origin(self, source: Source, length: int = 300) -> str:
        places = {"page": source.page, "slide": source.slide, "sheet": source.sheet}
        within = (self._words["place"][kind].format(place) for kind, place in places.items() if place)
        return str(self._words["pause"].join([clip(source.title, length), *within]))

    @staticmethod
    def address(source: Source) -> str:
        return source.url if source.url and re.fullmatch(r"https?://\S+", source.url, re.IGNORECASE) else ""
