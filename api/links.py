"""Where the links that we hand out begin."""

from typing import Annotated

from fastapi import Depends, Request

from api.service import TheService


async def _public_url(request: Request, service: TheService) -> str:
    """Behind a proxy, a page's Origin tells whether it came by TLS."""
    own = str(request.base_url).rstrip("/")
    origin = request.headers.get("origin", "")
    return service.settings.public_url or (origin if origin.partition("://")[2] == own.partition("://")[2] else own)


PublicUrl = Annotated[str, Depends(_public_url)]
