"""Carries out the reconciler's decisions. Any process may do any of them, at the same time as another."""

import logging
from typing import Any

from prefect.client.schemas.objects import State
from prefect.states import Crashed, Running

from db.core.database import Database
from db.runs import leases, recovery
from db.runs.recovery import Sighting
from flows.runtime.prefect_api.endings import final_state
from flows.runtime.prefect_api.gateway import Gateway
from flows.runtime.recovery.decisions import ALONE_TAG, STRIKES_TO_RUN_ALONE, Action
from roundtable.process.logs import name_run_in_logs

# For each kind of run: its deployment, and the parameter that takes its id.
_DEPLOYMENTS = {
    "job": ("roundtable/job", "job_id"),
    "question": ("question/run", "run_id"),
    "errand": ("errand/run", "run_id"),
}
_ROUTINE = (Action.LAUNCH, Action.COLLECT_ANSWER, Action.SETTLE)

logger = logging.getLogger("roundtable.runtime")


class Actions:
    def __init__(self, database: Database, prefect: Gateway) -> None:
        self._database = database
        self._prefect = prefect

    async def apply(self, action: Action, run: Sighting, state: State[Any] | None) -> None:
        name_run_in_logs(run.id)
        if action not in _ROUTINE:
            logger.info("Reconciling: %s.", action.name.lower().replace("_", " "))
        match action:
            case Action.LAUNCH:
                await self._launch(run, state)
            case Action.RESUME if run.flow_run_id and state:
                await self._resume(run, run.flow_run_id, state)
            case Action.COLLECT_ANSWER if run.flow_run_id:
                await self._collect_answer(run, run.flow_run_id)
            case Action.CANCEL:
                await self._database.write(recovery.cancel, run)
            case Action.ASK_WHY_IT_VANISHED:
                await self._vanished(run)
            case Action.TAKE_OVER | Action.TAKE_OVER_AND_BLAME:
                await self._database.write(recovery.take_over, run, strike=action is Action.TAKE_OVER_AND_BLAME)
            case Action.GIVE_UP:
                await self._database.write(recovery.give_up, run, _cause_of_death(run, state))
            case Action.SETTLE:
                await self._settle(run, state)

    async def _launch(self, run: Sighting, old_state: State[Any] | None) -> None:
        if old := run.superseded_flow_run_id:
            # Closed first, so that no answer or cancel can reach it after we have looked.
            await self._prefect.propose(old, Crashed(message="Its worker is gone. A new flow run carries on."))
            if await (self._prefect.was_cancelled(old) if old_state else self._was_deleted(run)):
                await self._database.write(recovery.cancel, run)
                return
            await self._collect_answer(run, old)
        deployment, parameter = _DEPLOYMENTS[run.kind]
        flow_run = await self._prefect.launch(
            deployment,
            {parameter: run.id},
            name=run.name,
            key=leases.launch_key(run.id, run.fence),
            tags=[ALONE_TAG] if run.strikes >= STRIKES_TO_RUN_ALONE else [],
        )
        await self._database.write(recovery.attach, run, flow_run)
        if old:
            await self._prefect.crash_unfinished_tasks(old)

    async def _resume(self, run: Sighting, flow_run_id: str, state: State[Any]) -> None:
        suspended = bool(state.state_details.pause_reschedule)
        if suspended and run.lease == "held":
            # Someone suspended it in mid-talk. Resuming would start it again, and repeat the call in flight.
            await self._prefect.propose(flow_run_id, Running())
        else:
            await self._prefect.resume(flow_run_id, suspended=suspended)

    async def _collect_answer(self, run: Sighting, flow_run_id: str) -> None:
        if run.wait_key and (answer := await self._prefect.answer_given(flow_run_id, run.wait_key)):
            await self._database.write(recovery.answer, run.id, run.wait_key, answer)

    async def _vanished(self, run: Sighting) -> None:
        if await self._was_deleted(run):
            await self._database.write(recovery.cancel, run)
        elif run.lease != "held":
            await self._database.write(recovery.take_over, run, strike=False)

    async def _was_deleted(self, run: Sighting) -> bool:
        """A user who deletes a flow run cancels its job. A server that lost everything cancels nothing."""
        return run.deployment_id is not None and await self._prefect.has_deployment(run.deployment_id)

    async def _settle(self, run: Sighting, state: State[Any] | None) -> None:
        flow_run_id = run.flow_run_id or run.superseded_flow_run_id
        ending = final_state(run.status, run.error)
        if flow_run_id and state and state.type != ending.type:
            taken_up_again = await self._prefect.was_retried(flow_run_id, since=run.created_at)
            if not taken_up_again:
                await self._prefect.propose(flow_run_id, ending, force=True)
        await self._database.write(recovery.settle, run)


def _cause_of_death(run: Sighting, state: State[Any] | None) -> str:
    if state and state.is_failed() and state.message:  # Its worker lived, and said why it could not hold it.
        return f"No worker could take this {run.kind} up, in {run.strikes + 1} tries. {state.message[:500]}"
    last_words = f" Prefect says: {state.message[:300]}" if state and state.is_final() and state.message else ""
    return f"This {run.kind} brought down its worker {run.strikes + 1} times in a row, and was stopped.{last_words}"
