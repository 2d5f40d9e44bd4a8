"""Honours Retry-After, for every call that this process makes to the model that sent it."""

import asyncio
import time
from email.utils import mktime_tz, parsedate_tz

from roundtable.models.catalog import ModelSpec

MAX_WAIT_SECONDS = 120.0

# Process-wide on purpose: a limit that one job has hit holds for the others too.
_not_before: dict[tuple[str, str | None], float] = {}


def hold_back(spec: ModelSpec, retry_after: str) -> None:
    key = (spec.name, spec.api_base)
    _not_before[key] = max(_not_before.get(key, 0), time.monotonic() + seconds_to_wait(retry_after))


async def wait_until_allowed(spec: ModelSpec) -> None:
    # A loop, since a call that was already in flight may push the time back.
    while (left := _not_before.get((spec.name, spec.api_base), 0) - time.monotonic()) > 0:  # noqa: ASYNC110
        await asyncio.sleep(left)


def seconds_to_wait(retry_after: str) -> float:
    """The header is a number of seconds or a date. Anything else counts as none."""
    try:
        seconds = float(retry_after)
    except ValueError:
        date = parsedate_tz(retry_after)
        seconds = mktime_tz(date) - time.time() if date else 0
    return min(seconds, MAX_WAIT_SECONDS) if seconds > 0 else 0
