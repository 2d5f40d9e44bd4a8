"""Which job a flow run is to hold. Usually the API made it, but Prefect is a front door too."""

from db import flow_run_jobs
from db.database import patiently
from flows.runtime.holding import this_flow_run
from flows.runtime.host import Host


async def job_to_hold(host: Host, job_id: str) -> str:
    """Retrying the flow run of a job that failed or was cancelled makes a new job, which that flow run holds."""
    flow_run = this_flow_run()
    job = await patiently(lambda: host.database.read(flow_run_jobs.find, flow_run.id, job_id))
    if job.status not in ("error", "cancelled"):
        return job.id
    if not await patiently(lambda: host.prefect.was_retried(flow_run.id, since=job.created_at)):
        return job.id
    return await patiently(lambda: host.database.write(flow_run_jobs.retry, flow_run, job))
