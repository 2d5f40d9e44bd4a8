"""What was retrieved, and so may be cited. These shapes are part of the HTTP interface."""

from collections.abc import Iterable
from typing import Self

from roundtable.citations import keep_citations
from roundtable.knowledge.hits import Hit, Place
from roundtable.models.sizing import cut_to
from roundtable.prompting import defuse, quoted
from roundtable.record import left_out_if_empty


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
    """Numbers finds for one answer, or for a whole talk. The same find always has the same number."""

    def __init__(self, earlier: Iterable[Source] = ()) -> None:
        self._known = {_identity(source): source for source in earlier}
        self._shown: set[int] = set()

    def show(self, finds: Iterable[Find]) -> list[Source]:
        sources = [self._numbered(find) for find in finds]
        self._shown.update(source.number for source in sources)
        return sources

    def checked(self, text: str, *, told_to_cite: bool = False) -> tuple[str, tuple[Source, ...]]:
        """The text without its citations of what was never retrieved, and all that its writer saw or cited."""
        by_number = {source.number: source for source in self._known.values()}
        text, cited = keep_citations(text, by_number, told_to_cite=told_to_cite)
        used = sorted(cited | self._shown)
        return text, tuple(by_number[number].model_copy(update={"cited": number in cited}) for number in used)

    def _numbered(self, find: Find) -> Source:
        number = 1 + max((source.number for source in self._known.values()), default=0)
        return self._known.setdefault(_identity(find), Source(number=number, **find.model_dump()))


def in_prompt(sources: Iterable[Source], most_tokens: int | None = None) -> str:
    """`most_tokens` is for each passage."""
    return "\n".join(_tagged(source, most_tokens) for source in sources)


def _tagged(source: Source, most_tokens: int | None) -> str:
    origin = quoted(" ".join(filter(None, (source.label, source.url))))
    passage = source.passage if most_tokens is None else cut_to(source.passage, most_tokens)
    return f'<found_source cite="[{source.number}]" from={defuse(origin)}>\n{defuse(passage)}\n</found_source>'


def _identity(find: Find) -> tuple[object, ...]:
    return find.document_id, find.url, find.page, find.slide, find.sheet, find.passage
