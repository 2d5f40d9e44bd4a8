"""Every error leaves as `{detail, code}` with a fitting status."""

from http import HTTPMethod, HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.routing import Match

from roundtable import errors
from roundtable.record import Record, left_out_if_empty

_STATUSES: dict[type[Exception], int] = {
    errors.InvalidInput: 422,
    errors.TooLarge: 413,
    errors.SignInNeeded: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.TooMany: 429,
    errors.UpstreamFault: 502,
    errors.ConfigError: 503,
    errors.Unavailable: 503,
}
_FAULTS_SHOWN = 3
_PATTERNS = {
    r"^[\w-]{1,64}$": "must be 1 to 64 letters, digits, `-` or `_`",
    r"^[A-Za-z0-9_][A-Za-z0-9_.:@-]{0,127}$": (
        "must be 1 to 128 ASCII letters, digits or any of `_.:@-`, and begin with a letter, a digit or `_`"
    ),
    r"^[^\x00]*$": "cannot hold a NUL character",
}
_ANY_PATTERN = "is not written in the form that it needs"


class Problem(Record):
    detail: str
    code: str
    job_id: str | None = left_out_if_empty()  # The live job that is in the way.


def problem(status: int, detail: str, code: str, job_id: str | None = None) -> JSONResponse:
    return JSONResponse(Problem(detail=detail, code=code, job_id=job_id).model_dump(), status)


def may_answer(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """Spelled out, since FastAPI would document a `model` under the route's own media type."""
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Problem"}}}
    return {status: {"description": HTTPStatus(status).phrase, "content": content} for status in statuses}


def install(app: FastAPI) -> None:
    app.exception_handler(errors.RoundtableError)(_ours)
    app.exception_handler(RequestValidationError)(_invalid)
    app.exception_handler(HTTPException)(_http)
    app.exception_handler(Exception)(_unexpected)


async def _ours(request: Request, error: errors.RoundtableError) -> JSONResponse:
    status = next((_STATUSES[kind] for kind in type(error).__mro__ if kind in _STATUSES), 500)
    response = problem(status, str(error), error.code, error.job_id if isinstance(error, errors.DraftBusy) else None)
    if isinstance(error, errors.TooOften):
        response.headers["Retry-After"] = str(error.seconds)
    return response


async def _invalid(request: Request, error: RequestValidationError) -> JSONResponse:
    faults = [_in_words(fault) for fault in error.errors()[:_FAULTS_SHOWN]]
    return problem(422, "; ".join(faults), errors.InvalidInput.code)


def _in_words(fault: dict[str, Any]) -> str:
    if isinstance(fault.get("input"), bytes):
        return "The body must be JSON, sent with Content-Type: application/json"
    where = ".".join(str(part)[:60] for part in fault["loc"][1:]) or fault["loc"][0]
    if fault["type"] == "string_pattern_mismatch":
        return f"{where}: {_PATTERNS.get(fault['ctx']['pattern'], _ANY_PATTERN)}"
    is_blank = fault["type"] == "string_too_short" and fault["ctx"]["min_length"] == 1
    return f"{where}: {'must not be empty' if is_blank else fault['msg']}"


async def _http(request: Request, error: HTTPException) -> JSONResponse:
    response = problem(error.status_code, error.detail, HTTPStatus(error.status_code).name.lower())
    response.headers.update(error.headers or {})
    if error.status_code == HTTPStatus.METHOD_NOT_ALLOWED:
        # Starlette names only the methods of the first route at this path.
        response.headers["Allow"] = ", ".join(method for method in HTTPMethod if _is_served(request, method))
    return response


def _is_served(request: Request, method: str) -> bool:
    return any(route.matches({**request.scope, "method": method})[0] is Match.FULL for route in request.app.routes)


async def _unexpected(request: Request, error: Exception) -> JSONResponse:
    return problem(500, "Something went wrong on the server; its log has the cause.", "internal_error")
