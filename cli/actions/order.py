"""What `run` was asked for, and the checks that need no service."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from roundtable.agents.chains import Chain, builtin_chains
from roundtable.errors import ConfigError, InvalidInput, NotFound
from roundtable.models import local
from roundtable.models.catalog import ModelSpec, load_catalog
from roundtable.settings import Settings
from roundtable.talk.budget import Budget
from roundtable.talk.seating import Wishes, set_table
from roundtable.viewer import LOCAL_USER


@dataclass(frozen=True)
class Order:
    intent: str
    seats: tuple[str, ...] = ()
    chain: str | None = None
    model: str | None = None
    max_cycles: int | None = None
    allow_questions: bool = False
    files: tuple[Path, ...] = ()
    blind_opening: bool = False
    budget: Budget | None = None

    def __post_init__(self) -> None:
        if not self.intent.strip():
            raise InvalidInput("The intent is empty. Say what you want to decide.")
        if re.search(r"[\ud800-\udfff]", self.intent):
            raise InvalidInput("The intent holds bytes that are not text in this terminal's encoding.")
        if missing := next((path for path in self.files if not path.is_file()), None):
            raise InvalidInput(f"There is no file {missing}.")

    def as_json(self) -> dict[str, Any]:
        return {
            "intent": self.intent,
            "selectedAgents": self.seats or None,
            "chain": {"id": self.chain} if self.chain else None,
            "model": self.model,
            "maxCycles": self.max_cycles,
            "allowQuestions": self.allow_questions,
            "blindOpening": self.blind_opening,
            "budget": self.budget and self.budget.model_dump(),
        }


def budget_of(max_tokens: int | None, max_cost: float | None) -> Budget | None:
    if max_cost is not None and not 0 < max_cost < math.inf:
        raise InvalidInput("--max-cost is a number of US dollars above 0.")
    return Budget(max_tokens=max_tokens, max_cost_usd=max_cost) if max_tokens or max_cost else None


def split_seats(written: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, re.split("[,，、]", written))))


def get_ready(settings: Settings, order: Order) -> None:
    """Refuses what the service would refuse, and only then downloads the local model if it is to speak."""
    wishes = Wishes(
        intent=order.intent,
        seats=order.seats,
        mode="chain" if order.chain else "recommend",
        chain=_chain_seats(settings, order.chain, has_seats=bool(order.seats)) if order.chain else (),
        model=order.model,
        budget=order.budget,
    )
    if any(model.local for model in _checked_models(settings, wishes)):
        local.prepare(settings)
        _checked_models(settings, wishes)  # Only now is it known which languages the model speaks.


def _checked_models(settings: Settings, wishes: Wishes) -> list[ModelSpec]:
    table, catalog = set_table(settings, wishes), load_catalog(settings)
    models = [catalog.choose(agent.model, table.model) for agent in (table.leader, *table.seats)]
    if problem := next((model.problem for model in models if model.problem), None):
        raise ConfigError(problem)
    return models


def _chain_seats(settings: Settings, chain_id: str, *, has_seats: bool) -> tuple[str, ...]:
    builtin = {chain.id: chain for chain in builtin_chains("en")}
    chain = builtin.get(chain_id) or _stored_chain(settings, chain_id)
    if not (chain or has_seats):
        raise InvalidInput(f"There is no chain {chain_id[:80]!r}. The built-in ones are: {', '.join(builtin)}.")
    return chain.seats if chain else ()


def _stored_chain(settings: Settings, chain_id: str) -> Chain | None:
    from db.core import schema
    from db.core.database import existing_database
    from db.jobs import chains

    with existing_database(settings) as database, suppress(NotFound):
        if database:
            schema.upgrade(database)
            return database.read_now(chains.get, LOCAL_USER, chain_id)
    return None
