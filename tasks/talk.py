"""A roundtable in the hands of its run: the table, and the turns stored so far."""

from datetime import date, datetime
from typing import Self

from db import talks
from roundtable.agents.agent import Agent
from roundtable.models.calls import Usage
from roundtable.models.catalog import ModelSpec, load_catalog
from roundtable.talk.recaps import Recap
from roundtable.talk.seating import model_of, with_fixed_models
from roundtable.talk.steps import Step
from roundtable.talk.table import Table
from roundtable.talk.turns import Ballot, Turn
from tasks.asking import made_ready
from tasks.budgeting import budget_check
from tasks.cache import cache_key, turn_name
from tasks.context import HeldRun


class Talk:
    """A plain class: Prefect would walk through every turn of a dataclass, for each task."""

    def __init__(self, run: HeldRun, table: Table, turns: list[Turn]) -> None:
        self.run = run
        self.table = table
        self.turns = turns
        self._step: Step | None = None  # Decided as the last turn was stored.
        run.turns_at_start = len(turns)
        # Both by the model's name. A new holder learns them again, which costs it only a refused call.
        self.windows: dict[str, int] = {}
        self.recap_read_by: dict[str, Recap] = {}
        run.before_call = budget_check(run, table, table.budget) if table.budget else None

    @classmethod
    async def load(cls, run: HeldRun) -> Self:
        table, turns = await run.read(talks.load)
        if not table.has_fixed_models:
            table = with_fixed_models(load_catalog(run.settings), table)
            await run.write(talks.set_table, table)
        return cls(run, table, turns)

    @property
    def next_number(self) -> int:
        return len(self.turns) + 1

    @property
    def today(self) -> date:
        return datetime.now().astimezone().date()

    def turn_key(self, number: int | None = None) -> str:
        return cache_key(self.run.id, turn_name(number or self.next_number))

    async def advance(self) -> Step:
        step, self._step = self._step, None
        if step is None:
            self.turns, step = await self.run.write(talks.advance, self.table, self.turns)
        return step

    async def store(self, turn: Turn, usage: Usage) -> int:
        self.turns, self._step = await self.run.write(talks.add_turn_and_advance, self.table, self.turns, turn, usage)
        return turn.number

    async def cast(self, ballot: Ballot, usage: Usage) -> None:
        self.turns, self._step = await self.run.write(
            talks.add_ballot_and_advance, self.table, self.turns, ballot, usage
        )

    async def run_out_of_budget(self) -> None:
        await self.run.write(talks.run_out_of_budget)

    async def model_for(self, agent: Agent) -> ModelSpec:
        model = model_of(load_catalog(self.run.settings), self.table, agent)
        return await made_ready(self.run, model, self.table.language)
