"""What the tracing found. It is stored within reports for good, so a new field needs a default."""

from roundtable.record import Record
from roundtable.sources import Source


class Places(Record):
    """Where in the record something stands."""

    request: bool = False
    turns: tuple[int, ...] = ()
    sources: tuple[int, ...] = ()


class Figure(Places):
    text: str  # As the report writes it.
    found: bool


class Claim(Places):
    path: str  # Into the content: `recommendation`, `reasons.0`, `risks.2`.
    inferred: bool = False  # The model named no turn, so code matched them.


class Evidence(Record):
    documents: tuple[str, ...] = ()  # The attached files' names.
    consulted: int = 0  # Passages and pages that a speaker was shown.
    sources: tuple[Source, ...] = ()  # Those of them that were cited, or hold one of the figures.
    claims: tuple[Claim, ...] = ()
    figures: tuple[Figure, ...] = ()

    @property
    def unfound(self) -> list[Figure]:
        return [figure for figure in self.figures if not figure.found]
