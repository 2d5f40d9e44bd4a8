"""Our queries for the embedded Prefect server, each against the one that it replaces."""

import inspect
from uuid import uuid4

import pytest
from prefect.server import models
from prefect.server.database.dependencies import aprovide_database_interface, temporary_database_config
from prefect.server.database.orm_models import Event, EventResource
from prefect.server.events.schemas.events import ReceivedEvent
from prefect.server.events.storage import database as event_storage
from prefect.server.schemas import actions, core, responses, schedules, states
from sqlalchemy import select

from flows.runtime import embedded_queries
from flows.runtime.embedded_sqlite import OneWriterAtATime

_OF_THE_WRITING = ("created", "updated", "recorded")


@pytest.fixture
async def database(tmp_path):
    with temporary_database_config(OneWriterAtATime(connection_url=f"sqlite+aiosqlite:///{tmp_path / 'prefect.db'}")):
        database = await aprovide_database_interface()
        await database.create_db()
        yield database
        await (await database.engine()).dispose()


@pytest.fixture
async def flow_run(database):
    async with database.session_context(begin_transaction=True) as session:
        pool = await models.workers.create_work_pool(session, actions.WorkPoolCreate(name="pool", type="process"))
        flow = await models.flows.create_flow(session, core.Flow(name="flow"))
        place = {"flow_id": flow.id, "work_queue_id": pool.default_queue_id}
        times = [core.DeploymentSchedule(schedule=schedules.CronSchedule(cron=f"0 {hour} * * *")) for hour in (1, 2)]
        deployment = await models.deployments.create_deployment(
            session, core.Deployment(name="deployment", schedules=times, concurrency_limit=3, **place)
        )
        run = core.FlowRun(deployment_id=deployment.id, state=states.Scheduled(), **place)
        return await models.flow_runs.create_flow_run(session, run)


async def answered(database, read, row_id, response):
    async with database.session_context() as session:
        row = await read(session, row_id)
        return row and response.model_validate(row, from_attributes=True).model_dump(
            exclude={"estimated_start_time_delta"}
        )


async def test_a_flow_run_is_read_as_prefect_reads_it(database, flow_run):
    ours, stock, missing = [
        await answered(database, read, row_id, responses.FlowRunResponse)
        for read, row_id in [
            (embedded_queries.read_flow_run, flow_run.id),
            (models.flow_runs.read_flow_run, flow_run.id),
            (embedded_queries.read_flow_run, uuid4()),
        ]
    ]
    assert (ours, ours["work_pool_name"], ours["state"]["name"], missing) == (stock, "pool", "Scheduled", None)


async def test_a_deployment_is_read_as_prefect_reads_it(database, flow_run):
    ours, stock = [
        await answered(database, read, flow_run.deployment_id, responses.DeploymentResponse)
        for read in (embedded_queries.read_deployment, models.deployments.read_deployment)
    ]
    assert (ours, len(ours["schedules"]), ours["global_concurrency_limit"]["limit"]) == (stock, 2, 3)


async def test_events_are_written_as_prefect_writes_them_and_only_once(database):
    related = [{"prefect.resource.id": "flow-run.1", "prefect.resource.role": "flow-run", "name": "开店"}]
    first, second = (
        ReceivedEvent(id=uuid4(), occurred=0, event=name, resource={"prefect.resource.id": name}, related=related)
        for name in ("first", "second")
    )

    async def rows_after(write, *batches):
        async with database.session_context() as session:  # Never committed.
            for batch in batches:
                await write(session, batch)
            columns = [
                [each for each in table.__table__.c if each.name not in (*_OF_THE_WRITING, *own_id)]
                for table, own_id in ((Event, ()), (EventResource, ("id",)))
            ]
            return [(await session.execute(select(*each))).all() for each in columns]

    ours = await rows_after(embedded_queries.write_events, [first], [first], [first, second, second])
    stock = await rows_after(event_storage._write_sqlite_events, [first, second])

    assert (ours, list(map(len, ours))) == (stock, [2, 4])


@pytest.mark.parametrize(
    ("ours", "stock"),
    [
        (embedded_queries.read_flow_run, models.flow_runs.read_flow_run),
        (embedded_queries.read_deployment, models.deployments.read_deployment),
        (embedded_queries.write_events, event_storage._write_sqlite_events),
    ],
)
def test_each_takes_what_prefects_takes(ours, stock):
    assert list(inspect.signature(ours).parameters) == [
        name for name in inspect.signature(stock).parameters if name != "db"
    ]
