"""A response of server-sent events."""

from collections.abc import AsyncIterator, Mapping

from sse_starlette import EventSourceResponse, ServerSentEvent

_STALLED_CLIENT_SECONDS = 60


class EventStream(EventSourceResponse):
    media_type = "text/event-stream"


def event_stream(
    events: AsyncIterator[ServerSentEvent | bytes], headers: Mapping[str, str] | None = None
) -> EventStream:
    return EventStream(events, headers=headers, ping=15, sep="\n", send_timeout=_STALLED_CLIENT_SECONDS)
