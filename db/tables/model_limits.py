"""The tables through which all workers share a model."""

from sqlalchemy import Double, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from db.tables.base import Created, Id, Json, Row


class ModelLimitRow(Row):
    """A model that has a limit of calls, has answered 429, or has refused a call. Its row is the lock on its calls."""

    __tablename__ = "roundtable_gates"

    id: Mapped[Id] = mapped_column(primary_key=True)  # A digest of its name.
    served: Mapped[Json] = mapped_column(default=list)
    closed_until: Mapped[float] = mapped_column(Double, default=0)  # By `Clock`.
    refusal: Mapped[Json | None]  # The last one.


class CallRow(Row):
    """A call that waits for its model, or has been admitted. It counts only while its run is held under this fence."""

    __tablename__ = "roundtable_calls"

    id: Mapped[Id] = mapped_column(primary_key=True)
    model_id: Mapped[Id] = mapped_column("gate_id", index=True)
    run_id: Mapped[Id] = mapped_column(ForeignKey("roundtable_runs.id", ondelete="CASCADE"), index=True)
    fence: Mapped[int]
    admitted: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[Created]
