"""The roundtable flow."""

from prefect.client.schemas.objects import State

from flows.entrances import job_to_hold
from flows.runtime.holding import durable_flow, hold
from flows.runtime.host import this_host
from flows.runtime.waiting import wait_for_user
from roundtable.talk.steps import AwaitAnswer, Close, LeaderSpeaks, SeatSpeaks
from tasks.context import HeldRun
from tasks.leader import leader_turn
from tasks.recommend import recommend_seats
from tasks.replay import replay_turn
from tasks.report import draw_report
from tasks.seat import seat_turn
from tasks.talk import Talk


async def _roundtable(run: HeldRun) -> None:
    talk = await Talk.load(run)
    if not talk.table.seats:
        await recommend_seats(talk)
        talk = await Talk.load(run)
    for turn in talk.turns:
        if turn.role != "user":
            await replay_turn(talk, turn.number)
    while True:
        match await talk.advance():
            case LeaderSpeaks() as step:
                await leader_turn(talk, step)
            case SeatSpeaks() as step:
                await seat_turn(talk, step)
            case AwaitAnswer(question):
                await wait_for_user(run, question.with_options())
            case Close(reason):
                return await draw_report(talk, reason)


@durable_flow("roundtable")
async def job(job_id: str) -> State[None]:
    """Holds one roundtable, from its last finished turn to its report.

    Args:
        job_id: A job that the Roundtable API has made.
    """
    async with this_host() as host:
        return await hold(host, await job_to_hold(host, job_id), _roundtable)
