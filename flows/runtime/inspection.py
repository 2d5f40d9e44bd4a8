"""Looks at what a Prefect server holds for us, and changes nothing."""

from dataclasses import dataclass

from prefect.exceptions import ObjectNotFound

from flows.deployments import _definitions, flows_by_entrypoint
from flows.runtime.connection import connect
from flows.runtime.gateway import Gateway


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
