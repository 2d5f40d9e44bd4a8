"""Who may use the embedded Prefect server: our own processes, admins, and whoever has its password.

With no users and no password, so may anyone on this machine. Prefect's own check is off: it knows one fixed password.
"""

import asyncio
import hmac
import json
from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import quote

from prefect.settings import PREFECT_SERVER_API_AUTH_STRING, get_current_settings, temporary_settings
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketDisconnect

from db.core.database import Database
from db.people import sessions, users
from flows.runtime.revocation import OpenRequests, Revoked
from roundtable.errors import SignInNeeded, Unavailable
from roundtable.loopback import is_own_request, is_same_origin
from roundtable.viewer import LOCAL_USER, Login

_COOKIE = "roundtable_prefect"
_PROBES = ("/api/health", "/api/ready")
_GREETING_SECONDS = 10
_POLICY_VIOLATION = 1008
_ELSEWHERE = "Set PREFECT_SERVER_API_AUTH_STRING to reach this server by any name but localhost."
_FOR_ADMINS = (
    "This server is for Roundtable's admins. Open it from a job in the web app, "
    "or set PREFECT_API_AUTH_STRING to an admin's NAME:TOKEN."
)

RestOn = Callable[[Login], None]


class Guard:
    def __init__(self, app: ASGIApp, database: Database, *, key: str | None, password: str | None) -> None:
        self.open_requests = OpenRequests(database)
        self._app = app
        self._database = database
        self._password = password
        self._fixed = [each.encode() for each in (key, password) if each]
        self._has_users: bool | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if not (self._password or is_own_request(scope)):
            return await PlainTextResponse(_ELSEWHERE, 403)(scope, receive, send)
        try:
            async with self.open_requests.revocable() as rest_on:
                if scope["type"] == "websocket":
                    await self._serve_socket(WebSocket(scope, receive, send), receive, send, rest_on)
                else:
                    await (await self._answer(HTTPConnection(scope)))(scope, receive, send)
        except Revoked:
            await send({"type": "websocket.close", "code": _POLICY_VIOLATION})

    async def _answer(self, request: HTTPConnection) -> ASGIApp:
        path = request.scope["path"]
        try:
            if path in _PROBES:
                return self._app
            if ticket := request.query_params.get("ticket"):
                return await self._redeem(request, ticket)
            if await self._admits(request, _in_header(request), lambda login: None):
                return self._app
        except Unavailable:
            return PlainTextResponse("Roundtable's database does not answer, so no one can be signed in.", 503)
        if request.scope["method"] == "OPTIONS":  # A browser's preflight carries no password.
            return self._app
        if path.startswith(get_current_settings().server.api.base_path or "/api"):
            return JSONResponse({"exception_message": "Unauthorized", "detail": _FOR_ADMINS}, 401)
        return self._ui_with_password_form if self._password else PlainTextResponse(_FOR_ADMINS, 401)

    async def _ui_with_password_form(self, scope: Scope, receive: Receive, send: Send) -> None:
        """The UI's files hold no data. It asks for a password if this setting says that there is one."""
        with temporary_settings({PREFECT_SERVER_API_AUTH_STRING: self._password}):
            await self._app(scope, receive, send)

    async def _redeem(self, request: HTTPConnection, ticket: str) -> Response:
        response = RedirectResponse(f"./{quote(request.scope['path'].rpartition('/')[2])}", 303)
        with suppress(SignInNeeded):
            secret = await self._database.write(sessions.redeem, ticket)
            # Not strict: the click that brought the ticket may have been on another host name.
            response.set_cookie(_COOKIE, secret, httponly=True, samesite="lax", secure=request.url.scheme == "https")
        return response

    async def _serve_socket(self, socket: WebSocket, receive: Receive, send: Send, rest_on: RestOn) -> None:
        """Prefect's clients name themselves in their first message, so we take it, and then play it to Prefect."""
        with suppress(Unavailable, TimeoutError, WebSocketDisconnect):
            if await self._admits(socket, _in_header(socket), rest_on):
                return await self._app(socket.scope, receive, send)
            if "prefect" in socket.scope["subprotocols"]:
                await socket.accept("prefect")
                async with asyncio.timeout(_GREETING_SECONDS):
                    greeting = await socket.receive()
                if greeting["type"] == "websocket.disconnect":
                    return None
                if await self._admits(socket, _in_greeting(greeting), rest_on):
                    return await self._hand_over(socket.scope, greeting, receive, send)
        return await socket.close(_POLICY_VIOLATION, "Unauthorized")

    async def _hand_over(self, scope: Scope, greeting: Message, receive: Receive, send: Send) -> None:
        heard = [greeting, {"type": "websocket.connect"}]

        async def hear() -> Message:
            return heard.pop() if heard else await receive()

        async def say(message: Message) -> None:
            if message["type"] != "websocket.accept":
                await send(message)

        await self._app(scope, hear, say)

    async def _admits(self, request: HTTPConnection, given: str, rest_on: RestOn) -> bool:
        if any(hmac.compare_digest(given.encode(errors="replace"), each) for each in self._fixed):
            return True
        try:
            login = await self._login(request, given)
        except SignInNeeded:
            return False
        if not login.viewer.is_admin or (login.viewer == LOCAL_USER and self._password):
            return False
        rest_on(login)
        return True

    async def _login(self, request: HTTPConnection, given: str) -> Login:
        if not await self._users_exist():
            return Login(LOCAL_USER)
        # A page on another port of this host is sent our cookie too, and may frame the UI.
        is_own_page = is_same_origin(request.scope) and request.headers.get("sec-fetch-dest") != "iframe"
        if is_own_page and (cookie := request.cookies.get(_COOKIE)):
            with suppress(SignInNeeded):
                return await self._database.read(sessions.resume, cookie, "prefect")
        return await self._database.read(users.sign_in, given.rpartition(":")[2])

    async def _users_exist(self) -> bool:
        """Asked each time until there is one. While the database is down, none can be added."""
        if not self._has_users:
            try:
                exist = await self._database.read(users.exist_in_any_schema)
                self._has_users = self._has_users or exist  # A slow answer must not undo a later one.
            except Unavailable:
                if self._has_users is None:
                    raise
        return self._has_users


def _in_header(request: HTTPConnection) -> str:
    scheme, _, value = request.headers.get("authorization", "").partition(" ")
    try:
        return b64decode(value).decode() if scheme.lower() == "basic" else value
    except ValueError:
        return ""


def _in_greeting(message: Message) -> str:
    try:
        token = json.loads(message.get("text") or "")["token"]
        return str(token.encode().decode())
    except (ValueError, LookupError, TypeError, AttributeError):
        return ""
