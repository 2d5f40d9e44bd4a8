"""What a search of the knowledge base finds. These shapes are part of the HTTP interface."""

from roundtable.record import Record, left_out_if_empty


class Place(Record):
    """Where in its file a passage stands. Pages and slides count from 1."""

    page: int | None = left_out_if_empty()
    slide: int | None = left_out_if_empty()
    sheet: str | None = left_out_if_empty()


class Hit(Place):
    document_id: str
    file_name: str
    passage: str
    score: float
    coverage: float  # The share of the query's weight that the passage holds, from 0 to 1.
