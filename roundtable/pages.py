"""The web app's addresses that we hand out. A secret stands after the `#`, which a browser sends to no one."""

from urllib.parse import quote


def join_page(secret: str) -> str:
    return f"/join#{secret}"


def shared_page(token: str) -> str:
    return f"/shared#{token}"


def draft_page(draft_id: str, step: int) -> str:
    return f"/drafts/{quote(draft_id, safe='')}/{step}"


def decision_page(draft_id: str) -> str:
    return f"/decisions/{quote(draft_id, safe='')}"
