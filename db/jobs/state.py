"""Keeps a job's row, its draft and its stream in step with the talk. A change and its event commit together."""

from db.core.database import Session
from db.jobs import drafts, turns
from db.notices import notices, watchers
from db.runs import events
from db.tables import JobRow, QuestionRow, RunRow
from roundtable.events import ActiveEvent, ChainEvent, ConsensusEvent, PhaseEvent, VoteEvent
from roundtable.notices.notice import Kind
from roundtable.talk.progress import Progress
from roundtable.talk.turns import Vote
from roundtable.views import Node, Status

_TOLD: dict[Status, Kind] = {"done": "done", "error": "error"}


def shown(job: JobRow) -> Progress:
    nodes = [Node.model_validate(node) for node in job.dispatch_chain]
    vote = Vote.model_validate(job.vote) if job.vote else None
    return Progress(job.phase, job.cycle, nodes, job.active_agent_id, job.consensus_percentage, vote)


def show(session: Session, run: RunRow, job: JobRow, progress: Progress, *, first: bool = False) -> None:
    chain = [node.model_dump() for node in progress.nodes]
    # Ahead of the phase, so that whoever hears of the close has its vote.
    if job.vote != (vote := progress.vote and progress.vote.model_dump(mode="json")):
        job.vote = vote
        events.append(session, run, VoteEvent(vote=progress.vote))
    if first or (job.phase, job.cycle) != (progress.phase, progress.cycle):
        job.phase, job.cycle = progress.phase, progress.cycle
        events.append(session, run, PhaseEvent(phase=job.phase, cycle=job.cycle))
    if first or job.dispatch_chain != chain:
        job.dispatch_chain = chain
        events.append(session, run, ChainEvent(nodes=progress.nodes))
    if first or job.active_agent_id != progress.active_agent_id:
        job.active_agent_id = progress.active_agent_id
        events.append(session, run, ActiveEvent(agent_id=job.active_agent_id))
    if first or job.consensus_percentage != progress.consensus_percentage:
        job.consensus_percentage = progress.consensus_percentage
        events.append(session, run, ConsensusEvent(percentage=job.consensus_percentage))


def follow_status(session: Session, run: RunRow) -> None:
    job = session.get_one(JobRow, run.id)
    job.status = run.status
    if run.status != "awaiting_input":
        job.pending_clarification, job.clarification_options = None, []
    if not run.is_live:
        job.live_draft_id = None
        show(session, run, job, shown(job).at_rest())
        drafts.write_back(session, job, turns.bubbles(session, job.id))
    if kind := "question" if job.pending_clarification else _TOLD.get(run.status):
        notices.add(session, job.draft_id, kind, watchers.of(session, run.id))


def follow_question(session: Session, run: RunRow) -> None:
    if question := session.get(QuestionRow, run.id):  # Its thread may have been deleted.
        question.status, question.error, question.error_code = run.status, run.error, run.error_code
        if not run.is_live:
            question.live_thread_id = question.snapshot = None
