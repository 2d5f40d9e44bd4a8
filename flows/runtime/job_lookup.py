"""Which job a flow run is to hold. Usually the API made it, but Prefect is a front door too."""

from prefect import runtime

from db.core.database import patiently
from db.jobs import flow_runs
from db.jobs.drafts import title_from
from flows.runtime.host import Host
from flows.runtime.lease.holding import this_flow_run
from roundtable.talk.seating import Wishes, set_table


async def job_to_hold(host: Host, job_id: str) -> str:
    """Retrying the flow run of a job that failed or was cancelled makes a new job, which that flow run holds."""
    flow_run = this_flow_run()
    job = await patiently(lambda: host.database.read(flow_runs.find, flow_run.id, job_id))
    if job.status not in ("error", "cancelled"):
        return job.id
    if not await patiently(lambda: host.prefect.was_retried(flow_run.id, since=job.created_at)):
        return job.id
    return await patiently(lambda: host.database.write(flow_runs.retry, flow_run, job))


async def own_job(host: Host, wishes: Wishes, user: str | None) -> str:
    """A flow run that begins again, after a suspension or a retry, finds the job that it made the first time."""
    flow_run = this_flow_run()
    if job_id := await patiently(lambda: host.database.read(flow_runs.made_by, flow_run.id)):
        return job_id
    table = set_table(host.settings, wishes)
    return await patiently(lambda: host.database.write(flow_runs.start, flow_run, table, user))


def name_after_intent() -> str:
    return title_from(runtime.flow_run.parameters["intent"]) or "No intent"
