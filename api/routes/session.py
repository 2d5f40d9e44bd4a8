"""Sessions, for browsers: an event stream, a framed report or a link to Prefect cannot send a header."""

from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from api.guards.sign_in import ADMINS_ONLY, COOKIE, TheLogin, TheViewer, require_own_page
from api.service import Service, TheService
from db.people import sessions, users
from flows.runtime.prefect_api.connection import is_embedded, ui_url
from roundtable.record import Record
from roundtable.talk.seating import Name
from roundtable.viewer import LOCAL_USER, Viewer

router = APIRouter(prefix="/api/session", tags=["session"])


class Credentials(Record):
    token: Name


class SessionView(Record):
    user_id: str
    admin: bool
    sign_in_enabled: bool
    prefect_ui_url: str | None


@router.get("")
async def get_session(service: TheService, request: Request, viewer: TheViewer) -> SessionView:
    """`prefectUiUrl` is null but for admins. Any path of the Prefect UI may be put after it."""
    return _view(service, request, viewer)


@router.post("")
async def sign_in(service: TheService, request: Request, response: Response, given: Credentials) -> SessionView:
    """Sets a cookie that names a new session, which lasts 30 days."""
    require_own_page(request)
    login = await service.database.read(users.sign_in, given.token)
    if login.viewer != LOCAL_USER:
        await _end_session(service, request)
        secret = await service.database.write(sessions.begin, login, "app")
        seconds = int(sessions.LIFETIME.total_seconds())
        secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
        response.set_cookie(COOKIE, secret, seconds, secure=secure, httponly=True, samesite="strict")
    return _view(service, request, login.viewer)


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


async def _end_session(service: Service, request: Request) -> None:
    if secret := request.cookies.get(COOKIE):
        await service.database.write(sessions.end, secret)


def _needs_ticket(service: Service, viewer: Viewer) -> bool:
    return viewer != LOCAL_USER and is_embedded(service.settings)


def _view(service: Service, request: Request, viewer: Viewer) -> SessionView:
    prefect = str(request.url_for("open_prefect", page="")) if _needs_ticket(service, viewer) else ui_url()
    return SessionView(
        user_id=viewer.id,
        admin=viewer.is_admin,
        sign_in_enabled=viewer != LOCAL_USER,
        prefect_ui_url=prefect if viewer.is_admin else None,
    )
