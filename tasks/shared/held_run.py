"""What a task works with: one run, held under a lease."""

from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from typing import Concatenate, ParamSpec, TypeVar

from db.core.database import Database, Session, patiently
from db.runs import leases, results
from db.runs.leases import Lease
from db.runs.model_limits import show_waiting
from db.tables import RunRow
from roundtable.models.calls import Prompt, Role, Usage
from roundtable.models.catalog import ModelSpec
from roundtable.settings import Settings
from tasks.shared.live_text import LiveText
from tasks.shared.model_limits import ModelLimits
from tasks.shared.model_waits import ModelWaits

P = ParamSpec("P")
T = TypeVar("T")
BeforeCall = Callable[[ModelSpec, Prompt, Role], Awaitable[None]]
Rider = Callable[[Session, RunRow], object]


class HeldRun:
    def __init__(
        self, settings: Settings, database: Database, live_text: LiveText, model_limits: ModelLimits, lease: Lease
    ) -> None:
        self.id = lease.run_id
        self.settings = settings
        self.database = database
        self.live_text = live_text
        self.model_limits = model_limits
        self.lease = lease
        self.waits = ModelWaits(lambda wait: self.write(show_waiting, wait), settings.outage_seconds)
        self.has_ended = False
        self.before_call: BeforeCall | None = None  # It may refuse the call, by raising.
        self.kept: dict[str, str] = {}  # Only the holder adds results, so it need not ask the database for them.
        self.turns_at_start = 0
        self._riders: list[Rider] = []

    async def read(self, work: Callable[Concatenate[Session, str, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await patiently(lambda: self.database.read(work, self.id, *args, **kwargs))

    async def write(self, work: Callable[Concatenate[Session, RunRow, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Raises LeaseLost, and writes nothing, if the run has ended or passed to another holder."""
        riders = self._riders.copy()
        self._riders.clear()

        def fenced(session: Session) -> tuple[T, int]:
            row = leases.require(session, self.lease)
            with session.no_autoflush:
                for rider in riders:
                    rider(session, row)
            result = work(session, row, *args, **kwargs)
            self.has_ended = not row.is_live
            return result, row.moves or 0

        result, moves = await patiently(lambda: self.database.write(fenced))
        self.waits.hear_of_moves(moves)
        return result

    def with_next_write(self, rider: Rider) -> None:
        """Saves a transaction, for what may be lost if we die before then."""
        self._riders.append(rider)

    async def keep(self, name: str, body: str, paid_by: str = "", usage: Usage | None = None) -> None:
        await (
            self.write(results.keep_paid, name, body, paid_by, usage) if usage else self.write(results.keep, name, body)
        )
        self.kept.setdefault(name, body)


# For Prefect's result storage, which is handed nothing but a key.
held_run: ContextVar[HeldRun] = ContextVar("held_run")
