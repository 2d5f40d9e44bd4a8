"""Agents. They are folders, so they are read and written in a thread."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Query

from api.errors import may_answer
from api.guards.sign_in import ADMINS_ONLY
from api.parameters import AskedLanguage, TheLanguage, ThePage
from api.service import TheService
from db.jobs import chains
from roundtable.agents import editing
from roundtable.agents.agent import AvatarType, ModelSettings
from roundtable.agents.chains import Chain
from roundtable.agents.config import Kind
from roundtable.agents.editing import AgentFields
from roundtable.agents.ids import clean_id
from roundtable.agents.library import Broken, Entry, load_library
from roundtable.errors import Conflict
from roundtable.language import Language, language_of
from roundtable.models.catalog import Catalog, load_catalog
from roundtable.record import Record
from roundtable.talk.seating import Name, Words

router = APIRouter(prefix="/api/agents", tags=["agents"])


class AgentView(Record):
    id: str
    name: str
    description: str = ""
    kind: Kind = "seat"
    avatar_type: AvatarType = "general"
    builtin: bool = False
    overrides_builtin: bool = False
    soul: str = ""
    model: str | None = None
    model_settings: ModelSettings = ModelSettings()
    tool_groups: tuple[str, ...] | None = None
    skills: tuple[str, ...] | None = None
    warning: str | None = None  # It can be used, though not quite as written.
    error: str | None = None  # It cannot be used until this is mended.


class NewAgent(AgentFields):
    id: Name
    soul: Words


@router.get("")
def list_agents(service: TheService, language: TheLanguage, page: ThePage) -> list[AgentView]:
    """By id, with broken ones last."""
    library, catalog = load_library(service.settings), load_catalog(service.settings)
    return page.of([*(_view(entry, language, catalog) for entry in library.entries), *map(_broken, library.broken)])


@router.post("", dependencies=[ADMINS_ONLY], status_code=201, responses=may_answer(409))
def create_agent(service: TheService, language: TheLanguage, given: NewAgent) -> AgentView:
    fields = AgentFields.model_validate(given.model_dump(exclude={"id"}, exclude_unset=True))
    catalog = _catalog_knowing(service, fields)
    return _view(editing.create_agent(service.settings, given.id, fields), language, catalog)


@router.get("/{agent_id}", responses=may_answer(404))
def get_agent(service: TheService, language: TheLanguage, agent_id: str) -> AgentView:
    library, agent_id = load_library(service.settings), clean_id(agent_id)
    if broken := next((each for each in library.broken if each.id == agent_id), None):
        return _broken(broken)
    return _view(library.get(agent_id), language, load_catalog(service.settings))


@router.put("/{agent_id}", dependencies=[ADMINS_ONLY], responses=may_answer(404), name="put_agent")
@router.patch("/{agent_id}", dependencies=[ADMINS_ONLY], responses=may_answer(404))
def change_agent(
    service: TheService, language: TheLanguage, asked: AskedLanguage, agent_id: str, fields: AgentFields
) -> AgentView:
    """Changing a built-in agent writes a copy into the home, which replaces it.

    A name or description is set in the language asked for, else in its own. The other language's stays.
    """
    catalog = _catalog_knowing(service, fields)
    entry = editing.change_agent(service.settings, agent_id, fields, asked)
    if not asked and (label := fields.name or fields.description):
        language = language_of(label)
    return _view(entry, language, catalog)


@router.get("/{agent_id}/chains", dependencies=[ADMINS_ONLY])
async def list_agents_chains(service: TheService, agent_id: str) -> list[Chain]:
    """Every user's chains that hold this seat."""
    return await service.database.read(chains.seating, clean_id(agent_id))


@router.delete("/{agent_id}", dependencies=[ADMINS_ONLY], status_code=204, responses=may_answer(404, 409))
async def delete_agent(
    service: TheService,
    agent_id: str,
    force: Annotated[bool, Query(description="Delete it even though chains hold it.")] = False,
) -> None:
    """Deleting the copy of a built-in agent brings the built-in one back."""
    holding = [] if force else await service.database.read(chains.seating, clean_id(agent_id))
    would_be_gone = await asyncio.to_thread(editing.would_be_gone, service.settings, agent_id)
    if holding and would_be_gone:
        titles = ", ".join(f"{chain.title!r} ({chain.id})" for chain in holding)
        raise Conflict(
            f"The seat {clean_id(agent_id)!r} is in these chains, which cannot start without it: {titles}. "
            "Take it out of them, or delete it with force=true.",
            code="seat_in_use",
        )
    await asyncio.to_thread(editing.delete_agent, service.settings, agent_id)


def _catalog_knowing(service: TheService, fields: AgentFields) -> Catalog:
    catalog = load_catalog(service.settings)
    if fields.model:
        catalog.get(fields.model)
    return catalog


def _view(entry: Entry, language: Language, catalog: Catalog) -> AgentView:
    return AgentView(
        **entry.agent(language).model_dump(by_alias=False, exclude={"aliases"}),
        kind=entry.kind,
        builtin=entry.builtin,
        overrides_builtin=entry.overrides_builtin,
        warning=catalog.warning_about(entry.model),
    )


def _broken(broken: Broken) -> AgentView:
    return AgentView(id=broken.id, name=broken.id, error=broken.message)
