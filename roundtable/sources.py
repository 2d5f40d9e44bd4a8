"""What was retrieved, and so may be cited. These shapes are part of the HTTP interface."""

from collections.abc import Iterable
from typing import Self

from roundtable.citations import cited_in
from roundtable.models.tokens import cut_to
from roundtable.prompting import defuse, quoted
from roundtable.record import left_out_if_empty
from roundtable.search.hits import Hit, Place


class Find(Place):
    """A passage of a document, or a web page or its snippet."""

    title: str
    passage: str
    document_id: str | None = left_out_if_empty()
    file_name: str | None = left_out_if_empty()
    url: str | None = left_out_if_empty()

    @classmethod
    def of(cls, hit: Hit) -> Self:
        return cls(title=hit.file_name, **hit.model_dump(exclude={"score", "coverage"}))


class Source(Find):
    number: int  # A text cites it as `[number]`.
    cited: bool = False

    @property
    def label(self) -> str:
        places = {"page": self.page, "slide": self.slide, "sheet": self.sheet}
        return ", ".join([self.title, *(f"{kind} {place}" for kind, place in places.items() if place)])


class Sources:
    """Numbers finds for a whole talk or thread. The same find always has the same number.

    A writer can cite what it is shown, and `cited_before`: what it has read others cite.
    """

    def __init__(self, earlier: Iterable[Source] = (), cited_before: Iterable[int] = ()) -> None:
        first: dict[int, Source] = {}
        clashing = {
            each.number for each in earlier if _identity(first.setdefault(each.number, each)) != _identity(each)
        }
        # A stored thread may have given one number to two passages. That number is then used for neither.
        self._by_number = {number: source for number, source in first.items() if number not in clashing}
        self._known = {_identity(source): source for source in self._by_number.values()}
        self._highest = max(first, default=0)
        self._shown: set[int] = set()
        self.citable = self._by_number.keys() & cited_before

    def show(self, finds: Iterable[Find]) -> list[Source]:
        sources = [self._numbered(find) for find in finds]
        self._shown.update(source.number for source in sources)
        self.citable |= self._shown
        return sources

    def behind(self, text: str) -> tuple[Source, ...]:
        """All that its writer saw or cited."""
        cited = cited_in(text, self.citable)
        used = sorted(cited | self._shown)
        return tuple(self._by_number[number].model_copy(update={"cited": number in cited}) for number in used)

    def _numbered(self, find: Find) -> Source:
        if (source := self._known.get(_identity(find))) is None:
            self._highest += 1
            source = Source(number=self._highest, **find.model_dump())
            self._known[_identity(find)] = self._by_number[source.number] = source
        return source


def in_prompt(sources: Iterable[Source], most_tokens: int | None = None) -> str:
    """`most_tokens` is for each passage."""
    return "\n".join(_tagged(source, most_tokens) for source in sources)


def _tagged(source: Source, most_tokens: int | None) -> str:
    origin = quoted(" ".join(filter(None, (source.label, source.url))))
    passage = source.passage if most_tokens is None else cut_to(source.passage, most_tokens)
    return f'<found_source cite="[{source.number}]" from={defuse(origin)}>\n{defuse(passage)}\n</found_source>'


def _identity(find: Find) -> tuple[object, ...]:
    return find.document_id, find.url, find.page, find.slide, find.sheet, find.passage
