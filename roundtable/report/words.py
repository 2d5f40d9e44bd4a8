"""The report's own words, which every format shares."""

from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from roundtable.language import Language
from roundtable.talk.turns import Vote


@cache
def words_in(language: Language) -> dict[str, Any]:
    path = Path(__file__).with_name("templates") / f"words.{language}.yaml"
    return dict(yaml.safe_load(path.read_bytes()))


def why_degraded(fault: str | None, language: Language) -> str:
    words = words_in(language)
    sentences = (words["degraded"], words["faults"].get(fault), words["rewrite_offer"])
    return ("" if language == "zh" else " ").join(filter(None, sentences))


def tally(vote: Vote | None, language: Language) -> str:
    """Such as "2 agree, 1 with a reservation". Each count has a form for one, and one for several."""
    words = words_in(language)
    if vote is None:
        return str(words["none_taken"])
    counts = Counter(ballot.stance or "none" for ballot in vote.ballots)
    parts = (forms[counts[kind] > 1].format(counts[kind]) for kind, forms in words["tally"].items() if counts[kind])
    return str(words["pause"].join(parts))
