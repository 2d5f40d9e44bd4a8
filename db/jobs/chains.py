"""The chains that users have arranged."""

from typing import Any

from sqlalchemy import select

from db.core.database import Session
from db.tables import ChainRow
from roundtable.agents.chains import Chain
from roundtable.errors import Conflict, NotFound
from roundtable.viewer import Viewer


def create(session: Session, viewer: Viewer, chain: Chain) -> Chain:
    if session.get(ChainRow, chain.id):
        raise Conflict(f"The chain id {chain.id!r} is taken.", code="already_exists")
    session.add(ChainRow(user_id=viewer.id, **chain.model_dump(mode="json", by_alias=False)))
    return chain


def get(session: Session, viewer: Viewer, chain_id: str) -> Chain:
    return _view(_visible(session, viewer, chain_id))


def owned(session: Session, viewer: Viewer) -> list[Chain]:
    query = select(ChainRow).where(ChainRow.user_id == viewer.id).order_by(ChainRow.created_at.desc())
    return [_view(row) for row in session.scalars(query)]


def seating(session: Session, agent_id: str) -> list[Chain]:
    """Every user's chains that hold the seat, oldest first."""
    rows = session.scalars(select(ChainRow).order_by(ChainRow.created_at))
    return [_view(row) for row in rows if agent_id in row.seats]


def change(session: Session, viewer: Viewer, chain_id: str, fields: dict[str, Any]) -> Chain:
    row = _visible(session, viewer, chain_id)
    for name, value in fields.items():
        setattr(row, name, value)
    return _view(row)


def delete(session: Session, viewer: Viewer, chain_id: str) -> None:
    session.delete(_visible(session, viewer, chain_id))


def _visible(session: Session, viewer: Viewer, chain_id: str) -> ChainRow:
    row = session.get(ChainRow, chain_id)
    if row is None or not viewer.may_see(row.user_id):
        raise NotFound(f"There is no chain {chain_id!r}.")
    return row


def _view(row: ChainRow) -> Chain:
    return Chain(id=row.id, title=row.title, description=row.description, seats=tuple(row.seats))
