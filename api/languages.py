"""The language that a request asks for, where it matters that it may ask for none."""

from typing import Annotated

from fastapi import Depends
from starlette.requests import HTTPConnection

from roundtable.language import Language


def asked_language(request: HTTPConnection) -> Language | None:
    asked = (request.query_params.get("language") or request.headers.get("accept-language", "")).lower()
    return "zh" if asked.startswith("zh") else "en" if asked.startswith("en") else None


AskedLanguage = Annotated[Language | None, Depends(asked_language)]
