"""The intake's calls. Each is a quick call, whose round is then kept in its draft as `step1.intake`."""

from dataclasses import dataclass

from db.core.database import Session
from db.jobs import drafts
from db.knowledge import documents
from db.runs import events, quick_calls, runs
from db.runs.events import Head
from db.tables import RunRow
from roundtable.documents.document import Attachment
from roundtable.errors import Conflict
from roundtable.quick_calls import IntakeCall
from roundtable.record import Record
from roundtable.talk.intake import Exchange, Intake, Round
from roundtable.talk.table import Table
from roundtable.viewer import Viewer


@dataclass(frozen=True)
class Order:
    table: Table
    message: str
    restart: bool = False
    request_key: str | None = None


class _Call(Record):
    run_id: str
    message: str
    restart: bool
    intent: str  # The draft's, when the call began.
    kept: bool = False


def begin(session: Session, viewer: Viewer, draft_id: str, order: Order) -> tuple[str, Head]:
    """A request that repeats a key, or the message of the call under way, joins that call and pays for none."""
    draft = drafts.visible(session, viewer, draft_id, locked=True)
    key = order.request_key and f"intake:{draft_id}:{order.request_key}"
    newest = _Call.model_validate(draft.intake_call) if draft.intake_call else None
    is_same = newest is not None and (newest.message, newest.restart) == (order.message, order.restart)
    if run := runs.started_by(session, viewer.id, key):
        if newest and newest.run_id == run.id and not is_same:
            raise Conflict("This Idempotency-Key already sent the intake another message.", code="key_reused")
        return run.id, events.heads(session, [run.id])[run.id]

    exchange = Exchange.kept_in(draft.step1 or {})
    earlier, message = (Exchange() if order.restart else exchange).followed_by(order.message)
    attached = tuple(map(Attachment.of, documents.owned(session, draft.user_id, draft.document_ids or ())))
    asked = IntakeCall(
        table=order.table.model_copy(update={"documents": attached}), earlier=tuple(earlier), message=message
    )
    run = session.get(RunRow, newest.run_id) if newest and is_same and key is None else None
    if run and run.is_live and quick_calls.load(session, run.id) == asked:
        return run.id, events.heads(session, [run.id])[run.id]

    run_id, head = quick_calls.start(session, viewer.id, drafts.title_from(order.table.intent), asked, draft_id)
    session.get_one(RunRow, run_id).request_key = runs.digest(key)
    call = _Call(run_id=run_id, message=order.message, restart=order.restart, intent=exchange.intent)
    draft.intake_call = call.model_dump()
    return run_id, head


def keep(session: Session, viewer: Viewer, draft_id: str, run_id: str) -> Intake:
    """Of a call that has ended. Its round is stored once, and never over that of a later call."""
    draft = drafts.visible(session, viewer, draft_id, locked=True)
    intake = Intake.model_validate(quick_calls.result(session, run_id))
    call = _Call.model_validate(draft.intake_call)
    if call.run_id != run_id:
        raise Conflict("The intake has had a newer message since. Read the draft again.", code="intake_superseded")
    if call.kept:
        return intake
    asked = quick_calls.load(session, run_id)
    assert isinstance(asked, IntakeCall)
    rounds = [*asked.earlier, Round(message=asked.message, **intake.model_dump())]
    step1 = dict(draft.step1 or {})
    intent = Exchange.kept_in(step1).intent
    if call.restart:
        step1.pop("answers", None)
    # An intent that was saved during the call is newer than its message.
    if not intent or (call.restart and intent == call.intent != call.message):
        step1["intent"] = rounds[0].message
    draft.intake_call = call.model_copy(update={"kept": True}).model_dump()
    drafts.write(session, draft, {"step1": {**step1, "intake": [each.model_dump(mode="json") for each in rounds]}})
    return intake
