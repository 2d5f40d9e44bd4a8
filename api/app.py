"""Puts the routes together, and serves them."""

import gc
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing

import uvicorn
from fastapi import FastAPI
from prometheus_client import CollectorRegistry

from api import errors, metrics, web
from api.guards.body import BodyGuard
from api.guards.host import HostGuard
from api.guards.sign_in import SIGNED_IN, WhileSignedIn
from api.routes import (
    agents,
    assistants,
    chains,
    cleanup,
    decisions,
    drafts,
    files,
    forks,
    health,
    intake,
    jobs,
    knowledge,
    models,
    modes,
    notices,
    people,
    reports,
    runs,
    session,
    shared,
    shares,
    steering,
    stream,
    threads,
    worksheets,
)
from api.service import Service, open_service
from db.core import schema
from db.core.database import Database
from flows.runtime.prefect_api.connection import require_api_url
from roundtable.loopback import local_url
from roundtable.process.logs import keep_logs_small
from roundtable.settings import Settings


def create_app(settings: Settings, own_url: str = "") -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[dict[str, Service]]:
        async with open_service(settings, own_url) as service:
            metrics.count_statements(service, app.state.metrics)
            yield {"service": service}

    app = FastAPI(
        title="Roundtable",
        version=health.VERSION,
        lifespan=lifespan,
        docs_url=None,  # These pages load their scripts from another host.
        redoc_url=None,
        responses=errors.may_answer(401, 403, 413, 422, 503),
        generate_unique_id_function=lambda route: route.name,
    )
    errors.install(app)
    app.add_middleware(WhileSignedIn)
    app.add_middleware(BodyGuard)
    app.add_middleware(HostGuard)
    app.state.metrics = CollectorRegistry()
    app.add_middleware(metrics.RequestTimer, registry=app.state.metrics)
    for module in (jobs, forks, steering, stream, cleanup, drafts, intake, agents, chains, worksheets):
        app.include_router(module.router, dependencies=[SIGNED_IN])
    for module in (knowledge, files, modes, models, metrics, reports, shares, decisions, people, notices):
        app.include_router(module.router, dependencies=[SIGNED_IN])
    for module in (threads, runs, assistants):
        app.include_router(module.router, prefix="/api", dependencies=[SIGNED_IN])
        # Where DeerFlow's clients look for them.
        app.include_router(module.router, prefix="/api/langgraph", dependencies=[SIGNED_IN], include_in_schema=False)
    app.include_router(session.router)
    app.include_router(shared.router)
    app.include_router(health.router)
    web.install(app)
    return app


def serve(settings: Settings, listener: socket.socket) -> None:
    require_api_url()
    with closing(Database(settings)) as database:
        database.read_now(schema.require_current)
    app = create_app(settings, local_url(*listener.getsockname()[:2]))
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)
    keep_logs_small(settings)
    gc.freeze()
    uvicorn.Server(config).run(sockets=[listener])
