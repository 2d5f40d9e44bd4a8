"""Who is making a request."""

from typing import Annotated

from fastapi import Depends

from roundtable.viewer import LOCAL_USER, Viewer


async def _viewer() -> Viewer:
    return LOCAL_USER


TheViewer = Annotated[Viewer, Depends(_viewer)]
