"""The login cookie, for browsers: an event stream or a framed report cannot send a header."""

from fastapi import APIRouter, Request, Response

from api.service import TheService
from api.sign_in import COOKIE, TheViewer, require_own_page
from db import users
from flows.runtime.connection import ui_url
from roundtable.record import Record
from roundtable.talk.seating import Name
from roundtable.viewer import LOCAL_USER, Viewer

router = APIRouter(prefix="/api/session", tags=["session"])

_COOKIE_SECONDS = 30 * 24 * 3600


class Credentials(Record):
    token: Name


class SessionView(Record):
    user_id: str
    admin: bool
    sign_in_enabled: bool
    prefect_ui_url: str | None


@router.get("")
async def get_session(viewer: TheViewer) -> SessionView:
    return _view(viewer)


@router.post("")
async def sign_in(service: TheService, request: Request, response: Response, given: Credentials) -> SessionView:
    require_own_page(request)
    viewer = await service.database.read(users.sign_in, given.token)
    if viewer != LOCAL_USER:
        secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
        response.set_cookie(COOKIE, given.token, _COOKIE_SECONDS, secure=secure, httponly=True, samesite="strict")
    return _view(viewer)


@router.delete("", status_code=204)
async def sign_out(response: Response) -> None:
    response.delete_cookie(COOKIE, httponly=True, samesite="strict")


def _view(viewer: Viewer) -> SessionView:
    return SessionView(
        user_id=viewer.id, admin=viewer.is_admin, sign_in_enabled=viewer != LOCAL_USER, prefect_ui_url=ui_url()
    )
