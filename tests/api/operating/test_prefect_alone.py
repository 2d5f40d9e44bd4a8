"""`roundtable prefect`, on PostgreSQL as `compose.yaml` has it."""

from contextlib import suppress

import httpx
import pytest

from tests.support.clients import Prefect
from tests.support.processes import Process, environment_for, free_port, run
from tests.support.traces import tables_holding
from tests.support.waiting import until

pytestmark = pytest.mark.process


def answers(prefect):
    with suppress(httpx.HTTPError):
        return prefect.get("/health").is_success


def test_it_does_not_start_with_no_password(tmp_path):
    finished = run(environment_for(tmp_path, None), "roundtable", "prefect", "--port", "0")
    assert (finished.returncode, "Set PREFECT_SERVER_API_AUTH_STRING" in finished.stderr) == (1, True)


@pytest.mark.engines("postgresql")
def test_it_wants_its_password_and_keeps_no_event_of_a_deleted_flow_run(database_server, tmp_path):
    url, port = database_server.new_database(), free_port()
    settings = {
        "PREFECT_SERVER_DATABASE_CONNECTION_URL": f"postgresql+asyncpg://{url.partition('://')[2]}",
        "PREFECT_SERVER_API_AUTH_STRING": "admin:secret",
        "PREFECT_SERVER_UI_ENABLED": "false",
    }
    environment, command = environment_for(tmp_path, None, **settings), ["roundtable", "prefect", "--port", str(port)]
    with (
        Process(environment, command, tmp_path / "prefect.log") as server,
        Prefect(f"http://127.0.0.1:{port}/api", auth=("admin", "secret")) as prefect,
    ):
        until(lambda: server.is_running() and answers(prefect), "Prefect to start")
        assert prefect.post("/flow_runs/filter", auth=None).status_code == 401
        flow = {"flow_id": prefect.ok("POST", "/flows/", json={"name": "talk"})["id"], "state": {"type": "COMPLETED"}}
        gone, _ = (prefect.ok("POST", "/flow_runs/", json=flow | {"name": name}) for name in ("nightjar", "kestrel"))
        prefect.ok("POST", "/artifacts/", json={"flow_run_id": gone["id"], "key": "report", "data": "nightjar"})
        until(lambda: all("events" in tables_holding(url, name) for name in ("nightjar", "kestrel")), "their events")

        prefect.ok("DELETE", f"/flow_runs/{gone['id']}")

        until(lambda: not tables_holding(url, "nightjar"), "all of it to go", 60)
        assert tables_holding(url, "kestrel") >= {"flow_run", "events", "event_resources"}
