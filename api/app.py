"""Puts the routes together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from prometheus_client import CollectorRegistry

from api import errors, metrics, web
from api.body_guard import BodyGuard
from api.host_guard import HostGuard
from api.routes import (
    agents,
    chains,
    cleanup,
    drafts,
    files,
    forks,
    health,
    intake,
    jobs,
    knowledge,
    models,
    modes,
    runs,
    session,
    steering,
    stream,
    threads,
)
from api.service import Service, open_service
from api.sign_in import SIGNED_IN, WhileSignedIn
from roundtable.settings import Settings


def create_app(settings: Settings) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[dict[str, Service]]:
        async with open_service(settings) as service:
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
    for module in (jobs, forks, steering, stream, cleanup, drafts, intake, agents, chains):
        app.include_router(module.router, dependencies=[SIGNED_IN])
    for module in (knowledge, files, modes, models, metrics):
        app.include_router(module.router, dependencies=[SIGNED_IN])
    for module in (threads, runs):
        app.include_router(module.router, prefix="/api", dependencies=[SIGNED_IN])
        # Where DeerFlow's clients look for them.
        app.include_router(module.router, prefix="/api/langgraph", dependencies=[SIGNED_IN], include_in_schema=False)
    app.include_router(session.router)
    app.include_router(health.router)
    web.install(app)
    return app
