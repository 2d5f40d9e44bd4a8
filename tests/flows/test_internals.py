"""Each use of Prefect's internals. After an upgrade, these say which one has moved."""

import asyncio
import inspect
import sqlite3
import ssl
from contextlib import closing
from types import SimpleNamespace

import pytest
from prefect import flow, flow_engine
from prefect.flow_engine import AsyncFlowRunEngine
from prefect.results import ResultStore
from prefect.server.database.configurations import AioSqliteConfiguration
from prefect.server.database.dependencies import aprovide_database_interface, temporary_database_config
from prefect.settings import PREFECT_API_URL, temporary_settings
from prefect.states import Crashed, Running
from sqlalchemy import text

from flows.runtime.prefect_api.connection import connect
from flows.runtime.prefect_server.sqlite import OneWriterAtATime
from flows.runtime.worker.engine import _WarmEngine
from tasks.shared.cache import result_storage


@flow
async def nothing():
    pass


def parameters_of(function):
    return list(inspect.signature(function).parameters)


@pytest.mark.parametrize("method", ["setup_flow_run_suspension_request", "set_state"])
def test_the_engine_still_has_and_calls_what_we_override(method):
    assert parameters_of(getattr(_WarmEngine, method)) == parameters_of(getattr(AsyncFlowRunEngine, method))
    assert f"self.{method}(" in inspect.getsource(AsyncFlowRunEngine)


def test_prefect_still_drives_its_engine_in_the_steps_that_we_do():
    source = inspect.getsource(flow_engine.run_flow_async)
    steps = ["engine.start()", "engine.is_running()", "engine.run_context()", "engine.call_flow_fn()"]
    assert sorted(steps, key=source.index) == steps


def test_the_warm_engine_has_a_suspension_request_that_no_one_raises():
    with _WarmEngine(flow=nothing).setup_flow_run_suspension_request() as request:
        assert request.raise_if_requested() is None


@pytest.mark.parametrize(("engine_type", "proposed"), [(AsyncFlowRunEngine, ["Crashed"]), (_WarmEngine, [])])
async def test_the_warm_engine_alone_reports_no_crash(engine_type, proposed, monkeypatch):
    names = []

    async def propose_state(client, state, **_):
        names.append(state.name)
        return Crashed()

    monkeypatch.setattr(flow_engine, "propose_state", propose_state)
    monkeypatch.setattr(AsyncFlowRunEngine, "client", None)
    monkeypatch.setattr(AsyncFlowRunEngine, "_capture_state_report", lambda *_: None)

    await engine_type(flow=nothing, flow_run=SimpleNamespace(id=None, state=Running())).handle_crash(SystemExit())

    assert names == proposed


@pytest.mark.parametrize(("configuration", "locks"), [(AioSqliteConfiguration, False), (OneWriterAtATime, True)])
async def test_the_embedded_server_alone_takes_the_write_lock_before_it_reads(configuration, locks, tmp_path):
    path = tmp_path / "prefect.db"
    with temporary_database_config(configuration(connection_url=f"sqlite+aiosqlite:///{path}")):
        database = await aprovide_database_interface()
        async with database.session_context(begin_transaction=True) as session:
            await session.execute(text("SELECT 1"))
            locked = is_locked(path)
        await (await database.engine()).dispose()
    assert locked is locks


def is_locked(path):
    with closing(sqlite3.connect(path, timeout=0)) as connection:
        try:
            connection.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return True
    return False


def test_our_result_storage_passes_for_a_saved_block():
    storage = result_storage()
    assert flow(nothing.fn, result_storage=storage).result_storage is storage
    assert ResultStore(result_storage=storage).result_storage_block_id is not None
    with pytest.raises(TypeError, match="persisted server-side"):
        flow(nothing.fn, result_storage=type(storage)())


def test_the_engine_still_asks_whether_to_send_heartbeats():
    assert "engine.heartbeat_seconds" in inspect.getsource(flow_engine._send_heartbeats)


async def test_a_run_makes_no_client_of_its_own(monkeypatch):
    with temporary_settings({PREFECT_API_URL: "http://127.0.0.1:9/api"}):  # Nothing is sent.
        async with connect():
            monkeypatch.delattr(ssl, "create_default_context")
            stored = flow(nothing.fn, result_storage=result_storage())
            assert ResultStore().update_for_flow(stored, _sync=True).result_storage is stored.result_storage


async def test_a_second_writer_waits_for_the_first_without_holding_up_the_loop(tmp_path):
    with temporary_database_config(OneWriterAtATime(connection_url=f"sqlite+aiosqlite:///{tmp_path / 'prefect.db'}")):
        database, order = await aprovide_database_interface(), []

        async def write(name):
            async with database.session_context(begin_transaction=True) as session:
                await session.execute(text(f"CREATE TABLE {name} (id)"))
                order.append(name)
                await asyncio.sleep(0.05)
                order.append(name)

        await asyncio.gather(write("one"), write("other"))
        await (await database.engine()).dispose()
    assert order in (["one", "one", "other", "other"], ["other", "other", "one", "one"])
