"""What all tables are made of."""

from datetime import datetime
from typing import Annotated, Any, ClassVar
from uuid import uuid4

from sqlalchemy import ForeignKey, MetaData
from sqlalchemy.orm import DeclarativeBase, mapped_column

from db.core.columns import JsonText, LongText, ShortText, UtcTime, now

VERSION_TABLE = "roundtable_alembic_version"
TITLE_CHARS = 200
SEARCHED_CHARS = 500

Id = Annotated[str, mapped_column(ShortText(64))]
Long = Annotated[str, mapped_column(LongText)]
Json = Annotated[Any, mapped_column(JsonText)]
Created = Annotated[datetime, mapped_column(UtcTime, default=now)]
Updated = Annotated[datetime, mapped_column(UtcTime, default=now, onupdate=now)]
RunKey = Annotated[
    str, mapped_column(ShortText(64), ForeignKey("roundtable_runs.id", ondelete="CASCADE"), primary_key=True)
]
OfDraft = Annotated[
    str, mapped_column(ShortText(64), ForeignKey("roundtable_drafts.id", ondelete="CASCADE"), index=True)
]
DraftKey = Annotated[
    str, mapped_column(ShortText(64), ForeignKey("roundtable_drafts.id", ondelete="CASCADE"), primary_key=True)
]


def new_id() -> str:
    return str(uuid4())


class Row(DeclarativeBase):
    metadata: ClassVar[MetaData] = MetaData(
        naming_convention={
            "pk": "%(table_name)s_pk",
            "fk": "%(table_name)s_%(column_0_name)s_fk",
            "ix": "%(table_name)s_%(column_0_N_name)s_ix",
            "uq": "%(table_name)s_%(column_0_N_name)s_uq",
        }
    )
