"""Checks what a user asked for against the agents and models there are, and sets the table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator, StringConstraints
from pydantic_core import PydanticCustomError

from roundtable.agents.agent import LEADER_ID, WRITER_ID, Agent
from roundtable.agents.ids import clean_id, fold_id
from roundtable.agents.library import Library, load_library
from roundtable.errors import ConfigError, InvalidInput, NotFound
from roundtable.language import Language, language_of
from roundtable.limits import MAX_CYCLES, MAX_SEATS, MAX_TEXT_CHARS
from roundtable.models.catalog import Catalog, ModelSpec, load_catalog, refuse_language
from roundtable.models.prices import required_price
from roundtable.record import Record
from roundtable.settings import Settings
from roundtable.talk.budget import Budget
from roundtable.talk.replies.seat_names import find_seat
from roundtable.talk.table import Mode, Table


def _without_nul(text: str) -> str:
    if "\x00" in text:
        raise PydanticCustomError("nul", "must not hold a NUL character")
    return text


NO_NUL = AfterValidator(_without_nul)  # A text column cannot keep one, so the text would come back changed.
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TEXT_CHARS), NO_NUL]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200), NO_NUL]

USUAL_SEATS = ("strategy", "finance", "sceptic")

# A model that is held to schemas seldom judges that it has heard enough.
_SMALL_MODEL_CYCLES = 2
_LOCAL_MODEL_CYCLES = 1  # On two cores, each takes it minutes.


class SeatChoice(Record):
    """With a `soul`, a seat made for one job alone."""

    agent_id: Name
    name: Name | None = None
    soul: Words | None = None


@dataclass(frozen=True)
class Wishes:
    intent: str
    seats: Sequence[str | SeatChoice] = ()
    mode: Mode = "recommend"
    chain: Sequence[str] = ()  # A chain's speaking order, where it is not that of `seats`.
    leader: str | None = None
    model: str | None = None
    allow_questions: bool = True
    max_cycles: int | None = None
    blind_opening: bool = False
    budget: Budget | None = None


def set_table(settings: Settings, wishes: Wishes) -> Table:
    intent = _checked_intent(wishes.intent)
    language = language_of(intent)
    library, catalog = load_library(settings), load_catalog(settings)
    leader = _known(library, language, wishes.leader or LEADER_ID)
    leading_model = catalog.choose(leader.model, wishes.model and catalog.get(wishes.model).name)
    refuse_language(leading_model, language)
    order = _speaking_order(library, language, wishes)
    seats = _seats(order, leader)
    table = Table(
        intent=intent,
        language=language,
        leader=leader,
        writer=_known(library, language, WRITER_ID),
        seats=seats,
        bench=() if seats else _bench(library, language, leader),
        mode=wishes.mode,
        chain=tuple(seat.id for seat in order) if wishes.mode == "chain" else (),
        model=wishes.model,
        allow_questions=wishes.allow_questions,
        max_cycles=wishes.max_cycles or _usual_cycles(leading_model),
        blind_opening=wishes.blind_opening,
        budget=wishes.budget,
    )
    return _with_known_prices(catalog, with_fixed_models(catalog, table))


def reset_table(settings: Settings, table: Table, model: str | None, seats: Sequence[str | SeatChoice] = ()) -> Table:
    """For a retry or a fork. A seat that stays is the one in the snapshot, which the library may not hold."""
    catalog = load_catalog(settings)
    if model:
        refuse_language(catalog.get(model), table.language)
        table = with_fixed_models(catalog, table.model_copy(update={"model": model}))
    if seats:
        library = load_library(settings)
        order = [
            _staying(table, choice) or _on_a_known_model(catalog, _chosen(library, table.language, choice))
            for choice in seats
        ]
        chain = tuple(seat.id for seat in order) if table.mode == "chain" else ()
        table = table.seated(_seats(order, table.leader)).model_copy(update={"chain": chain})
    return _with_known_prices(catalog, table)


def moved_to(settings: Settings, model: str, table: Table, waited_for: str | None) -> Table:
    """An agent keeps a model of its own, unless that is the one that the talk is waiting for."""

    def freed(agent: Agent) -> Agent:
        return agent.model_copy(update={"model": None}) if agent.model == waited_for else agent

    agents = {"leader": freed(table.leader), "writer": freed(table.writer)}
    seats = {"seats": tuple(map(freed, table.seats)), "bench": tuple(map(freed, table.bench))}
    return reset_table(settings, table.model_copy(update={**agents, **seats}), model)


def with_fixed_models(catalog: Catalog, table: Table) -> Table:
    """Names every agent's model, so that no later change of the default sends the talk to another provider."""
    fixed = {
        "model": table.model or catalog.default.name,
        "has_fixed_models": True,
        "leader": _on_a_known_model(catalog, table.leader),
        "writer": _on_a_known_model(catalog, table.writer),
        "seats": tuple(_on_a_known_model(catalog, seat) for seat in table.seats),
        "bench": tuple(_on_a_known_model(catalog, seat) for seat in table.bench),
    }
    return table.model_copy(update=fixed)


def model_of(catalog: Catalog, table: Table, agent: Agent) -> ModelSpec:
    """At a table whose models are fixed. No other stands in for one that is gone."""
    return catalog.choose(None, agent.model or table.model)


def known_seat_ids(settings: Settings, written: Sequence[str]) -> tuple[str, ...]:
    library = load_library(settings)
    ids = tuple(_known(library, "en", name).id for name in written)
    if unseatable := set(ids) - {entry.id for entry in library.seats}:
        raise InvalidInput(f"{min(unseatable)} cannot be a seat.")
    return ids


def _on_a_known_model(catalog: Catalog, agent: Agent) -> Agent:
    return agent.model_copy(update={"model": None}) if agent.model and not catalog.has(agent.model) else agent


def _seats(order: Sequence[Agent], leader: Agent) -> tuple[Agent, ...]:
    seats = {seat.id: seat for seat in order}
    if seats.keys() & {leader.id, WRITER_ID}:
        raise InvalidInput(f"The leader ({leader.id}) and the report writer cannot also be seats.")
    return tuple(seats.values())


def _staying(table: Table, choice: str | SeatChoice) -> Agent | None:
    choice = SeatChoice(agent_id=choice) if isinstance(choice, str) else choice
    return None if choice.soul or choice.name else table.seat(fold_id(choice.agent_id))


def _with_known_prices(catalog: Catalog, table: Table) -> Table:
    if table.budget and table.budget.max_cost_usd is not None:
        for agent in (table.leader, table.writer, *table.seats, *table.bench):
            required_price(catalog.choose(agent.model, table.model))
    return table


def _usual_cycles(leading_model: ModelSpec) -> int:
    if leading_model.local:
        return _LOCAL_MODEL_CYCLES
    return _SMALL_MODEL_CYCLES if leading_model.by_schema else MAX_CYCLES


def _bench(library: Library, language: Language, leader: Agent) -> tuple[Agent, ...]:
    """The usual seats come first, since a small model takes the first that it is shown."""
    entries = sorted(library.seats, key=lambda entry: (*USUAL_SEATS, entry.id).index(entry.id))
    return tuple(entry.agent(language) for entry in entries if entry.id != leader.id)


def _checked_intent(intent: str) -> str:
    if not intent.strip():
        raise InvalidInput("The intent is empty. Say what you want to decide.")
    if len(intent) > MAX_TEXT_CHARS:
        raise InvalidInput(f"An intent has {MAX_TEXT_CHARS:,} characters at most.")
    if "\x00" in intent:
        raise InvalidInput("The intent holds a NUL character. If it came from a file, save that as UTF-8.")
    return intent.strip()


def _speaking_order(library: Library, language: Language, wishes: Wishes) -> list[Agent]:
    if max(len(wishes.seats), len(wishes.chain)) > MAX_SEATS:
        raise InvalidInput(f"A table has {MAX_SEATS} seats at most.")
    chosen = [_chosen(library, language, choice) for choice in wishes.seats]
    chained = [find_seat(chosen, name) or _known(library, language, name) for name in wishes.chain]
    return chained or chosen


def _chosen(library: Library, language: Language, choice: str | SeatChoice) -> Agent:
    if isinstance(choice, str):
        return _known(library, language, choice)
    if choice.soul:
        return Agent(id=clean_id(choice.agent_id), name=choice.name or choice.agent_id, soul=choice.soul)
    agent = _known(library, language, choice.agent_id)
    if choice.name in (None, agent.name):
        return agent
    return agent.model_copy(update={"name": choice.name, "aliases": (agent.name, *agent.aliases)})


def _known(library: Library, language: Language, written: str) -> Agent:
    """By id, or by the name that the agent list shows."""
    try:
        return library.get(written).agent(language)
    except NotFound as error:
        wanted = written.strip().casefold()
        named = [entry for entry in library.entries if wanted in map(str.casefold, entry.names.values())]
        if len(named) != 1:
            raise InvalidInput(str(error), code="unknown_agent") from None
        return named[0].agent(language)
    except ConfigError as error:
        raise InvalidInput(str(error), code="broken_agent") from None
