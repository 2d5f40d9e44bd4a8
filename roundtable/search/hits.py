"""What a search of the knowledge base finds. These shapes are part of the HTTP interface."""

from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest

from roundtable.record import Record, left_out_if_empty


class Place(Record):
    """Where in its file a passage stands. Pages, slides and positions count from 1."""

    page: int | None = left_out_if_empty()
    slide: int | None = left_out_if_empty()
    sheet: str | None = left_out_if_empty()
    position: int | None = left_out_if_empty()  # Among the document's passages.


class Hit(Place):
    document_id: str
    file_name: str
    passage: str
    score: float
    coverage: float  # The share of the query's weight that the passage holds, from 0 to 1.


def in_turns(rankings: Iterable[Sequence[Hit]], count: int) -> list[Hit]:
    """Each ranking's best comes before any one's second."""
    best: dict[tuple[str, int | None], Hit] = {}
    for hit in filter(None, chain(*zip_longest(*rankings))):
        best.setdefault((hit.document_id, hit.position), hit)
    return list(best.values())[:count]
