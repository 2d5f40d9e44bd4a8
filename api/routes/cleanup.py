"""Cleanup on demand."""

from fastapi import APIRouter
from pydantic import Field

from api.guards.sign_in import ADMINS_ONLY
from api.service import TheService
from flows.runtime.erasure import MOST_DAYS, clean_up
from roundtable.record import Record

router = APIRouter(prefix="/api/roundtable-jobs/admin", tags=["jobs"], dependencies=[ADMINS_ONLY])


class CleanupRequest(Record, extra="forbid"):  # A misspelt `dryRun` must not delete anything.
    dry_run: bool = False
    older_than_days: float | None = Field(default=None, ge=0, le=MOST_DAYS)


class CleanupResult(Record):
    job_ids: list[str]


@router.post("/cleanup")
async def clean_up_jobs(service: TheService, asked: CleanupRequest | None = None) -> CleanupResult:
    """Takes what only running needed from finished jobs: those past ROUNDTABLE_RETENTION_DAYS, or with 0, all."""
    asked = asked or CleanupRequest()
    job_ids = await clean_up(
        service.settings,
        service.database,
        service.prefect,
        older_than_days=asked.older_than_days,
        dry_run=asked.dry_run,
    )
    return CleanupResult(job_ids=job_ids)
