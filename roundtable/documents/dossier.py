"""The attached documents, as they stand in a prompt: whole where they fit, and else in outline."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from roundtable.documents.document import Attachment, Coverage, Document
from roundtable.documents.excerpts import Contents, Excerpt
from roundtable.models.tokens import cut_to, tokens_in
from roundtable.prompting import defuse, quoted
from roundtable.sources import Find, Source
from roundtable.sql.tables import SqlTable

SHARE = 1 / 2  # Of the room that a prompt has.

_IN_PART_SHARE = 1 / 2  # Of the documents' room. The rest stays free for the talk, and for files that come later.
_MOST_IN_PART_TOKENS = 6000  # Of one document.
_LEAST_IN_PART_TOKENS = 400
_LATE_SHARE = 1 / 10  # A file that comes when the room is taken still gets this much of it.


@dataclass(frozen=True)
class Exhibit:
    attachment: Attachment
    document: Document
    contents: Contents
    tables: Sequence[SqlTable]
    excerpts: Sequence[Excerpt]  # All of them in order, or else the best alone.
    sources: Sequence[Source]  # One for each excerpt.
    has_all: bool
    best: Sequence[int]  # Positions, best first.

    @cached_property
    def whole(self) -> str:
        shown = (source.in_prompt(each.markdown) for each, source in zip(self.excerpts, self.sources, strict=True))
        return self._tagged("whole", [*shown, *(defuse(table.described(with_rows=False)) for table in self.tables)])

    def in_part(self, tokens: int) -> tuple[str, list[Source]]:
        tables = _within((table.described() for table in self.tables), tokens // 2)
        if len(tables) < len(self.tables):
            rest = ", ".join(table.name for table in self.tables[len(tables) :])
            tables.append(cut_to(f"More SQL tables, whose columns DESCRIBE gives: {rest}", tokens // 6))
        about = [defuse(each) for each in (*self._outline(tokens // 4), *tables)]
        best = list(dict.fromkeys(filter(None, map(self.source_at, self.best))))
        left = tokens - tokens_in(self._tagged("in part", about))
        shown = sorted(best[: len(_within((each.in_prompt(each.passage) for each in best), left))], key=_position)
        return self._tagged("in part", [*about, *(each.in_prompt(each.passage) for each in shown)]), shown

    def source_at(self, position: int | None) -> Source | None:
        return next(
            (source for each, source in zip(self.excerpts, self.sources, strict=True) if each.holds(position)), None
        )

    def _outline(self, tokens: int) -> Iterator[str]:
        """With as many levels as fit."""
        pages, sections = self.contents.pages, self.contents.sections
        yield f"It has {self.document.passages:,} passages" + (f" on {pages} pages or slides." if pages else ".")
        levels = sorted({section.level for section in sections}, reverse=True)
        for deepest in levels:
            lines = [f"{'#' * max(each.level, 1)} {each.title}" for each in sections if each.level <= deepest]
            if len(fitting := _within(lines, tokens)) == len(lines) or deepest == levels[-1]:
                yield "\n".join(["Its outline:", *fitting, *(["…"] if len(fitting) < len(lines) else [])])
                return

    def _tagged(self, extent: str, parts: Iterable[str]) -> str:
        notes = cut_to("\n".join(f"Note on its reading: {each}" for each in self.document.warnings), 200)
        opening = f'<document name={defuse(quoted(self.document.file_name))} shown="{extent}">'
        return "\n".join(filter(None, (opening, defuse(notes), *parts, "</document>")))


class Part(NamedTuple):
    """The documents that came at one time."""

    after_turn: int
    text: str


@dataclass
class Briefing:
    """What one model is shown."""

    parts: list[Part] = field(default_factory=list)
    sources: dict[int, Source] = field(default_factory=dict)
    whole: dict[str, Exhibit] = field(default_factory=dict)  # By id.
    in_part: dict[str, Exhibit] = field(default_factory=dict)

    @property
    def tokens(self) -> int:
        return sum(tokens_in(part.text) for part in self.parts)

    @property
    def has_tables(self) -> bool:
        return any(each.tables for each in (*self.whole.values(), *self.in_part.values()))

    @property
    def coverage(self) -> tuple[Coverage, ...]:
        return tuple(
            Coverage(
                document_id=each.document.id,
                file_name=each.document.file_name,
                whole=each.document.id in self.whole,
                warnings=each.document.warnings,
            )
            for each in (*self.whole.values(), *self.in_part.values())
        )

    def as_shown(self, find: Find) -> Find:
        """The excerpt that holds it, where its document is there whole."""
        exhibit = self.whole.get(find.document_id or "")
        return (exhibit and not find.sql and exhibit.source_at(find.position)) or find


NO_DOCUMENTS = Briefing()


@dataclass(frozen=True)
class Dossier:
    exhibits: Sequence[Exhibit] = ()
    _briefings: dict[int, Briefing] = field(default_factory=dict)

    @property
    def sources(self) -> list[Source]:
        return [source for exhibit in self.exhibits for source in exhibit.sources]

    def fitted(self, tokens: int) -> Briefing:
        """What came earlier is fitted first, so that a later file never changes a prompt's beginning."""
        if tokens not in self._briefings:
            briefing = self._briefings[tokens] = Briefing()
            for after_turn, together in groupby(self.exhibits, lambda each: each.attachment.after_turn or 0):
                left = max(tokens - briefing.tokens, int(tokens * _LATE_SHARE))
                texts = _fit(list(together), left, briefing)
                briefing.parts.append(Part(after_turn, "\n\n".join(texts)))
        return self._briefings[tokens]


def _fit(exhibits: Sequence[Exhibit], tokens: int, briefing: Briefing) -> Iterator[str]:
    """The shortest go whole first, so that as many as can be do."""
    least = min(_LEAST_IN_PART_TOKENS, tokens // (2 * len(exhibits)))
    left, rest = tokens, len(exhibits)
    for exhibit in sorted((each for each in exhibits if each.has_all), key=lambda each: tokens_in(each.whole)):
        if tokens_in(exhibit.whole) <= left - least * (rest - 1):
            briefing.whole[exhibit.document.id] = exhibit
            left, rest = left - tokens_in(exhibit.whole), rest - 1
    share = min(_MOST_IN_PART_TOKENS, min(left, int(tokens * _IN_PART_SHARE)) // max(1, rest))
    for exhibit in exhibits:
        if exhibit.document.id in briefing.whole:
            text, shown = exhibit.whole, exhibit.sources
        else:
            text, shown = exhibit.in_part(share)
            briefing.in_part[exhibit.document.id] = exhibit
        briefing.sources |= {source.number: source for source in shown}
        yield text


def _within(texts: Iterable[str], tokens: int) -> list[str]:
    fitting = []
    for text in texts:
        if (tokens := tokens - tokens_in(text)) < 0:
            break
        fitting.append(text)
    return fitting


def _position(source: Source) -> int:
    return source.position or 0
