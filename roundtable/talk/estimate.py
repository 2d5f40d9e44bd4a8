"""How much of its documents a talk has room for, and about what it will cost. Part of the HTTP interface."""

from roundtable.documents.document import Coverage
from roundtable.documents.dossier import SHARE, Briefing, Dossier
from roundtable.models.calls import Usage
from roundtable.models.catalog import Catalog, ModelSpec
from roundtable.models.prices import price_of, priced
from roundtable.models.tokens import tokens_in
from roundtable.record import Record
from roundtable.talk.budget import REPORT_REPLY_TOKENS, Budget
from roundtable.talk.seating import model_of
from roundtable.talk.table import Table

_BUDGET_SHARE = 1 / 6  # The leader, two seats and the writer can then each read them, with some left for their words.
_USUAL_CYCLES, _USUAL_SEATS = 2, 4
_INSTRUCTION_TOKENS, _TURN_TOKENS, _BALLOT_TOKENS = 1800, 500, 60


class Cost(Record):
    """With no tool call, and no discount for a cached prompt."""

    cycles: int
    calls: int
    tokens: int
    cost_usd: float | None  # None unless every model has a known price.


class Estimate(Record):
    documents: tuple[Coverage, ...]
    usual: Cost
    most: Cost  # If it takes every cycle that it may.


def room_for_documents(model: ModelSpec, budget: Budget | None) -> int:
    """Every call pays for them, so a small budget holds them down too."""
    limits = [model.prompt_room * SHARE]
    if budget and budget.max_tokens is not None:
        limits.append(budget.max_tokens * _BUDGET_SHARE)
    if budget and budget.max_cost_usd is not None and (a_token := priced(price_of(model), 1, 0).cost_usd):
        limits.append(budget.max_cost_usd * _BUDGET_SHARE / a_token)
    return int(min(limits))


def speakers_models(catalog: Catalog, table: Table) -> list[ModelSpec]:
    """The leader's, the writer's, and then each seat's."""
    return [model_of(catalog, table, agent) for agent in (table.leader, table.writer, *table.seats)]


def estimate(catalog: Catalog, table: Table, dossier: Dossier) -> Estimate:
    models = speakers_models(catalog, table)
    briefings = {model.name: dossier.fitted(room_for_documents(model, table.budget)) for model in models}
    tightest = min(models, key=lambda model: room_for_documents(model, table.budget))
    most = 1 if table.mode == "chain" else table.max_cycles
    usual, longest = (_cost(catalog, table, briefings, cycles) for cycles in (min(_USUAL_CYCLES, most), most))
    return Estimate(documents=briefings[tightest.name].coverage, usual=usual, most=longest)


def _cost(catalog: Catalog, table: Table, briefings: dict[str, Briefing], cycles: int) -> Cost:
    leader, writer, *seats = speakers_models(catalog, table)
    seats = seats or [leader] * _USUAL_SEATS
    in_order = [model_of(catalog, table, seat) for each in table.chain if (seat := table.seat(each))]
    turns = [*in_order, leader] if in_order else [*[leader, *seats] * cycles, leader]
    calls = [*((each, _TURN_TOKENS) for each in turns), *((each, _BALLOT_TOKENS) for each in seats)]
    talk = _INSTRUCTION_TOKENS + tokens_in(table.intent + table.own_words)
    usages: list[Usage] = []
    for model, reply in [*calls, (writer, REPORT_REPLY_TOKENS)]:
        usages.append(priced(price_of(model), min(talk + briefings[model.name].tokens, model.prompt_room), reply))
        talk += reply
    costs = [each.cost_usd for each in usages if each.cost_usd is not None]
    cost = sum(costs) if len(costs) == len(usages) else None
    return Cost(cycles=cycles, calls=len(usages), tokens=sum(each.tokens for each in usages), cost_usd=cost)
