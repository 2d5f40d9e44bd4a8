"""Holds a talk to its budget."""

from db import runs
from roundtable.models.calls import Prompt, Role
from roundtable.models.catalog import ModelSpec, load_catalog
from roundtable.models.prices import priced, required_price
from roundtable.models.sizing import prompt_tokens
from roundtable.talk.budget import REPORT_PASSAGE_TOKENS, REPORT_REPLY_TOKENS, Budget, BudgetSpent
from roundtable.talk.seating import model_of
from roundtable.talk.table import Table
from tasks.context import BeforeCall, HeldRun

_ALWAYS_PAID: tuple[Role, ...] = ("intake", "report")  # Without seats or a report, the job would be nothing.


def budget_check(run: HeldRun, table: Table, budget: Budget) -> BeforeCall:
    passages = REPORT_PASSAGE_TOKENS if table.documents else 0

    async def check(model: ModelSpec, prompt: Prompt, role: Role) -> None:
        if role in _ALWAYS_PAID:
            return
        writer = model_of(load_catalog(run.settings), table, table.writer)
        price, writers_price = (
            None if budget.max_cost_usd is None else required_price(each) for each in (model, writer)
        )
        size = prompt_tokens(prompt)  # The report's writer will read about as much.
        foreseen = priced(price, size, 0) + priced(writers_price, size + passages, REPORT_REPLY_TOKENS)
        if not budget.allows(await run.read(runs.spent), foreseen):
            raise BudgetSpent("What is left of the budget is kept for the report.")

    return check
