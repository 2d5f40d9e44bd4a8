"""Chains: the built-in ones, and each user's own."""

import asyncio
from typing import Annotated

from fastapi import APIRouter
from pydantic import Field, StringConstraints

from api.errors import may_answer
from api.guards.sign_in import TheViewer
from api.parameters import Id, TheLanguage, ThePage
from api.service import Service, TheService
from db.jobs import chains
from db.tables import new_id
from roundtable.agents.chains import Chain, builtin_chains
from roundtable.agents.library import load_library
from roundtable.errors import Conflict
from roundtable.limits import MAX_SEATS
from roundtable.record import Record
from roundtable.talk.seating import NO_NUL, Name, known_seat_ids

router = APIRouter(prefix="/api/roundtable-chains", tags=["chains"])

_Seats = Annotated[list[Name], Field(min_length=1, max_length=MAX_SEATS)]
_Description = Annotated[str, StringConstraints(strip_whitespace=True, max_length=1000), NO_NUL]


class ChainView(Chain):
    builtin: bool = False
    missing_seats: tuple[str, ...] = Field(default=(), description="Those that are deleted or broken. It cannot start.")


class NewChain(Record):
    id: Id | None = None
    title: Name
    description: _Description = ""
    seats: _Seats


class ChainFields(Record):
    title: Name | None = None
    description: _Description | None = None
    seats: _Seats | None = None


@router.get("")
async def list_chains(service: TheService, viewer: TheViewer, language: TheLanguage, page: ThePage) -> list[ChainView]:
    """The user's own, newest first, then the built-in ones."""
    own = await service.database.read(chains.owned, viewer)
    return await _views(service, page.of([*own, *builtin_chains(language)]))


@router.post("", status_code=201, responses=may_answer(409))
async def create_chain(service: TheService, viewer: TheViewer, given: NewChain) -> ChainView:
    seats = await asyncio.to_thread(known_seat_ids, service.settings, given.seats)
    chain = Chain(id=_not_builtin(given.id or new_id()), title=given.title, description=given.description, seats=seats)
    return await _view(service, await service.database.write(chains.create, viewer, chain))


@router.get("/{chain_id}", responses=may_answer(404))
async def get_chain(service: TheService, viewer: TheViewer, language: TheLanguage, chain_id: str) -> ChainView:
    builtin = next((chain for chain in builtin_chains(language) if chain.id == chain_id), None)
    return await _view(service, builtin or await service.database.read(chains.get, viewer, chain_id))


@router.put("/{chain_id}", responses=may_answer(404, 409), name="put_chain")
@router.patch("/{chain_id}", responses=may_answer(404, 409))
async def change_chain(service: TheService, viewer: TheViewer, chain_id: str, given: ChainFields) -> ChainView:
    fields = given.model_dump(by_alias=False, exclude_none=True)
    if given.seats:
        fields["seats"] = await asyncio.to_thread(known_seat_ids, service.settings, given.seats)
    return await _view(service, await service.database.write(chains.change, viewer, _not_builtin(chain_id), fields))


@router.delete("/{chain_id}", status_code=204, responses=may_answer(404, 409))
async def delete_chain(service: TheService, viewer: TheViewer, chain_id: str) -> None:
    await service.database.write(chains.delete, viewer, _not_builtin(chain_id))


def _not_builtin(chain_id: str) -> str:
    if any(chain.id == chain_id for chain in builtin_chains("en")):
        raise Conflict(f"The chain {chain_id!r} is built in. Make one of your own under another id.", code="builtin")
    return chain_id


async def _view(service: Service, chain: Chain) -> ChainView:
    return (await _views(service, [chain]))[0]


async def _views(service: Service, found: list[Chain]) -> list[ChainView]:
    present = {entry.id for entry in (await asyncio.to_thread(load_library, service.settings)).seats}
    builtin = {chain.id for chain in builtin_chains("en")}
    return [
        ChainView(
            **chain.model_dump(),
            builtin=chain.id in builtin,
            missing_seats=tuple(seat for seat in dict.fromkeys(chain.seats) if seat not in present),
        )
        for chain in found
    ]
