"""Drafts, chains, and jobs with their runs, turns, inbox, events and cached results."""

import sqlalchemy as sa

from db.migrations.parts import (
    ID,
    LONG_TEXT,
    TIME,
    WORD,
    create_index,
    create_table,
    key,
    optional,
    required,
    run_key,
)

revision = "0001"
down_revision = None


def upgrade() -> None:
    _runs()
    _jobs()
    _records_of_runs()
    _drafts_and_chains()


def _runs() -> None:
    create_table(
        "roundtable_runs",
        key("id"),
        required("kind", WORD),
        required("user_id", ID),
        required("name", sa.String(200)),
        optional("request_key", ID),
        required("status", WORD),
        optional("error", LONG_TEXT),
        optional("wait_key", ID),
        required("usage", LONG_TEXT),
        optional("flow_run_id", ID),
        optional("deployment_id", ID),
        optional("superseded_flow_run_id", ID),
        required("settled", sa.Boolean),
        required("fence", sa.Integer),
        optional("lease_owner", ID),
        optional("lease_expires", sa.Double),
        required("strikes", sa.Integer),
        required("last_event_id", sa.Integer),
        required("attempt", sa.Integer),
        required("created_at", TIME),
        optional("finished_at", TIME),
        sa.UniqueConstraint("user_id", "request_key"),
    )
    create_index("roundtable_runs", "user_id", "created_at")
    create_index("roundtable_runs", "settled", "user_id")
    create_index("roundtable_runs", "flow_run_id")
    create_index("roundtable_runs", "lease_owner")
    create_index("roundtable_runs", "finished_at")


def _jobs() -> None:
    create_table(
        "roundtable_jobs",
        run_key("id"),
        required("draft_id", ID),
        optional("live_draft_id", ID),
        required("orchestration_mode", WORD),
        required("coordinator_name", ID),
        required("max_cycles", sa.Integer),
        required("attended", sa.Boolean),
        required("status", WORD),
        required("phase", WORD),
        required("cycle", sa.Integer),
        optional("active_agent_id", ID),
        required("consensus_percentage", sa.Integer),
        optional("stop_reason", WORD),
        required("updated_at", TIME),
        required("dispatch_chain", LONG_TEXT),
        optional("pending_clarification", LONG_TEXT),
        required("clarification_options", LONG_TEXT),
        optional("chain_label", LONG_TEXT),
        optional("model", LONG_TEXT),
        optional("step3", LONG_TEXT),
        required("intent", LONG_TEXT),
        required("snapshot", LONG_TEXT),
        optional("report", LONG_TEXT),
        sa.UniqueConstraint("live_draft_id"),
    )
    create_index("roundtable_jobs", "draft_id")
    create_table("roundtable_job_threads", run_key(), key("agent_id"), required("thread_id", sa.String(128)))
    create_index("roundtable_job_threads", "thread_id")


def _records_of_runs() -> None:
    create_table(
        "roundtable_turns",
        run_key(),
        key("number", sa.Integer),
        required("created_at", TIME),
        required("body", LONG_TEXT),
    )
    create_table(
        "roundtable_inbox",
        run_key(),
        key("number", sa.Integer),
        optional("question_id", ID),
        required("taken", sa.Boolean),
        required("content", LONG_TEXT),
        sa.UniqueConstraint("run_id", "question_id"),
    )
    create_table(
        "roundtable_events",
        run_key(),
        key("id", sa.Integer),
        required("type", WORD),
        required("body", LONG_TEXT),
    )
    create_table("roundtable_results", run_key(), key("name"), required("body", LONG_TEXT))


def _drafts_and_chains() -> None:
    create_table(
        "roundtable_drafts",
        key("id"),
        required("user_id", ID),
        required("title", sa.String(200)),
        required("searched", sa.String(500)),
        required("furthest_step", sa.Integer),
        optional("job_id", ID),
        required("created_at", TIME),
        required("updated_at", TIME),
        optional("step1", LONG_TEXT),
        optional("step2", LONG_TEXT),
        optional("step3", LONG_TEXT),
        optional("report", LONG_TEXT),
    )
    create_index("roundtable_drafts", "user_id", "created_at")
    create_table(
        "roundtable_chains",
        key("id"),
        required("user_id", ID),
        required("title", sa.String(200)),
        required("description", LONG_TEXT),
        required("seats", LONG_TEXT),
        required("created_at", TIME),
    )
    create_index("roundtable_chains", "user_id")
