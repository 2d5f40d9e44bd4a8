"""Runs transactions. Each is one synchronous function of a session, never held across an `await`."""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import Engine, event
from sqlalchemy.exc import DBAPIError, IntegrityError, InterfaceError, OperationalError
from sqlalchemy.orm import Session

from db.core.engines import CONNECTIONS, database_url, empty_sqlite_log, greets, open_engine
from roundtable.errors import Unavailable
from roundtable.settings import Settings

__all__ = ["Database", "Session", "patiently"]

P = ParamSpec("P")
T = TypeVar("T")
Transaction = Callable[Concatenate[Session, P], T]

_TRIES = 8
_SUSPECT_SECONDS = 3
_LOCK_CODES = {1213, 1205, "40P01", "55P03"}  # A deadlock and a wait that timed out, in MySQL and in PostgreSQL.

logger = logging.getLogger("roundtable.db")


class Database:
    def __init__(self, settings: Settings) -> None:
        url = database_url(settings)
        self.address = url.set(query={}).render_as_string(hide_password=True)
        self.engine = open_engine(url)
        self._reading_engine = self.engine.execution_options(reads_only=True)
        self._threads = ThreadPoolExecutor(CONNECTIONS, "db")
        # SQLite has one writer at a time, and those who find it busy sleep. Waiting for one thread is quicker.
        has_one_writer = self.engine.name == "sqlite"
        self._writers = ThreadPoolExecutor(1, "db-writer") if has_one_writer else self._threads
        self._write_lock: AbstractContextManager[Any] = threading.Lock() if has_one_writer else nullcontext()
        self._prober = ThreadPoolExecutor(1, "db-prober")
        self._probe: Future[bool] | None = None

    async def read(self, work: Transaction[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._in_thread(self._threads, self.read_now, lambda session: work(session, *args, **kwargs))

    async def write(self, work: Transaction[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._in_thread(self._writers, self.write_now, lambda session: work(session, *args, **kwargs))

    def read_now(self, work: Transaction[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return self._transact(self._reading_engine, lambda session: work(session, *args, **kwargs))

    def write_now(self, work: Transaction[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        with self._write_lock:
            return self._transact(self.engine, lambda session: work(session, *args, **kwargs))

    async def empty_log(self) -> None:
        """For after a deletion. A database server keeps its logs as its operator has set it to."""
        if self.engine.name == "sqlite":
            await asyncio.get_running_loop().run_in_executor(self._threads, empty_sqlite_log, self.engine.url)

    def on_each_statement(self, listener: Callable[[], object]) -> None:
        event.listen(self.engine, "before_cursor_execute", lambda *_: listener())

    def close(self) -> None:
        is_frozen = self._probe is not None and not self._probe.result()  # Its threads would never end.
        for threads in (self._writers, self._threads, self._prober):
            threads.shutdown(wait=not is_frozen)
        self.engine.dispose()

    def require_a_greeting(self) -> None:
        if self.engine.name != "sqlite" and not greets(self.engine.url):
            raise self._frozen()

    async def _in_thread(
        self, threads: ThreadPoolExecutor, transact: Callable[..., T], work: Callable[[Session], T]
    ) -> T:
        """A slow transaction is waited for as long as the server answers others. One that is given up never commits."""
        loop = asyncio.get_running_loop()
        if self.engine.name == "sqlite":
            return await loop.run_in_executor(threads, transact, work)
        given_up = threading.Event()

        def unless_given_up(session: Session) -> T:
            result = work(session)
            session.flush()
            if given_up.is_set():
                raise self._frozen()
            return result

        outcome = loop.run_in_executor(threads, transact, unless_given_up)
        try:
            while not (await asyncio.wait([outcome], timeout=_SUSPECT_SECONDS))[0]:
                if self._probe is None or self._probe.done():
                    self._probe = self._prober.submit(greets, self.engine.url)
                if not await asyncio.shield(asyncio.wrap_future(self._probe)) and not outcome.done():
                    given_up.set()
                    raise self._frozen()
            return outcome.result()
        finally:
            outcome.cancel()

    def _frozen(self) -> Unavailable:
        return Unavailable(f"The database at {self.address} takes connections, and says nothing.", code="database_down")

    def _transact(self, engine: Engine, work: Callable[[Session], T], tries: int = _TRIES) -> T:
        """The loser of a race runs again, sees what the winner wrote, and answers accordingly."""
        try:
            with Session(engine, expire_on_commit=False) as session, session.begin():
                return work(session)
        except DBAPIError as error:
            if tries > 1 and _lost_a_race(error):
                return self._transact(engine, work, tries - 1)
            if isinstance(error, OperationalError | InterfaceError) or error.connection_invalidated:
                raise self.unavailable(error) from None
            raise

    def unavailable(self, error: DBAPIError) -> Unavailable:
        cause = str(error.orig).partition("\n")[0]
        return Unavailable(f"The database at {self.address} does not answer: {cause}", code="database_down")


def _lost_a_race(error: DBAPIError) -> bool:
    code = getattr(error.orig, "sqlstate", None) if error.orig else None
    codes = {code, *(error.orig.args[:1] if error.orig else ())}
    return isinstance(error, IntegrityError) or bool(codes & _LOCK_CODES)


async def patiently(attempt: Callable[[], Awaitable[T]]) -> T:
    """Waits out an outage, so that a reply that was paid for is not lost to it.

    A commit may have gone through though its answer was lost, so `attempt` must be safe to repeat.
    """
    warned = False
    while True:
        try:
            return await attempt()
        except Unavailable as error:
            if not warned:
                logger.warning("%s Waiting for it.", error)
            warned = True
            await asyncio.sleep(0.5)


@contextmanager
def existing_database(settings: Settings) -> Iterator[Database | None]:
    """None for a SQLite file that is not there yet."""
    url = database_url(settings)
    if (
        url.drivername == "sqlite"
        and url.database not in (None, "", ":memory:")
        and not Path(str(url.database)).exists()
    ):
        yield None
        return
    with closing(Database(settings)) as database:
        database.require_a_greeting()
        try:
            yield database
        except DBAPIError as error:
            raise database.unavailable(error) from None
