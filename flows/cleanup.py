"""The cleanup flow."""

from typing import Annotated

from prefect import flow
from prefect.logging import get_run_logger
from pydantic import Field

from flows.runtime.erasure import clean_up
from flows.runtime.host import this_host


@flow(name="cleanup", persist_result=False, retries=2, retry_delay_seconds=60)
async def daily(dry_run: bool = False, older_than_days: Annotated[float, Field(ge=0)] | None = None) -> list[str]:
    """Removes the flow runs of finished jobs, and all else that only running needed.

    Args:
        dry_run: Only log what would be removed.
        older_than_days: In place of ROUNDTABLE_RETENTION_DAYS. Here 0 takes every finished job.
    """
    async with this_host() as host:
        job_ids = await clean_up(
            host.settings, host.database, host.prefect, older_than_days=older_than_days, dry_run=dry_run
        )
    verb = "Would clean up" if dry_run else "Cleaned up"
    get_run_logger().info("%s %d jobs. %s", verb, len(job_ids), " ".join(job_ids[:100]))
    return job_ids
