"""Follows runs' events for all of a process's watchers, so that queries grow with runs and not with watchers."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Mapping
from contextlib import aclosing, contextmanager
from dataclasses import dataclass, field

from sse_starlette import EventSourceResponse, ServerSentEvent

from db.core.database import Database, Session, patiently
from db.runs import events
from db.runs.events import Head, StoredEvent
from flows.runtime.background import repeat
from roundtable.events import StatusEvent

_POLL_SECONDS = 0.05
_REST_FOR_EACH_RUN_SECONDS = 0.001  # A poll costs more with each run, and takes its CPU from the worker.
_LONGEST_REST_SECONDS = 0.1
_RECENT_EVENTS = 64

_STALLED_CLIENT_SECONDS = 60


@dataclass
class _Feed:
    """A watcher holds only its place. One that falls behind `recent` reads from the database at its own pace."""

    head: Head
    recent_after: int  # `recent` holds every event after this id.
    recent: deque[StoredEvent] = field(default_factory=deque)
    moved: asyncio.Event = field(default_factory=asyncio.Event)
    watchers: int = 0

    def extend(self, head: Head, new: list[StoredEvent]) -> None:
        self.recent.extend(new)
        while len(self.recent) > _RECENT_EVENTS:
            self.recent_after = self.recent.popleft().id
        self.head = head
        self.moved.set()
        self.moved = asyncio.Event()


class Tailer:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._feeds: dict[str, _Feed] = {}
        self._is_watched = asyncio.Event()

    @property
    def watchers(self) -> int:
        return sum(feed.watchers for feed in self._feeds.values())

    async def keep_tailing(self) -> None:
        await repeat(self._poll, _POLL_SECONDS)

    async def follow(self, run_id: str, head: Head, after: int) -> AsyncGenerator[list[StoredEvent]]:
        """Every event after `after`, once each and in order, to the run's last. Those at hand come together."""
        with self._watching(run_id, head) as feed:
            while after < feed.head.last_event_id or not feed.head.ended:
                if after >= feed.head.last_event_id:
                    await feed.moved.wait()
                    continue
                batch, after = await self._next_batch(run_id, feed, after)
                yield batch

    async def until_it_ends(self, run_id: str, head: Head) -> None:
        async with aclosing(self.follow(run_id, head, head.last_event_id)) as following:
            async for _ in following:
                pass

    async def catch_up(self, run_id: str, head: Head, after: int) -> AsyncGenerator[list[StoredEvent]]:
        """As `follow`, but only as far as `head`."""
        while after < head.last_event_id:
            batch, after = await self._stored(run_id, after, head.last_event_id)
            yield batch

    async def _next_batch(self, run_id: str, feed: _Feed, after: int) -> tuple[list[StoredEvent], int]:
        through = feed.head.last_event_id
        if after >= feed.recent_after:
            return [event for event in feed.recent if event.id > after], through
        return await self._stored(run_id, after, through)

    async def _stored(self, run_id: str, after: int, through: int) -> tuple[list[StoredEvent], int]:
        batch = await patiently(lambda: self._database.read(events.page, run_id, after, through))
        return batch, batch[-1].id if batch else through

    @contextmanager
    def _watching(self, run_id: str, head: Head) -> Iterator[_Feed]:
        feed = self._feeds.setdefault(run_id, _Feed(head, recent_after=head.last_event_id))
        feed.watchers += 1
        self._is_watched.set()
        try:
            yield feed
        finally:
            feed.watchers -= 1
            if not feed.watchers:
                del self._feeds[run_id]
            if not self._feeds:
                self._is_watched.clear()

    async def _poll(self) -> None:
        await self._is_watched.wait()
        feeds = {run_id: feed for run_id, feed in self._feeds.items() if not feed.head.ended}
        if feeds:
            news = await self._database.read(_news, {run_id: feed.head for run_id, feed in feeds.items()})
            for run_id, (head, new) in news.items():
                feeds[run_id].extend(head, new)
            await asyncio.sleep(min(len(feeds) * _REST_FOR_EACH_RUN_SECONDS, _LONGEST_REST_SECONDS))


def _news(session: Session, known: Mapping[str, Head]) -> dict[str, tuple[Head, list[StoredEvent]]]:
    found = events.heads(session, list(known))
    moved = {run_id: _within_a_batch(known[run_id], head) for run_id, head in found.items() if head != known[run_id]}
    new = events.between(
        session, {run_id: (known[run_id].last_event_id, head.last_event_id) for run_id, head in moved.items()}
    )
    deleted = {run_id: _last_word(old) for run_id, old in known.items() if run_id not in found}
    return {run_id: (head, new[run_id]) for run_id, head in moved.items()} | deleted


def _last_word(old: Head) -> tuple[Head, list[StoredEvent]]:
    """A run that was deleted has no row to say so, and its watchers would take a bare end for a broken connection."""
    event = StoredEvent(old.last_event_id + 1, StatusEvent(status="cancelled").model_dump_json())
    return Head(event.id, ended=True), [event]


def _within_a_batch(old: Head, head: Head) -> Head:
    furthest = old.last_event_id + _RECENT_EVENTS
    return head if head.last_event_id <= furthest else Head(furthest, ended=False)


class EventStream(EventSourceResponse):
    media_type = "text/event-stream"


def event_stream(
    events: AsyncIterator[ServerSentEvent | bytes], headers: Mapping[str, str] | None = None
) -> EventStream:
    return EventStream(events, headers=headers, ping=15, sep="\n", send_timeout=_STALLED_CLIENT_SECONDS)
