"""Who is asking."""

import unicodedata
from dataclasses import dataclass


@dataclass(frozen=True)
class Viewer:
    id: str
    is_admin: bool

    def may_see(self, owner_id: str) -> bool:
        return self.is_admin or owner_id == self.id


# Owns every record of a service that has no users.
LOCAL_USER = Viewer(id="local", is_admin=True)


@dataclass(frozen=True)
class Login:
    """A viewer, with what their access rests on. The local user's rests on there being no users."""

    viewer: Viewer
    token_digest: str | None = None
    session_id: str | None = None


def user_id_of(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip().lower())
