"""The two languages that the product's own words come in."""

import re
from typing import Literal

Language = Literal["zh", "en"]

_HAN = re.compile(r"[\u3400-\u9fff]")
_KANA = re.compile(r"[\u3040-\u30ff]")
_LATIN_WORD = re.compile(r"[A-Za-z]+")


def language_of(text: str) -> Language:
    """Chinese writers borrow English terms freely, so Han characters are weighed against whole words."""
    han = len(_HAN.findall(text))
    is_japanese = len(_KANA.findall(text)) * 5 > han
    return "zh" if han and han >= len(_LATIN_WORD.findall(text)) and not is_japanese else "en"
