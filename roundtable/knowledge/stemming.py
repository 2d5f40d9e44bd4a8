"""Takes the endings off English words, so that `approved` finds `approval`. A stem need not be a word."""

import re

_SHORTEST = 3
_LONGEST_WORD = 40
# Each step takes off one ending, if enough is left.
_STEPS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=..)ie[sd]$", "y"),
        (r"(?<=..[^sui])s$", ""),
        (r"(?<=....)ly$", ""),
        (r"^(.*[aeiouy].*?)(?<=...)(?:ing|(?<!e)ed)$", r"\1"),
        (r"(?<=....)(?:ational|ation|ator|ate|at|ment|ness|ity|ance|ence|ancy|ency|ant|ent|ical|ism|ist|able)$", ""),
        (r"(?<=....)(?:ion|ive|ous|ful|i[sz]e?|al|ic|er|or|an)$", ""),
        (r"(?<=...)[eyi]$", ""),
        (r"(?<=..)([b-df-hj-np-rtv-z])\1$", r"\1"),
    )
]


def stem(word: str) -> str:
    if word.isascii() and _SHORTEST < len(word) <= _LONGEST_WORD:
        for ending, replacement in _STEPS:
            word = ending.sub(replacement, word)
    return word
