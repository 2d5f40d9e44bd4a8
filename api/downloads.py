"""Answers that are files."""

from typing import Any
from urllib.parse import quote

from fastapi import Response

from api.errors import may_answer

_BYTES = "application/octet-stream"  # Whatever a user or a model wrote, no browser runs it.
DOWNLOAD_ROUTE: dict[str, Any] = {
    "response_class": Response,
    "responses": {200: {"content": {_BYTES: {"schema": {"type": "string", "format": "binary"}}}}, **may_answer(404)},
}


def download(
    content: str | bytes, name: str, media_type: str = _BYTES, *, ascii_name: str = "", is_inline: bool = False
) -> Response:
    """`ascii_name` is for clients that read no other, such as curl."""
    parts = ["inline" if is_inline else "attachment", ascii_name and f'filename="{ascii_name}"']
    disposition = "; ".join([*filter(None, parts), f"filename*=UTF-8''{quote(name, safe='')}"])
    headers = {"Content-Disposition": disposition, "X-Content-Type-Options": "nosniff"}
    return Response(content, media_type=media_type, headers=headers)
