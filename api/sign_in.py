"""Who is making a request."""

from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import APIKeyCookie, APIKeyHeader, HTTPAuthorizationCredentials, HTTPBearer

from api.service import TheService
from db import users
from roundtable.errors import Forbidden
from roundtable.loopback import is_same_origin
from roundtable.viewer import Viewer

COOKIE = "roundtable_token"


async def _viewer(
    request: Request,
    service: TheService,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
    api_key: Annotated[str | None, Depends(APIKeyHeader(name="X-Api-Key", auto_error=False))],
    cookie: Annotated[str | None, Depends(APIKeyCookie(name=COOKIE, auto_error=False))],
) -> Viewer:
    token = bearer.credentials if bearer else api_key
    if not token and cookie:
        require_own_page(request)
    return await service.database.read(users.sign_in, token or cookie)


def require_own_page(request: Request) -> None:
    """SameSite does not tell our pages from those on another port or a sibling domain."""
    if not is_same_origin(request.scope):
        raise Forbidden(
            "The login cookie works only from this service's own pages. A proxy must pass the Host header on.",
            code="foreign_origin",
        )


TheViewer = Annotated[Viewer, Depends(_viewer)]


async def _admin(viewer: TheViewer) -> None:
    if not viewer.is_admin:
        raise Forbidden("Only an admin may do this.")


SIGNED_IN = Depends(_viewer)
ADMINS_ONLY = Depends(_admin)
