"""Passwords, kept as Argon2id hashes."""

import asyncio
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Annotated

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from pydantic import StringConstraints

from roundtable.digests import new_secret
from roundtable.limits import MAX_PASSWORD_CHARS, MIN_PASSWORD_CHARS

Password = Annotated[str, StringConstraints(max_length=MAX_PASSWORD_CHARS)]
NewPassword = Annotated[str, StringConstraints(min_length=MIN_PASSWORD_CHARS, max_length=MAX_PASSWORD_CHARS)]

_HASHER = PasswordHasher()
_hashing = ThreadPoolExecutor(1, "passwords")  # Each hash takes 64 MB and a core, and anyone can ask for one.


async def hashed(password: str) -> str:
    return await asyncio.get_running_loop().run_in_executor(_hashing, _HASHER.hash, _as_typed(password))


async def matches(password: str, stored: str | None) -> bool:
    """It takes as long with none stored, or the time would tell which names exist."""

    def verify() -> bool:
        try:
            return _HASHER.verify(stored or _decoy(), _as_typed(password))
        except VerificationError:
            return False

    return await asyncio.get_running_loop().run_in_executor(_hashing, verify)


def _as_typed(password: str) -> str:
    """A Chinese keyboard may give full-width letters and digits."""
    return unicodedata.normalize("NFKC", password)


@cache
def _decoy() -> str:
    return _HASHER.hash(new_secret())
