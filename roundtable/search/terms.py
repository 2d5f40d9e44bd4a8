"""What is searched for: tokens, and pairs of neighbouring tokens.

A token is a Chinese character or a stemmed word, so no dictionary is needed, and the languages mix freely.
A traditional character counts as its simplified one.
"""

import re
import unicodedata
from functools import cache, lru_cache
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray
from opencc import OpenCC
from Stemmer import Stemmer

Terms = NDArray[np.uint64]

TERM_BITS = 48
BREAK = 0  # Stands for punctuation, which no pair crosses.

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003134f"
_CHARACTER = re.compile(f"[{_UNSPACED}]")
_NUMBER = r"\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+(?!\.?\d))?"
_TOKEN = re.compile(rf"[{_UNSPACED}]|(?:{_NUMBER})|[^\W\d_{_UNSPACED}]+|[,.;:!?|。、]")
_ACCENT_OR_POSSESSIVE = re.compile(r"[\u0300-\u036f]|['’]s\b")


def tokens(text: str) -> list[str]:
    plain = _ACCENT_OR_POSSESSIVE.sub("", unicodedata.normalize("NFKD", text).casefold())
    return _TOKEN.findall(unicodedata.normalize("NFC", plain))


def is_character(token: str) -> bool:
    return bool(_CHARACTER.match(token))


def simplified(text: str) -> str:
    """Character by character, so that a word comes out the same wherever it stands."""
    return "".join(map(_converter().convert, text)).replace("著", "着")  # Taiwan writes 著 for both.


@cache
def _converter() -> OpenCC:
    return OpenCC("t2s")


def singles(words: list[str]) -> Terms:
    return np.fromiter(map(_term, words), np.uint64, len(words))


def pairs(terms: Terms) -> Terms:
    """The term of each token with the next one; `BREAK` where either is one."""
    first, second = terms[:-1], terms[1:]
    mixed = (first * np.uint64(0x9E3779B97F4A7C15) + second * np.uint64(0xC2B2AE3D27D4EB4F)) >> (64 - TERM_BITS)
    return np.where((first == BREAK) | (second == BREAK), BREAK, mixed).astype(np.uint64)


@lru_cache(maxsize=200_000)
def _term(token: str) -> int:
    if not (token[0].isalnum() or is_character(token)):
        return BREAK
    if is_character(token):
        form = simplified(token)
    else:  # A stemmer of its own, since threads cannot share one.
        form = _plain_number(token) if token[0].isdigit() else Stemmer("english", 0).stemWord(token)
    return int.from_bytes(blake2b(form.encode(), digest_size=TERM_BITS // 8).digest())


def _plain_number(token: str) -> str:
    """So that 1,200.50 finds 1200.5, and 2024/3/5 finds 2024-03-05."""
    whole, _, decimals = token.replace(",", "").partition(".")
    return f"{whole.lstrip('0')}.{decimals.rstrip('0')}"
