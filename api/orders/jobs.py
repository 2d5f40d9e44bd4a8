"""Turns a request for a job into a checked order."""

import asyncio
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, StringConstraints

from api.parameters import DocumentIds, Id
from api.service import Service
from db.jobs import chains, forks, worksheets
from db.jobs.starts import Order
from roundtable.agents.chains import Chain, builtin_chains
from roundtable.errors import InvalidInput, NotFound
from roundtable.language import language_of
from roundtable.limits import MAX_CYCLES, MAX_SEATS
from roundtable.record import Record
from roundtable.talk.budget import AskedBudget, Budget
from roundtable.talk.seating import NO_NUL, Name, SeatChoice, Wishes, Words, set_table
from roundtable.talk.table import Mode
from roundtable.viewer import Viewer
from roundtable.views import ChainLabel
from roundtable.worksheet.computing import compute

_ThreadId = Annotated[str, StringConstraints(min_length=1, max_length=128), NO_NUL]


def _as_choice(given: Any) -> Any:
    """Read as one type rather than a union, so that a fault is named once and not for each branch."""
    return given if isinstance(given, dict) else {"agentId": given}


Seat = Annotated[SeatChoice, BeforeValidator(_as_choice, json_schema_input_type=Name | SeatChoice)]


class ChainChoice(Record):
    """Its `seats`, else the stored chain of that id, else `selectedAgents` in order."""

    id: Id | None = None
    title: Name | None = None
    seats: list[Name] | None = Field(default=None, max_length=MAX_SEATS)


class NewJob(Record):
    intent: Words
    selected_agents: list[Seat] | None = Field(default=None, max_length=MAX_SEATS)
    draft_id: Id | None = None
    model: Name | None = None
    orchestration_mode: Mode | None = None
    chain: ChainChoice | None = None
    thread_ids: dict[Id, _ThreadId] | None = Field(default=None, max_length=4 * MAX_SEATS)
    coordinator_name: Name | None = None
    attended: bool = False
    allow_questions: bool = True
    max_cycles: int | None = Field(default=None, ge=1, le=MAX_CYCLES)
    document_ids: DocumentIds | None = Field(default=None, description="Left out, the draft's.")
    blind_opening: bool = False
    budget: AskedBudget | None = Field(default=None, description="Left out on a fork's draft, the fork's.")


async def order_for(service: Service, viewer: Viewer, asked: NewJob, request_key: str | None) -> Order:
    mode = asked.orchestration_mode or ("chain" if asked.chain else "recommend")
    chain = await _resolved_chain(service, viewer, asked) if mode == "chain" else None
    wishes = Wishes(
        intent=asked.intent,
        seats=asked.selected_agents or (),
        mode=mode,
        chain=(chain and chain.seats) or (),
        leader=asked.coordinator_name,
        model=asked.model,
        allow_questions=asked.allow_questions,
        max_cycles=asked.max_cycles,
        blind_opening=asked.blind_opening,
        budget=await _budget(service, viewer, asked),
    )
    return Order(
        table=await asyncio.to_thread(set_table, service.settings, wishes),
        draft_id=asked.draft_id,
        chain=ChainLabel(id=chain.id, title=chain.title) if chain else None,
        thread_ids=asked.thread_ids or {},
        request_key=request_key,
        attended=asked.attended,
        document_ids=asked.document_ids,
    )


async def check_values(
    service: Service, viewer: Viewer, job_id: str, values: Mapping[str, float] | None, after_turn: int | None = None
) -> None:
    """They must be inputs of the job's worksheet, and it must compute with them."""
    if values:
        sheet, language = await service.database.read(worksheets.of_job, viewer, job_id, after_turn)
        await compute(sheet.trying(values), language, analyse=False)


async def _budget(service: Service, viewer: Viewer, asked: NewJob) -> Budget | None:
    if asked.draft_id and "budget" not in asked.model_fields_set:
        return await service.database.read(forks.budget_of, viewer, asked.draft_id)
    return asked.budget.budget() if asked.budget else None


async def _resolved_chain(service: Service, viewer: Viewer, asked: NewJob) -> ChainChoice | None:
    choice = asked.chain
    if choice is None or choice.seats or choice.id is None:
        return choice
    builtin = {chain.id: chain for chain in builtin_chains(language_of(asked.intent))}
    try:
        stored: Chain = builtin.get(choice.id) or await service.database.read(chains.get, viewer, choice.id)
    except NotFound as error:
        if asked.selected_agents:
            return choice
        raise InvalidInput(f"{error} The built-in ones are: {', '.join(builtin)}.", code="unknown_chain") from None
    return ChainChoice(id=stored.id, title=choice.title or stored.title, seats=list(stored.seats))
