"""`/metrics`, for Prometheus. The gauges are read from the shared database, so every API process gives the same."""

import asyncio
import time
from contextlib import suppress
from datetime import UTC, datetime

from fastapi import APIRouter, Request, Response
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.guards.sign_in import ADMINS_ONLY
from api.service import Service, TheService
from db.jobs import jobs
from db.upkeep import metrics
from roundtable.errors import Unavailable
from roundtable.views import FINAL_STATUSES, LIVE_STATUSES

router = APIRouter(include_in_schema=False, dependencies=[ADMINS_ONLY])

_PREFECT_SECONDS = 2


class RequestTimer:
    """To the start of the response, since a stream lasts as long as its job."""

    def __init__(self, app: ASGIApp, registry: CollectorRegistry) -> None:
        self._app = app
        ProcessCollector(registry=registry)
        labels = ["operation", "status"]
        self._seconds = Histogram("roundtable_request_seconds", "Time to answer a request.", labels, registry=registry)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()
        is_unanswered = scope["type"] == "http"

        def observe(status: int) -> None:
            nonlocal is_unanswered
            is_unanswered = False
            operation = getattr(scope.get("route"), "name", "none")
            self._seconds.labels(operation, status).observe(time.perf_counter() - started)

        async def timed_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                observe(message["status"])
            await send(message)

        try:
            await self._app(scope, receive, timed_send)
        except Exception:
            if is_unanswered:  # The 500 is sent from outside every middleware.
                observe(500)
            raise


@router.get("/metrics")
async def get_metrics(service: TheService, request: Request) -> Response:
    shared = CollectorRegistry()
    _add_counts(shared, await service.database.read(metrics.take))
    workers = await _workers(service)
    Gauge("roundtable_prefect_up", "Whether Prefect answers.", registry=shared).set(workers is not None)
    Gauge("roundtable_workers", "Workers alive.", registry=shared).set(workers or 0)
    Gauge("roundtable_watchers", "Streams open on this process.", registry=shared).set(service.tailer.watchers)
    return Response(
        generate_latest(shared) + generate_latest(request.app.state.metrics), media_type=CONTENT_TYPE_LATEST
    )


def count_statements(service: Service, registry: CollectorRegistry) -> None:
    statements = Counter("roundtable_database_statements", "SQL statements of this process.", registry=registry)
    service.database.on_each_statement(statements.inc)


def _add_counts(registry: CollectorRegistry, counted: metrics.RunCounts) -> None:
    runs = Gauge("roundtable_runs", "Runs that are not yet cleaned up.", ["kind", "status"], registry=registry)
    none_yet = {(jobs.KIND, status): 0 for status in (*LIVE_STATUSES, *FINAL_STATUSES)}
    for labels, count in (none_yet | counted.runs).items():
        runs.labels(*labels).set(count)
    waited = (datetime.now(UTC) - counted.oldest_queued).total_seconds() if counted.oldest_queued else 0
    Gauge("roundtable_oldest_queued_seconds", "The longest wait for a worker.", registry=registry).set(waited)
    Gauge("roundtable_expired_leases", "Runs awaiting a takeover.", registry=registry).set(counted.expired_leases)


async def _workers(service: Service) -> int | None:
    with suppress(Unavailable, TimeoutError):
        async with asyncio.timeout(_PREFECT_SECONDS):
            return await service.prefect.workers_alive(service.settings.work_pool)
    return None
