"""Which of the pool's flow runs a worker takes next."""

from prefect.client.schemas.objects import FlowRun

from db import errands, queue
from db.database import Database
from flows.runtime.pool import PAGE, Pool
from roundtable.fairness import in_turn


class Admission:
    def __init__(self, database: Database, pool: Pool) -> None:
        self._database = database
        self._pool = pool
        self._served: list[str] = []
        self.left_some = False

    async def next_up(self, room: int) -> list[FlowRun]:
        """Short of room: runs that had begun, then new ones in turn across users. An errand never waits."""
        due = await self._pool.due()
        self.left_some = len(due) > room or len(due) == PAGE
        if not self.left_some:
            return due
        waiting = await self._database.read(queue.waiting)
        # Those that Prefect started are in no user's line. A launch's key begins with its run's id.
        known = {key for run in waiting for key in (run.id, run.flow_run_id)}
        others = [each for each in due if known.isdisjoint((str(each.id), (each.idempotency_key or "").split(":")[0]))]
        launched = [run for run in waiting if run.flow_run_id]
        urgent = [run for run in launched if run.kind == errands.KIND]
        begun = [run for run in launched if run.kind != errands.KIND and run.status == "running"]
        new = [(run.user_id, run) for run in launched if run.kind != errands.KIND and run.status == "queued"]
        room = min(max(room, 0), PAGE)
        others = others[:room]
        begun = begun[: room - len(others)]
        chosen = [*urgent, *begun, *in_turn(new, self._served, room - len(others) - len(begun))]
        return [*others, *await self._pool.scheduled([str(run.flow_run_id) for run in chosen])]
