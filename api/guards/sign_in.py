"""Who is making a request, for as long as it lasts."""

from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import APIKeyCookie, APIKeyHeader, HTTPAuthorizationCredentials, HTTPBearer
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.errors import problem
from api.service import TheService
from db.people import sessions, users
from flows.runtime.revocation import Revoked
from roundtable.errors import Forbidden, SignInNeeded
from roundtable.loopback import is_same_origin
from roundtable.viewer import Login, Viewer

COOKIE = "roundtable_token"


class WhileSignedIn:
    """Ends a stream, or a request that waits, once its token or session has. No answer stays in a browser's cache."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        last: Message | None = None

        async def pass_on(message: Message) -> None:
            nonlocal last
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).setdefault("Cache-Control", "no-store")
            last = message
            await send(message)

        try:
            async with scope["state"]["service"].open_requests.revocable() as scope["state"]["rest_on"]:
                await self._app(scope, receive, pass_on)
        except Revoked:
            if last is None:
                await problem(401, "This sign-in has ended.", SignInNeeded.code)(scope, receive, send)
            elif last["type"] == "http.response.start" or last.get("more_body"):
                await send({"type": "http.response.body"})


async def _login(
    request: Request,
    service: TheService,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
    api_key: Annotated[str | None, Depends(APIKeyHeader(name="X-Api-Key", auto_error=False))],
    cookie: Annotated[str | None, Depends(APIKeyCookie(name=COOKIE, auto_error=False))],
) -> Login:
    token = bearer.credentials if bearer else api_key
    if not token and cookie:
        require_own_page(request)
        login = await service.database.read(sessions.resume, cookie, "app")
    else:
        login = await service.database.read(users.sign_in, token)
    request.state.rest_on(login)
    return login


def require_own_page(request: Request) -> None:
    """SameSite does not tell our pages from those on another port or a sibling domain."""
    if not is_same_origin(request.scope):
        raise Forbidden(
            "The login cookie works only from this service's own pages. A proxy must pass the Host header on.",
            code="foreign_origin",
        )


TheLogin = Annotated[Login, Depends(_login)]


async def _viewer(login: TheLogin) -> Viewer:
    return login.viewer


TheViewer = Annotated[Viewer, Depends(_viewer)]


async def _admin(viewer: TheViewer) -> None:
    if not viewer.is_admin:
        raise Forbidden("Only an admin may do this.")


SIGNED_IN = Depends(_viewer)
ADMINS_ONLY = Depends(_admin)
