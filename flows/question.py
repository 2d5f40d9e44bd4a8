"""The question flow."""

import asyncio

from prefect.client.schemas.objects import State

from db.questions import answers
from flows.runtime.host import this_host
from flows.runtime.lease.holding import durable_flow, hold
from roundtable.limits import MAX_EXECUTIONS, QUESTION_OUTAGE_SECONDS
from roundtable.router.outcomes import Answer, Choice, Execution, Verdict
from tasks.question.answer import answer
from tasks.question.question import Question
from tasks.question.route import check, route
from tasks.shared.held_run import HeldRun

_ENQUEUED_SECONDS = 0.5


async def _question(run: HeldRun) -> None:
    run.waits.most_seconds = min(run.waits.most_seconds / 2, QUESTION_OUTAGE_SECONDS)
    while not await run.write(answers.take_turn):  # noqa: ASYNC110 - the earlier run may be another worker's.
        await asyncio.sleep(_ENQUEUED_SECONDS)
    question = await Question.load(run)
    if question.inquiry.router is None:
        only = Choice(mode=question.inquiry.modes[0].id)
        return await question.finish(Answer.model_validate(await answer(question, only)))
    while True:
        choice = Choice.model_validate(await route(question))
        draft = Answer.model_validate(await answer(question, choice))
        verdict = Verdict.model_validate(await check(question, draft))
        await question.judged(Execution.of(choice, verdict))
        if verdict.passed or len(question.executions) == MAX_EXECUTIONS:
            return await question.finish(draft)


@durable_flow("question")
async def run(run_id: str) -> State[None]:
    """Picks a mode, runs it, and checks its answer, up to three times.

    Args:
        run_id: A run that the threads API has made.
    """
    async with this_host() as host:
        return await hold(host, run_id, _question)
