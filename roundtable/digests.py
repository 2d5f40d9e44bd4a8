"""Tokens, links and sessions are 256 random bits, so a plain digest of one is as safe to store as a slow one."""

import hashlib
import secrets


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
