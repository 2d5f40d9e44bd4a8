"""The roundtable flow."""

from collections.abc import Awaitable

from prefect.client.schemas.objects import State

from flows.runtime.host import this_host
from flows.runtime.job_lookup import job_to_hold, name_after_intent, own_job
from flows.runtime.lease.holding import durable_flow, hold
from flows.runtime.lease.waiting import wait_for_user
from roundtable.talk.budget import BudgetSpent
from roundtable.talk.rules import AwaitAnswer, AwaitConfirmation, Close, LeaderSpeaks, SeatSpeaks, SeatVotes
from roundtable.talk.seating import Wishes
from tasks.job.ballot import cast_ballot
from tasks.job.leader import leader_turn
from tasks.job.recommend import recommend_seats
from tasks.job.report import draw_report
from tasks.job.seat import seat_turn
from tasks.job.talk import Talk, replay_turn
from tasks.shared.held_run import HeldRun

_AT_THE_CLOSE = {
    "en": "The talk has closed. An answer reopens it; without one, the report is drawn in ten minutes.",
    "zh": "讨论已结束。在此回复可继续讨论；否则十分钟后自动绘制报告。",
}


async def _roundtable(run: HeldRun) -> None:
    talk = await _talk_so_far(run)
    while True:
        match await talk.advance():
            case LeaderSpeaks() as step:
                await _within_budget(talk, leader_turn(talk, step))
            case SeatSpeaks() as step:
                await _within_budget(talk, seat_turn(talk, step))
            case SeatVotes() as step:
                await _within_budget(talk, cast_ballot(talk, step))
            case AwaitAnswer(question):
                await wait_for_user(run, question.with_options())
            case AwaitConfirmation():
                await wait_for_user(run, _AT_THE_CLOSE[talk.table.language])
            case Close(reason):
                return await draw_report(talk, reason)


async def _talk_so_far(run: HeldRun) -> Talk:
    talk = await Talk.load(run)
    if not talk.table.seats:
        await recommend_seats(talk)
        talk = await Talk.load(run)
    for turn in talk.turns:
        if turn.role != "user":
            await replay_turn(talk, turn.number)
    return talk


async def _within_budget(talk: Talk, turn: Awaitable[int]) -> None:
    try:
        await turn
    except BudgetSpent:
        await talk.run_out_of_budget()


@durable_flow("roundtable", validate_parameters=False)
async def job(job_id: str) -> State[None]:
    """Holds one roundtable, from its last finished turn to its report.

    Args:
        job_id: A job that the Roundtable API has made.
    """
    async with this_host() as host:
        return await hold(host, await job_to_hold(host, job_id), _roundtable)


@durable_flow("roundtable", flow_run_name=name_after_intent)
async def start(
    intent: str,
    seats: list[str] | None = None,
    model: str | None = None,
    user: str | None = None,
    allow_questions: bool = False,
) -> State[None]:
    """Makes a draft and a job, and holds that roundtable.

    Args:
        intent: What is to be decided.
        seats: Agent ids. Left out, they are recommended.
        model: The name of a configured model.
        user: Whose job it is. Left out, the first admin's.
        allow_questions: Whether the leader may pause to ask.
    """
    wishes = Wishes(intent, seats or (), model=model or None, allow_questions=allow_questions)
    async with this_host() as host:
        return await hold(host, await job_to_hold(host, await own_job(host, wishes, user)), _roundtable)
