"""What a task works with: one run, held under a lease."""

from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from typing import Concatenate, ParamSpec, TypeVar

from db import leases
from db.database import Database, Session, patiently
from db.leases import Lease
from db.tables import RunRow
from roundtable.models.calls import Prompt, Role
from roundtable.models.catalog import ModelSpec
from roundtable.settings import Settings
from tasks.live_text import LiveText

P = ParamSpec("P")
T = TypeVar("T")
BeforeCall = Callable[[ModelSpec, Prompt, Role], Awaitable[None]]


class HeldRun:
    def __init__(self, settings: Settings, database: Database, live_text: LiveText, lease: Lease) -> None:
        self.id = lease.run_id
        self.settings = settings
        self.database = database
        self.live_text = live_text
        self.lease = lease
        self.has_ended = False
        self.before_call: BeforeCall | None = None  # It may refuse the call, by raising.

    def with_settings(self, settings: Settings) -> "HeldRun":
        return HeldRun(settings, self.database, self.live_text, self.lease)

    async def read(self, work: Callable[Concatenate[Session, str, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await patiently(lambda: self.database.read(work, self.id, *args, **kwargs))

    async def write(self, work: Callable[Concatenate[Session, RunRow, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Raises LeaseLost, and writes nothing, if the run has ended or passed to another holder."""

        def fenced(session: Session) -> T:
            row = leases.require(session, self.lease)
            result = work(session, row, *args, **kwargs)
            self.has_ended = not row.is_live
            return result

        return await patiently(lambda: self.database.write(fenced))


# For Prefect's result storage, which is handed nothing but a key.
held_run: ContextVar[HeldRun] = ContextVar("held_run")
