"""Limits how often those who have not signed in may do something. All API processes count together."""

import math

from sqlalchemy import delete

from db.core.columns import Clock, read_clock
from db.core.database import Session
from db.tables import RateRow
from roundtable.digests import digest
from roundtable.errors import TooOften
from roundtable.limits import Rate


def take(session: Session, whose: str, *rates: Rate) -> None:
    """Before the deed, so that requests which come together are all counted. One that is refused is not."""
    moment = read_clock(session)
    for rate in rates:
        row = session.get(RateRow, _key(whose, rate), with_for_update=True)
        if row is None:
            session.add(RateRow(id=_key(whose, rate), used=1, ends=moment + rate.seconds))
        elif row.ends <= moment:
            row.used, row.ends = 1, moment + rate.seconds
        elif row.used < rate.most:
            row.used += 1
        else:
            raise TooOften(math.ceil(row.ends - moment))


def forgive(session: Session, whose: str, *rates: Rate) -> None:
    session.execute(delete(RateRow).where(RateRow.id.in_([_key(whose, rate) for rate in rates])))


def remove_ended(session: Session) -> None:
    session.execute(delete(RateRow).where(RateRow.ends < Clock()))


def _key(whose: str, rate: Rate) -> str:
    return digest(f"{rate.what}\n{rate.seconds}\n{whose}")
