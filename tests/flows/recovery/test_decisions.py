"""The reconciler's choices, for each way in which our row and Prefect can stand."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest
from prefect.states import Cancelling, Completed, Crashed, Failed, Paused, Pending, Running, Scheduled, Suspended

from db.runs.recovery import Sighting
from flows.runtime.recovery.decisions import TAKEN_WARM, Action, decide

HELD = Sighting(
    id="run",
    kind="job",
    name="A job",
    status="running",
    error=None,
    wait_key=None,
    flow_run_id="flow-run",
    deployment_id="deployment",
    superseded_flow_run_id=None,
    fence=1,
    strikes=0,
    false_starts=None,
    created_at=datetime(2026, 1, 1, tzinfo=UTC),
    lease="held",
)
UNHELD, EXPIRED = replace(HELD, lease="none"), replace(HELD, lease="expired")
ASKING = {"status": "awaiting_input", "wait_key": "q1"}


@pytest.mark.parametrize(
    ("run", "state", "seconds", "action"),
    [
        (HELD, Running(), 1000, Action.NOTHING),
        (HELD, Crashed(), 1000, Action.NOTHING),
        (HELD, Cancelling(), 0, Action.CANCEL),
        (HELD, None, 0, Action.ASK_WHY_IT_VANISHED),
        (HELD, Paused(), 1, Action.NOTHING),
        (HELD, Paused(), 3, Action.RESUME),
        (replace(HELD, **ASKING), Paused(), 1000, Action.NOTHING),
        (replace(UNHELD, flow_run_id=None), None, 0, Action.LAUNCH),
        (UNHELD, Scheduled(), 1000, Action.NOTHING),
        (UNHELD, Pending(), 20, Action.NOTHING),
        (UNHELD, Pending(), 25, Action.TAKE_OVER),
        (replace(UNHELD, false_starts=2), Pending(), 90, Action.NOTHING),
        (replace(UNHELD, false_starts=30), Pending(), 301, Action.TAKE_OVER),
        (UNHELD, Pending(message=TAKEN_WARM), 9, Action.TAKE_OVER),
        (UNHELD, Running(), 1, Action.NOTHING),
        (UNHELD, Running(), 9, Action.TAKE_OVER),
        (UNHELD, Suspended(pause_key="q1-ab"), 0, Action.RESUME),
        (replace(UNHELD, **ASKING), Suspended(pause_key="q1-ab"), 10**7, Action.NOTHING),
        (replace(UNHELD, **ASKING), Suspended(pause_key="q10-ab"), 9, Action.TAKE_OVER),
        (replace(UNHELD, **ASKING), Scheduled(), 0, Action.COLLECT_ANSWER),
        (UNHELD, Failed(), 0, Action.TAKE_OVER_AND_BLAME),
        (replace(UNHELD, strikes=2), Failed(), 0, Action.GIVE_UP),
        (EXPIRED, Running(), 0, Action.TAKE_OVER_AND_BLAME),
        (EXPIRED, Cancelling(), 0, Action.CANCEL),
        (replace(EXPIRED, strikes=9, **ASKING), Paused(), 0, Action.TAKE_OVER),
        (replace(EXPIRED, strikes=2), Running(), 0, Action.TAKE_OVER_AND_BLAME),
        (replace(EXPIRED, strikes=2), Crashed(), 0, Action.GIVE_UP),
        (replace(EXPIRED, strikes=6), Running(), 0, Action.GIVE_UP),
        (replace(HELD, status="done"), Running(), 0, Action.NOTHING),
        (replace(EXPIRED, status="done"), Completed(), 0, Action.SETTLE),
        (replace(UNHELD, status="cancelled", flow_run_id=None), None, 0, Action.SETTLE),
    ],
)
def test_the_reconciler_decides(run, state, seconds, action):
    assert decide(run, state, seconds) is action
