"""Every version of a draft's report, in a table of their own. A job now outlives its cleanup."""

import json

import sqlalchemy as sa
from alembic import op

from db.migrations.parts import (
    ID,
    LONG_TEXT,
    TIME,
    add_column,
    create_index,
    create_table,
    draft_key,
    drop_column,
    has_column,
    has_table,
    key,
    optional,
    required,
)

revision = "0015"
down_revision = "0014"

_DRAFTS = sa.table("roundtable_drafts", *map(sa.column, ("id", "report", "updated_at")))
_JOBS = sa.table("roundtable_jobs", *map(sa.column, ("id", "draft_id", "report")))
_RUNS = sa.table("roundtable_runs", sa.column("id"), sa.column("finished_at"))
_REPORTS = sa.table(
    "roundtable_reports", *map(sa.column, ("draft_id", "revision", "job_id", "title", "created_at", "body"))
)


def upgrade() -> None:
    add_column("roundtable_runs", optional("cleaned_up", sa.Boolean))
    create_table(
        "roundtable_reports",
        draft_key(primary=True),
        key("revision", sa.Integer),
        optional("job_id", ID),
        required("title", sa.String(200)),
        optional("message", LONG_TEXT),
        required("created_at", TIME),
        required("body", LONG_TEXT),
    )
    create_index("roundtable_reports", "job_id")
    if has_column("roundtable_jobs", "report"):
        _move_reports()
    drop_column("roundtable_jobs", "report")
    drop_column("roundtable_drafts", "report")
    if has_table("roundtable_kept_files"):
        op.drop_table("roundtable_kept_files")


def _move_reports() -> None:
    connection = op.get_bind()
    connection.execute(_REPORTS.delete())  # What a migration that was cut off has left.
    of_jobs = sa.select(_JOBS.c.id, _RUNS.c.finished_at, _JOBS.c.report).where(_JOBS.c.report.is_not(None))
    of_jobs = of_jobs.join_from(_JOBS, _RUNS, _RUNS.c.id == _JOBS.c.id)
    of_drafts = sa.select(sa.null(), _DRAFTS.c.updated_at, _DRAFTS.c.report)
    for draft_id in connection.scalars(sa.select(_DRAFTS.c.id).where(_DRAFTS.c.report.is_not(None))).all():
        versions = sorted(connection.execute(of_jobs.where(_JOBS.c.draft_id == draft_id)), key=lambda row: row[1])
        newest = connection.execute(of_drafts.where(_DRAFTS.c.id == draft_id)).one()
        if not (versions and json.loads(versions[-1].report) == json.loads(newest.report)):
            versions.append(newest)  # Its job was cleaned up.
        for number, (job_id, drawn_at, body) in enumerate(versions, start=1):
            title = json.loads(body)["title"][:200].replace("\x00", "\ufffd")
            row = {"draft_id": draft_id, "revision": number, "job_id": job_id, "title": title}
            connection.execute(_REPORTS.insert().values(**row, created_at=drawn_at, body=body))
