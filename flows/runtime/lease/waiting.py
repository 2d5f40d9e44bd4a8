"""Waits for the user: first as a pause in the worker, then as a suspension that holds none."""

import asyncio
import logging
import re
from contextlib import suppress
from secrets import token_hex
from typing import NoReturn

from prefect.client.schemas.objects import State
from prefect.exceptions import Pause
from prefect.flow_runs import apause_flow_run
from prefect.input import RunInput
from prefect.input.run_input import keyset_from_paused_state
from prefect.states import Paused, Suspended
from pydantic import Field

from db.core.database import patiently
from db.runs import leases, lifecycle, recovery, runs
from flows.runtime.background import running
from flows.runtime.host import Host, this_host
from flows.runtime.lease.holding import HandOver, this_flow_run
from roundtable.errors import Unavailable
from roundtable.limits import MAX_TEXT_CHARS
from tasks.shared.held_run import HeldRun

_NEVER = 100 * 365 * 24 * 3600  # A pause must have a time-out, and a question has none.
_POLL_SECONDS = 2
_RESUME_SECONDS = 1
# The Prefect UI shows the question as Markdown, and would fetch an image that a model put in it.
_OPENS_MARKUP = re.compile(r"!(?=\[)|<(?=[A-Za-z])")

logger = logging.getLogger("roundtable.runtime")


class Answer(RunInput):
    answer: str = Field(max_length=MAX_TEXT_CHARS)


async def wait_for_user(run: HeldRun, question: str) -> None:
    """Returns once our row says that the wait is over, whether the answer came through us or through Prefect."""
    async with this_host() as host:
        while wait_key := await run.read(runs.wait_key):
            wait = _Wait(host, run, wait_key)
            if not await wait.collect_answer():
                await wait.pause(question)


class _Wait:
    def __init__(self, host: Host, run: HeldRun, wait_key: str) -> None:
        self._host = host
        self._run = run
        self._wait_key = wait_key
        self._flow_run_id = this_flow_run().id
        # Prefect answers a key that it has seen before with the old input, so each pause has its own.
        self._pause_key = f"{wait_key}-{token_hex(4)}"

    async def collect_answer(self) -> bool:
        answer = None
        with suppress(Unavailable, TimeoutError):
            async with asyncio.timeout(_RESUME_SECONDS):
                answer = await self._host.prefect.answer_given(self._flow_run_id, self._wait_key)
        if answer:
            await self._store(answer)
        return answer is not None

    async def pause(self, question: str) -> None:
        async with running(self._pause_in_prefect(question), self._until_answered_here()) as (there, here):
            await asyncio.wait([there, here], return_when=asyncio.FIRST_COMPLETED)
        if there.cancelled():
            here.result()
            await self._resume()
        elif (answer := there.result()) is None:
            await self._suspend()
        elif answer:
            await self._store(answer)

    async def _pause_in_prefect(self, question: str) -> str | None:
        """The answer given there, or None when the pause has lasted long enough."""
        form = Answer.with_initial_data(description=_OPENS_MARKUP.sub("\\g<0>\N{WORD JOINER}", question))
        try:
            # At least one poll's time, or the form that the suspension shares might not be saved yet.
            async with asyncio.timeout(max(self._run.settings.pause_seconds, _POLL_SECONDS)):
                given = await apause_flow_run(form, timeout=_NEVER, poll_interval=_POLL_SECONDS, key=self._pause_key)
        except TimeoutError:
            return None
        except (Exception, Pause) as error:
            logger.warning("The pause broke off in Prefect (%s).", type(error).__name__)
            raise HandOver from None
        return given.answer.strip() if given else ""

    async def _until_answered_here(self) -> None:
        while await self._run.read(runs.wait_key) == self._wait_key:
            await self._host.renewal.next_sign_of_an_answer(self._run.lease)

    async def _store(self, answer: str) -> None:
        await patiently(lambda: self._run.database.write(recovery.answer, self._run.id, self._wait_key, answer))

    async def _resume(self) -> None:
        await self._require_lease()
        with suppress(Unavailable, TimeoutError):  # The talk goes on regardless, and the reconciler tells it.
            async with asyncio.timeout(_RESUME_SECONDS):
                await self._host.prefect.resume(self._flow_run_id, suspended=False)

    async def _suspend(self) -> NoReturn:
        """Prefect suspends only running flows, so this is forced, and may overwrite an answer or a cancel.

        Both are looked for afterwards. If we die in between, the takeover looks for them.
        """
        await self._require_lease()
        keyset = keyset_from_paused_state(Paused(pause_key=self._pause_key))
        state: State[None] = Suspended(pause_key=self._pause_key)
        state.state_details.run_input_keyset = {str(part): key for part, key in keyset.items()}
        try:
            await self._host.prefect.propose(self._flow_run_id, state, force=True)
            if await self._host.prefect.was_cancelled(self._flow_run_id):
                await self._run.write(lifecycle.cancel)
                raise HandOver
            if answer := await self._host.prefect.answer_given(self._flow_run_id, self._wait_key):
                await self._store(answer)
        except Unavailable:
            raise HandOver from None
        await self._run.write(leases.release)
        raise Pause(state=state)

    async def _require_lease(self) -> None:
        """A worker that was frozen must not touch a flow run that has since been taken over."""
        await self._run.write(lambda session, row: None)
