"""Sessions, for browsers: an event stream, a framed report or a link to Prefect cannot send a header."""

from urllib.parse import quote

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import Field

from api.errors import may_answer
from api.guards.sign_in import ADMINS_ONLY, COOKIE, TheLogin, TheViewer, require_own_page
from api.service import Service, TheService
from db.people import invites, sessions, users
from db.people.invites import Invite
from flows.runtime.prefect_api.connection import is_embedded, ui_url
from roundtable import passwords
from roundtable.errors import Forbidden, SignInNeeded
from roundtable.passwords import NewPassword, Password
from roundtable.record import Record
from roundtable.talk.seating import Name
from roundtable.viewer import LOCAL_USER, Login, Viewer

router = APIRouter(prefix="/api/session", tags=["session"])

_OWN_PAGE = Depends(require_own_page)


class ByToken(Record):
    token: Name


class ByPassword(Record):
    name: Name
    password: Password


class Invitation(Record):
    invite: Name


class Acceptance(Invitation):
    password: NewPassword


class FirstAdmin(Record):
    name: Name
    password: NewPassword


class PasswordChange(Record):
    password: NewPassword
    current: Password = Field(default="", description="Needed if the user has one.")


class SessionView(Record):
    user_id: str
    admin: bool
    sign_in_enabled: bool
    has_password: bool
    prefect_ui_url: str | None


@router.get("")
async def get_session(service: TheService, request: Request, viewer: TheViewer) -> SessionView:
    """`prefectUiUrl` is null but for admins. Any path of the Prefect UI may be put after it."""
    return await _view(service, request, viewer)


@router.post("", dependencies=[_OWN_PAGE], responses=may_answer(429))
async def sign_in(
    service: TheService, request: Request, response: Response, given: ByToken | ByPassword
) -> SessionView:
    """Sets a cookie that names a new session, which lasts 30 days."""
    login: Login | None
    if isinstance(given, ByToken):
        login = await service.database.read(users.sign_in, given.token)
    elif (login := await _login_by(service, request, given.name, given.password)) is None:
        raise SignInNeeded("The name or the password is wrong.")
    return await _begin(service, request, response, login)


@router.post("/invite", responses=may_answer(404))
async def open_invite(service: TheService, given: Invitation) -> Invite:
    """Whom it is for. The secret comes in the body, which no proxy logs."""
    return await service.database.read(invites.get, given.invite)


@router.post("/join", dependencies=[_OWN_PAGE], responses=may_answer(404))
async def accept_invite(service: TheService, request: Request, response: Response, given: Acceptance) -> SessionView:
    """Sets the password and signs in. The invitation then works no more."""
    await open_invite(service, given)  # So that a stranger cannot have us hash for nothing.
    login = await service.database.write(invites.accept, given.invite, await passwords.hashed(given.password))
    return await _begin(service, request, response, login)


@router.post("/first-admin", dependencies=[ADMINS_ONLY, _OWN_PAGE], responses=may_answer(409))
async def add_first_admin(service: TheService, request: Request, response: Response, given: FirstAdmin) -> SessionView:
    """Switches sign-in on for good. The admin takes over all records, and is signed in."""
    password_hash = await passwords.hashed(given.password)
    request.state.rest_on(None)  # Its own login is about to end.
    login = await service.database.write(users.add_first_admin, given.name, password_hash)
    return await _begin(service, request, response, login)


@router.put("/password", status_code=204, responses=may_answer(404, 429))
async def change_password(service: TheService, request: Request, login: TheLogin, given: PasswordChange) -> None:
    """Ends the user's other sessions. Their tokens stay."""
    has_one = await service.database.read(users.password_hash, login.viewer.id)
    if has_one and not await _login_by(service, request, login.viewer.id, given.current):
        raise Forbidden("The present password is wrong.", code="wrong_password")
    await service.database.write(users.set_password, login, await passwords.hashed(given.password))


@router.delete("", status_code=204)
async def sign_out(service: TheService, request: Request, response: Response) -> None:
    """Ends the cookie's session, with its open streams and its access to Prefect."""
    await _end_session(service, request)
    response.delete_cookie(COOKIE, httponly=True, samesite="strict")


@router.get("/prefect{page:path}", dependencies=[ADMINS_ONLY], include_in_schema=False)
async def open_prefect(service: TheService, login: TheLogin, page: str) -> Response:
    """Our cookie would not reach Prefect under another host name, so it is handed a ticket for one of its own."""
    address = f"{ui_url()}/{quote(page.lstrip('/'))}"
    if _needs_ticket(service, login.viewer):
        address += f"?ticket={await service.database.write(sessions.begin, login, 'ticket')}"
    return RedirectResponse(address, 303)


async def _login_by(service: Service, request: Request, name: str, password: str) -> Login | None:
    stored = await service.database.write(users.begin_guess, name, request.client.host if request.client else "")
    if await passwords.matches(password, stored) and stored:
        return await service.database.write(users.guessed, name, stored)
    return None


async def _begin(service: Service, request: Request, response: Response, login: Login) -> SessionView:
    if login.viewer != LOCAL_USER:
        await _end_session(service, request)
        secret = await service.database.write(sessions.begin, login, "app")
        seconds = int(sessions.LIFETIME.total_seconds())
        secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
        response.set_cookie(COOKIE, secret, seconds, secure=secure, httponly=True, samesite="strict")
    return await _view(service, request, login.viewer)


async def _end_session(service: Service, request: Request) -> None:
    if secret := request.cookies.get(COOKIE):
        await service.database.write(sessions.end, secret)


def _needs_ticket(service: Service, viewer: Viewer) -> bool:
    return viewer != LOCAL_USER and is_embedded(service.settings)


async def _view(service: Service, request: Request, viewer: Viewer) -> SessionView:
    prefect = str(request.url_for("open_prefect", page="")) if _needs_ticket(service, viewer) else ui_url()
    return SessionView(
        user_id=viewer.id,
        admin=viewer.is_admin,
        sign_in_enabled=viewer != LOCAL_USER,
        has_password=bool(await service.database.read(users.password_hash, viewer.id)),
        prefect_ui_url=prefect if viewer.is_admin else None,
    )
