"""The tables. Every name begins with `roundtable_`, so that they can share a database."""

from db.tables.base import SEARCHED_CHARS, TITLE_CHARS, VERSION_TABLE, Row, new_id
from db.tables.documents import BatchRow, DerivedPartRow, DocumentPartRow, DocumentRow, SqlTableRow, VectorsRow
from db.tables.drafts import DraftRow, DraftTextRow
from db.tables.jobs import ChainRow, JobRow, JobThreadRow, TurnRow
from db.tables.model_limits import CallRow, ModelLimitRow
from db.tables.runs import ErasureRow, EventRow, InboxRow, QuickCallRow, ResultRow, RunRow
from db.tables.threads import FileRow, FileVersionRow, KeptFilesRow, QuestionRow, ThreadRow
from db.tables.users import SessionRow, UserRow

__all__ = [
    "SEARCHED_CHARS",
    "TITLE_CHARS",
    "VERSION_TABLE",
    "BatchRow",
    "CallRow",
    "ChainRow",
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
    "JobRow",
    "JobThreadRow",
    "KeptFilesRow",
    "ModelLimitRow",
    "QuestionRow",
    "QuickCallRow",
    "ResultRow",
    "Row",
    "RunRow",
    "SessionRow",
    "SqlTableRow",
    "ThreadRow",
    "TurnRow",
    "UserRow",
    "VectorsRow",
    "new_id",
]
