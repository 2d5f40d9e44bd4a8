"""The tables. Every name begins with `roundtable_`, so that they can share a database."""

from db.tables.base import SEARCHED_CHARS, TITLE_CHARS, VERSION_TABLE, Row, new_id
from db.tables.documents import BatchRow, DocumentPartRow, DocumentRow, VectorsRow
from db.tables.drafts import DraftRow, DraftTextRow
from db.tables.jobs import ChainRow, JobRow, JobThreadRow, TurnRow
from db.tables.runs import ErasureRow, ErrandRow, EventRow, InboxRow, ResultRow, RunRow
from db.tables.threads import FileRow, FileVersionRow, KeptFilesRow, QuestionRow, ThreadRow
from db.tables.traffic import CallRow, GateRow
from db.tables.users import SessionRow, UserRow

__all__ = [
    "SEARCHED_CHARS",
    "TITLE_CHARS",
    "VERSION_TABLE",
    "BatchRow",
    "CallRow",
    "ChainRow",
    "DocumentPartRow",
    "DocumentRow",
    "DraftRow",
    "DraftTextRow",
    "ErasureRow",
    "ErrandRow",
    "EventRow",
    "FileRow",
    "FileVersionRow",
    "GateRow",
    "InboxRow",
    "JobRow",
    "JobThreadRow",
    "KeptFilesRow",
    "QuestionRow",
    "ResultRow",
    "Row",
    "RunRow",
    "SessionRow",
    "ThreadRow",
    "TurnRow",
    "UserRow",
    "VectorsRow",
    "new_id",
]
