"""What was retrieved, and so may be cited. These shapes are part of the HTTP interface."""

from typing import Self

from roundtable.knowledge.hits import Hit, Place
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
