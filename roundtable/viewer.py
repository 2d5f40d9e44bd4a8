"""Who is asking."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Viewer:
    id: str
    is_admin: bool

    def may_see(self, owner_id: str) -> bool:
        return self.is_admin or owner_id == self.id


# Owns every record of a service that has no users.
LOCAL_USER = Viewer(id="local", is_admin=True)
