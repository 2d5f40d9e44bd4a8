"""Registers what `prefect.yaml` defines, and looks at what a server has of it."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from prefect import Flow
from prefect.client.schemas.actions import DeploymentScheduleCreate, DeploymentUpdate
from prefect.client.schemas.schedules import CronSchedule
from prefect.exceptions import ObjectNotFound
from prefect.utilities.callables import parameter_schema

from flows.runtime.prefect_api.connection import connect
from flows.runtime.prefect_api.gateway import Gateway
from flows.runtime.worker.pool import Pool
from roundtable.errors import Unavailable
from roundtable.files import read_yaml

_SERVER_START_SECONDS = 90


def flows_by_entrypoint() -> dict[str, Flow[..., Any]]:
    entrypoints = (definition["entrypoint"].rpartition(".") for definition in _definitions())
    return {f"{module}.{name}": getattr(import_module(module), name) for module, _, name in entrypoints}


async def register(work_pool: str) -> None:
    flows = flows_by_entrypoint()
    async with connect() as prefect:
        await _until_it_answers(Pool(prefect, work_pool).create_if_missing)
        for definition in _definitions():
            await _until_it_answers(partial(_register, prefect, definition, flows[definition["entrypoint"]], work_pool))


async def _until_it_answers(request: Callable[[], Awaitable[None]]) -> None:
    """The server may be starting at the same time as we are, and is slow for a while after."""
    deadline = time.monotonic() + _SERVER_START_SECONDS
    while True:
        try:
            return await request()
        except Unavailable as error:
            if error.code != "prefect_down" or time.monotonic() > deadline:
                raise
            await asyncio.sleep(0.2)


async def _register(prefect: Gateway, definition: dict[str, Any], flow: Flow[..., Any], work_pool: str) -> None:
    """One that exists keeps the schedules, parameters and variables that its operator has given it."""
    ours: dict[str, Any] = {
        "description": definition["description"],
        "entrypoint": definition["entrypoint"],
        "pull_steps": [],
        "parameter_openapi_schema": parameter_schema(flow.fn).model_dump_for_openapi(),
        "enforce_parameter_schema": True,
    }
    async with prefect.reaching():
        try:
            existing = await prefect.client.read_deployment_by_name(f"{flow.name}/{definition['name']}")
        except ObjectNotFound:
            schedules = [
                DeploymentScheduleCreate(schedule=CronSchedule(**each)) for each in definition.get("schedules", ())
            ]
            flow_id = await prefect.client.create_flow_from_name(flow.name)
            await prefect.client.create_deployment(
                flow_id, definition["name"], schedules=schedules, work_pool_name=work_pool, **ours
            )
        else:
            moved = {} if existing.work_pool_name == work_pool else {"work_pool_name": work_pool}
            await prefect.client.update_deployment(existing.id, DeploymentUpdate.model_validate(ours | moved))


def _definitions() -> list[dict[str, Any]]:
    """A wheel carries the file inside this package; a checkout has it at the top, where Prefect's CLI looks."""
    packaged = Path(__file__).with_name("prefect.yaml")
    path = packaged if packaged.exists() else Path(__file__).parents[1] / "prefect.yaml"
    return list(read_yaml(path)["deployments"])


@dataclass(frozen=True)
class Inspection:
    pools: dict[str, str | None]  # Each deployment's work pool; None where it is not registered.
    workers: int


async def inspect_prefect(work_pool: str) -> Inspection:
    flows = flows_by_entrypoint()
    names = [f"{flows[definition['entrypoint']].name}/{definition['name']}" for definition in _definitions()]
    async with connect() as prefect:
        workers = await prefect.workers_alive(work_pool)
        return Inspection({name: await _pool_of(prefect, name) for name in names}, workers)


async def _pool_of(prefect: Gateway, deployment: str) -> str | None:
    async with prefect.reaching():
        try:
            return (await prefect.client.read_deployment_by_name(deployment)).work_pool_name
        except ObjectNotFound:
            return None
