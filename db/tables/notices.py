"""The tables of what a user is to be told."""

from sqlalchemy import Double, ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from db.core.columns import ShortText
from db.tables.base import Created, Id, OfDraft, Row, new_id
from roundtable.notices.notice import Kind


class NoticeRow(Row):
    __tablename__ = "roundtable_notices"
    __table_args__ = (Index(None, "is_routed", "created_at"),)

    id: Mapped[Id] = mapped_column(primary_key=True, default=new_id)
    draft_id: Mapped[OfDraft]
    kind: Mapped[Kind] = mapped_column(ShortText(16))
    is_routed: Mapped[bool] = mapped_column(default=False)  # It has a delivery for each channel that is to hear it.
    watcher_id: Mapped[Id | None] = mapped_column(index=True)  # It is held back while this process may be watching.
    created_at: Mapped[Created]


class DeliveryRow(Row):
    """Deleted once it is sent. It names its channel by a digest, since the address is a secret."""

    __tablename__ = "roundtable_deliveries"

    notice_id: Mapped[Id] = mapped_column(ForeignKey("roundtable_notices.id", ondelete="CASCADE"), primary_key=True)
    channel_id: Mapped[Id] = mapped_column(primary_key=True)
    tries: Mapped[int] = mapped_column(default=0)
    due: Mapped[float] = mapped_column(Double, default=0)  # By `Clock`.
