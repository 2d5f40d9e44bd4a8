"""A JSON answer that may be long in coming. A proxy cuts a silent response, and JSON may begin with white space."""

import asyncio
import json
from collections.abc import AsyncIterator, Coroutine
from typing import Any

from fastapi.responses import JSONResponse, Response, StreamingResponse

from api.streams.langgraph import failure
from roundtable.errors import RoundtableError

BEAT_SECONDS = 10


async def late_json(answer: Coroutine[Any, Any, dict[str, Any]], headers: dict[str, str]) -> Response:
    """Until the first beat, an error still has its own status. After it, it comes as `__error__`."""
    coming = asyncio.create_task(answer)

    async def body() -> AsyncIterator[str]:
        try:
            while not coming.done():
                yield "\n"
                await asyncio.wait([coming], timeout=BEAT_SECONDS)
            yield json.dumps(coming.result(), ensure_ascii=False)
        except RoundtableError as error:
            yield json.dumps({"__error__": failure("RunFailed", str(error))})
        finally:
            coming.cancel()

    try:
        await asyncio.wait([coming], timeout=BEAT_SECONDS)
    except BaseException:
        coming.cancel()
        raise
    if coming.done():
        return JSONResponse(coming.result(), headers=headers)
    return StreamingResponse(body(), media_type="application/json", headers=headers)
