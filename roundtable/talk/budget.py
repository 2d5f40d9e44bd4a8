"""What a talk may spend."""

from typing import Annotated

from pydantic import Field

from roundtable.errors import RoundtableError
from roundtable.models.calls import Usage
from roundtable.record import Record

REPORT_REPLY_TOKENS = 3000
REPORT_PASSAGE_TOKENS = 2400  # What the writer reads beyond the talk, where sources were found.
_MOST_HELD_BACK = 0.5  # Or a small budget would go on a report of nothing.


class BudgetSpent(RoundtableError):
    """The talk is to close, and its report to be drawn."""

    code = "budget_spent"


class Budget(Record):
    max_tokens: int | None = None
    max_cost_usd: float | None = None

    def allows(self, spent: Usage, foreseen: Usage) -> bool:
        """`foreseen` is the next call's prompt and the whole of the report."""
        return _fits(self.max_tokens, spent.tokens, foreseen.tokens) and _fits(
            self.max_cost_usd, spent.cost_usd or 0, foreseen.cost_usd or 0
        )

    def less(self, spent: Usage) -> "Budget":
        tokens, cost = self.max_tokens, self.max_cost_usd
        return Budget(
            max_tokens=tokens and max(0, tokens - spent.tokens),
            max_cost_usd=cost and max(0, cost - (spent.cost_usd or 0)),
        )


class AskedBudget(Record):
    """For all of a job's calls, the report's too."""

    max_tokens: Annotated[int, Field(gt=0, le=10**12)] | None = None
    max_cost_usd: Annotated[float, Field(gt=0, le=10**9)] | None = None

    def budget(self) -> Budget | None:
        return Budget(**dict(self)) if self.max_tokens or self.max_cost_usd else None


def _fits(limit: float | None, spent: float, foreseen: float) -> bool:
    return limit is None or spent + min(foreseen, limit * _MOST_HELD_BACK) < limit
