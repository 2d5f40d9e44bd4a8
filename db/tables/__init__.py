"""The tables. Every name begins with `roundtable_`, so that they can share a database."""

from db.tables.base import SEARCHED_CHARS, TITLE_CHARS, VERSION_TABLE, Row, new_id
from db.tables.documents import BatchRow, DerivedPartRow, DocumentPartRow, DocumentRow, SqlTableRow, VectorsRow
from db.tables.drafts import DraftRow, DraftTextRow
from db.tables.jobs import ChainRow, JobRow, JobThreadRow, TurnRow
from db.tables.model_limits import CallRow, ModelLimitRow
from db.tables.notices import DeliveryRow, NoticeRow
from db.tables.reports import CommentRow, DecisionRow, ReportRow, ShareRow
from db.tables.runs import ErasureRow, EventRow, InboxRow, QuickCallRow, ResultRow, RunRow, WatcherRow
from db.tables.threads import FileRow, FileVersionRow, QuestionRow, ThreadRow
from db.tables.users import InviteRow, RateRow, SessionRow, TokenRow, UserRow

__all__ = [
    "SEARCHED_CHARS",
    "TITLE_CHARS",
    "VERSION_TABLE",
    "BatchRow",
    "CallRow",
    "ChainRow",
    "CommentRow",
    "DecisionRow",
    "DeliveryRow",
    "DerivedPartRow",
    "DocumentPartRow",
    "DocumentRow",
    "DraftRow",
    "DraftTextRow",
    "ErasureRow",
    "EventRow",
    "FileRow",
    "FileVersionRow",
    "InboxRow",
    "InviteRow",
    "JobRow",
    "JobThreadRow",
    "ModelLimitRow",
    "NoticeRow",
    "QuestionRow",
    "QuickCallRow",
    "RateRow",
    "ReportRow",
    "ResultRow",
    "Row",
    "RunRow",
    "SessionRow",
    "ShareRow",
    "SqlTableRow",
    "ThreadRow",
    "TokenRow",
    "TurnRow",
    "UserRow",
    "VectorsRow",
    "WatcherRow",
    "new_id",
]
