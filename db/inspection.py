"""Looks at the database from outside the service, without making one."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from db.database import Database
from db.engines import database_url
from roundtable.settings import Settings


@contextmanager
def existing_database(settings: Settings) -> Iterator[Database | None]:
    """None for a SQLite file that is not there yet."""
    url = database_url(settings)
    if (
        url.drivername == "sqlite"
        and url.database not in (None, "", ":memory:")
        and not Path(str(url.database)).exists()
    ):
        yield None
        return
    with closing(Database(settings)) as database:
        try:
            yield database
        except DBAPIError as error:
            raise database.unavailable(error) from None
