"""Parameters that several routes take."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, TypeVar

from fastapi import Depends, Header, Query
from pydantic import Field, FiniteFloat, Strict, StringConstraints
from starlette.requests import HTTPConnection

from roundtable.language import Language
from roundtable.limits import MAX_ATTACHED_DOCUMENTS, MAX_LINES

T = TypeVar("T")

LARGEST_INTEGER = 2**31 - 1
Id = Annotated[str, StringConstraints(pattern=r"^[\w-]{1,64}$")]


@dataclass(frozen=True)
class Page:
    limit: int
    offset: int

    def of(self, items: Sequence[T]) -> list[T]:
        return list(items[self.offset : self.offset + self.limit])


async def _page(
    limit: Annotated[int, Query(ge=1, le=1000)] = 100, offset: Annotated[int, Query(ge=0, le=LARGEST_INTEGER)] = 0
) -> Page:
    return Page(limit, offset)


async def _language(
    language: Annotated[Language | None, Query(description="For built-in names; else by Accept-Language.")] = None,
    accept_language: Annotated[str, Header(include_in_schema=False)] = "",
) -> Language:
    return language or ("zh" if accept_language.lower().startswith("zh") else "en")


ThePage = Annotated[Page, Depends(_page)]
TheLanguage = Annotated[Language, Depends(_language)]
IdempotencyKey = Annotated[
    str | None, Header(max_length=255, description="A repeated key gets what the first request made.")
]


# For a worksheet's inputs, by name. Strict, or `true` would be 1.
Values = Annotated[dict[str, Annotated[FiniteFloat, Strict()]], Field(max_length=MAX_LINES)]
DocumentIds = Annotated[list[Id], Field(max_length=MAX_ATTACHED_DOCUMENTS)]


def _asked_language(request: HTTPConnection) -> Language | None:
    asked = (request.query_params.get("language") or request.headers.get("accept-language", "")).lower()
    return "zh" if asked.startswith("zh") else "en" if asked.startswith("en") else None


AskedLanguage = Annotated[Language | None, Depends(_asked_language)]
