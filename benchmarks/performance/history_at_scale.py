"""Many drafts."""

import statistics
from datetime import timedelta

import aiohttp
from sqlalchemy import func, insert, select

from benchmarks.performance.stage import Stage, seconds_of
from db.core.columns import now
from db.core.database import Session
from db.tables import DraftRow, new_id
from tests.support.clients import DRAFTS

_QUERIES = {"list": "", "search": "shop 77", "search with no match": "nowhere"}
_TRIALS = 21
_STEP = {"dialogues": [{"agentId": "finance", "content": "The second shop pays back in three years. " * 50}]}


async def drafts(stage: Stage, count: int) -> str:
    user_id = stage.side.service.api.job({"id": (await stage.hold_one_quickly())})["userId"]
    while stage.database.write_now(_add_some, user_id, count):
        pass
    async with stage.client() as http:
        timings = {name: await _milliseconds(http, stage.side.service.url + DRAFTS, q) for name, q in _QUERIES.items()}
    return "; ".join(f"{name} {median:.0f} ms" for name, median in timings.items())


def _add_some(session: Session, user_id: str, count: int) -> bool:
    present = session.scalars(select(func.count()).where(DraftRow.user_id == user_id)).one()
    rows = [_draft(user_id, number) for number in range(present, min(count, present + 2000))]
    if rows:
        session.execute(insert(DraftRow), rows)
    return bool(rows)


def _draft(user_id: str, number: int) -> dict[str, object]:
    title = f"Should we open shop {number} in the spring?"
    searched = f"{title}\n{title} We have twelve months of cash, and the lease runs for five years.".casefold()
    made = now() - timedelta(minutes=number)
    return {
        "id": new_id(),
        "user_id": user_id,
        "title": title,
        "searched": searched,
        "created_at": made,
        "step2": _STEP,
    }


async def _milliseconds(http: aiohttp.ClientSession, url: str, query: str) -> float:
    async def fetch() -> None:
        async with http.get(url, params={"q": query, "limit": 30}) as response:
            await response.read()

    return 1000 * statistics.median([await seconds_of(fetch()) for _ in range(_TRIALS)])
