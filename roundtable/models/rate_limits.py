"""Spaces this process's calls to a model that has been busy or away, so that it is not stormed when it returns."""

import asyncio
import time
from collections import defaultdict
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz

from roundtable.models.catalog import ModelSpec

MAX_WAIT_SECONDS = 120.0
_USUAL_PAUSE_SECONDS = 1.0
_SHORTEST_GAP, _LONGEST_GAP = 0.05, 2.0
_LONGEST_GAP_AFTER_A_FAILURE = 0.25
_EASING = 0.95


@dataclass
class _Pace:
    paused_until: float = 0.0
    gap: float = 0.0  # Between the starts of calls. Without one, all who sat out a pause would meet the next 429.
    last_start: float = 0.0


# Process-wide on purpose: a limit that one job has hit holds for the others too.
_paces: defaultdict[tuple[str, str | None], _Pace] = defaultdict(_Pace)


def hold_back(spec: ModelSpec, retry_after: str, *, is_rate_limit: bool) -> None:
    pace = _pace_of(spec)
    if is_rate_limit and not pause_left(spec):  # Calls that were in flight together count as one.
        pace.gap = min(max(2 * pace.gap, _SHORTEST_GAP), _LONGEST_GAP)
    elif not is_rate_limit:
        pace.gap = max(pace.gap, min(pace.gap + _SHORTEST_GAP, _LONGEST_GAP_AFTER_A_FAILURE))
    seconds = seconds_to_wait(retry_after) if retry_after else _USUAL_PAUSE_SECONDS * is_rate_limit
    pause_until(spec, time.monotonic() + seconds)


def ease(spec: ModelSpec) -> None:
    pace = _pace_of(spec)
    pace.gap = pace.gap * _EASING if pace.gap > _SHORTEST_GAP / 2 else 0


def pause_until(spec: ModelSpec, moment: float) -> None:
    _pace_of(spec).paused_until = max(_pace_of(spec).paused_until, moment)


def pause_left(spec: ModelSpec) -> float:
    return max(0, _pace_of(spec).paused_until - time.monotonic())


async def wait_until_allowed(spec: ModelSpec) -> None:
    pace = _pace_of(spec)
    # A loop, since another call may start first, or push the time back.
    while (left := max(pace.paused_until, pace.last_start + pace.gap) - time.monotonic()) > 0:  # noqa: ASYNC110
        await asyncio.sleep(left)
    pace.last_start = time.monotonic()


def _pace_of(spec: ModelSpec) -> _Pace:
    return _paces[spec.name, spec.api_base]


def seconds_to_wait(retry_after: str) -> float:
    """The header is a number of seconds or a date. Anything else counts as none."""
    try:
        seconds = float(retry_after)
    except ValueError:
        date = parsedate_tz(retry_after)
        seconds = mktime_tz(date) - time.time() if date else 0
    return min(seconds, MAX_WAIT_SECONDS) if seconds > 0 else 0
