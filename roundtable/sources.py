"""What was retrieved, and so may be cited. These shapes are part of the HTTP interface."""

from collections.abc import Iterable
from typing import Self

from roundtable.citations import cited_in
from roundtable.models.tokens import cut_to
from roundtable.prompting import defuse, quoted
from roundtable.record import left_out_if_empty
from roundtable.search.hits import Hit, Place


class Find(Place):
    """A passage of a document, a query's result, or a web page or its snippet."""

    title: str
    passage: str
    document_id: str | None = left_out_if_empty()
    file_name: str | None = left_out_if_empty()
    url: str | None = left_out_if_empty()
    span: int | None = left_out_if_empty()  # How many rows of a table it is, from `position` on.
    sql: str | None = left_out_if_empty()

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

    def in_prompt(self, text: str) -> str:
        origin = quoted(" ".join(filter(None, (self.label, self.url, self.sql and f"by the query {self.sql}"))))
        return f'<found_source cite="[{self.number}]" from={defuse(origin)}>\n{defuse(text)}\n</found_source>'


class Sources:
    """Numbers finds for a whole talk or thread. The same find always has the same number.

    A writer can cite what it is shown, and `cited_before`: what it has read others cite. No number up to
    `taken` is given out anew.
    """

    def __init__(self, earlier: Iterable[Source] = (), cited_before: Iterable[int] = (), taken: int = 0) -> None:
        first: dict[int, Source] = {}
        clashing = {
            each.number for each in earlier if _identity(first.setdefault(each.number, each)) != _identity(each)
        }
        # A stored thread may have given one number to two passages. That number is then used for neither.
        self._by_number = {number: source for number, source in first.items() if number not in clashing}
        self._known = {_identity(source): source for source in self._by_number.values()}
        self.highest = max((taken, *first))
        self._shown: set[int] = set()
        self.citable = self._by_number.keys() & cited_before

    def show(self, finds: Iterable[Find]) -> list[Source]:
        sources = [self.numbered(find) for find in finds]
        self._shown.update(source.number for source in sources)
        self.citable |= self._shown
        return sources

    def behind(self, text: str) -> tuple[Source, ...]:
        """All that its writer saw or cited."""
        cited = cited_in(text, self.citable)
        used = sorted(cited | self._shown)
        return tuple(self._by_number[number].model_copy(update={"cited": number in cited}) for number in used)

    def numbered(self, find: Find) -> Source:
        if (source := self._known.get(_identity(find))) is None:
            self.highest += 1
            source = Source(number=self.highest, **find.model_dump(exclude={"number", "cited"}))
            self._known[_identity(find)] = self._by_number[source.number] = source
        return source


def in_prompt(sources: Iterable[Source], most_tokens: int | None = None) -> str:
    """`most_tokens` is for each passage."""
    return "\n".join(
        each.in_prompt(each.passage if most_tokens is None else cut_to(each.passage, most_tokens)) for each in sources
    )


def _identity(find: Find) -> tuple[object, ...]:
    return find.document_id, find.url, find.page, find.slide, find.sheet, find.passage, find.sql
