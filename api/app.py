"""Puts the routes together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI

from api import errors
from api.body_guard import BodyGuard
from api.routes import agents, chains, drafts, health, jobs, models, stream
from api.service import Service, open_service
from roundtable.settings import Settings


def create_app(settings: Settings) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[dict[str, Service]]:
        async with open_service(settings) as service:
            yield {"service": service}

    app = FastAPI(
        title="Roundtable",
        version=health.VERSION,
        lifespan=lifespan,
        docs_url=None,  # These pages load their scripts from another host.
        redoc_url=None,
        responses=errors.may_answer(413, 422, 503),
        generate_unique_id_function=lambda route: route.name,
    )
    errors.install(app)
    app.add_middleware(BodyGuard)
    for module in (jobs, stream, drafts, agents, chains, models, health):
        app.include_router(module.router)
    return app
