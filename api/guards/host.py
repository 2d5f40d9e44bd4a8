"""With no users, whoever reaches the service is its admin, so only this machine's own requests may."""

from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from api.errors import problem
from db.people import users
from roundtable.errors import Unavailable
from roundtable.loopback import is_own_request

_ADVICE = "With no users, this service answers only at localhost, to its own pages. Add one: `roundtable users add`."


class HostGuard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._has_users = False  # Once true, always true.

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = await self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)

    async def _refusal(self, scope: Scope) -> Response | None:
        if self._has_users or is_own_request(scope):
            return None
        try:
            self._has_users = await scope["state"]["service"].database.read(users.exist)
        except Unavailable as error:
            return problem(503, "The database does not answer.", error.code)
        return None if self._has_users else problem(403, _ADVICE, "foreign_origin")
