"""What the tracing found. It is stored within reports for good, so a new field needs a default."""

from typing import Literal

from roundtable.documents.document import Coverage
from roundtable.figures.corrections import Correction
from roundtable.figures.signs import Sign
from roundtable.record import Record
from roundtable.sources import Source

Origin = Literal["given", "computed", "estimate"]
FigureKey = tuple[str, Sign | None, tuple[int, ...]]


class Places(Record):
    """Where in the record something stands."""

    request: bool = False
    turns: tuple[int, ...] = ()
    sources: tuple[int, ...] = ()


class Figure(Places):
    text: str  # As the report writes it.
    found: bool
    origin: Origin | None = None  # None if it was not found, or an earlier release traced it.
    worksheet: bool = False  # It stands there too.
    sign: Sign | None = None
    cites: tuple[int, ...] = ()  # The sources that the report cites for it.
    miscited: bool = False  # It is in the record, but not in them.

    @property
    def key(self) -> FigureKey:
        """The same words may be a gain in one place and a loss in another."""
        return self.text, self.sign, self.cites

    @property
    def signed(self) -> str:
        return f"-{self.text}" if self.sign == "minus" else self.text


class Claim(Places):
    path: str  # Into the content: `recommendation`, `reasons.0`, `risks.2`.
    inferred: bool = False  # The model named no turn, so code matched them.


class Evidence(Record):
    documents: tuple[str, ...] = ()  # The attached files' names.
    coverage: tuple[Coverage, ...] = ()  # How much of each was read. One that was deleted meanwhile has none.
    consulted: int = 0  # Passages and pages that a speaker was shown.
    sources: tuple[Source, ...] = ()  # Those of them that were cited, or hold one of the figures.
    claims: tuple[Claim, ...] = ()
    figures: tuple[Figure, ...] = ()
    corrections: tuple[Correction, ...] = ()  # Of the writer's sums.

    @property
    def notices(self) -> dict[str, list[str]]:
        """File names, by the name of the words that go before them."""
        files = {
            "in_part_notice": [each.file_name for each in self.coverage if not each.whole],
            "warnings_notice": [each.file_name for each in self.coverage if each.warnings],
        }
        return {notice: names for notice, names in files.items() if names}

    @property
    def unfound(self) -> list[Figure]:
        return [figure for figure in self.figures if not figure.found]

    @property
    def doubts(self) -> dict[str, list[str]]:
        """The figures that were not found, by the name of the words that go before them."""
        doubts: dict[str, dict[str, None]] = {}
        for figure in self.unfound:
            doubts.setdefault("miscited_notice" if figure.miscited else "unfound_notice", {})[figure.signed] = None
        return {notice: list(texts) for notice, texts in doubts.items()}

    @property
    def has_origins(self) -> bool:
        return any(figure.origin for figure in self.figures)
