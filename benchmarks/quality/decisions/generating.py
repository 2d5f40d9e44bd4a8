"""Makes decisions. The gain is months × (the table's mean − the monthly cost) − the cost up front ± one clause."""

import math
import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

from benchmarks.quality.decisions.scoring import is_right
from roundtable.files import read_yaml
from roundtable.language import Language

# The clause stands near the top; or among forty others; or there, and against a note that gives the obvious answer.
Twist = Literal["plain", "buried", "trap"]

_WORDING = read_yaml(Path(__file__).with_name("wording.yaml"))
_LANGUAGES: tuple[Language, ...] = ("en", "zh")
_TWISTS: tuple[Twist, ...] = get_args(Twist)


@dataclass(frozen=True)
class Decision:
    id: str
    language: Language
    twist: Twist
    intent: str
    files: dict[str, str]
    gain: int  # Above zero, the right choice is to go ahead.


def decision(number: int, seed: int) -> Decision:
    """Any twelve in a row have each language, twist and choice equally often."""
    chance, language, twist = random.Random(f"{seed}-{number}"), _LANGUAGES[number % 2], _TWISTS[number % 3]
    words, sign = _WORDING[language], 1 if number % 12 < 6 else -1
    name = list(words["kinds"])[(number // 3 + number // 12) % len(words["kinds"])]
    kind, unit = words["kinds"][name], 10 if language == "zh" else 1
    months, monthly, upfront = (
        chance.choice((24, 36, 48)),
        unit * chance.randrange(2000, 6000, 50),
        unit * chance.randrange(20_000, 60_000, 500),
    )
    # Without the clause, a plain decision comes out the same, and the others the opposite.
    obvious = (sign if twist == "plain" else -sign) * unit * chance.randrange(12_000, 19_000)
    mean = monthly + round((upfront + obvious) / months / 10) * 10
    obvious = months * (mean - monthly) - upfront
    clause = round(abs(obvious) * chance.uniform(*((0.2, 0.4) if twist == "plain" else (2.3, 2.8))), -2) * (
        -1 if obvious > 0 else 1
    )
    while any(
        is_right(each, abs(obvious + clause)) for each in (upfront, monthly, mean)
    ):  # It must not be there to copy.
        clause += math.copysign(500 * unit, clause)
    figures = {"months": months, "monthly": f"{monthly:,}", "upfront": f"{upfront:,}", "clause": f"{abs(clause):,.0f}"}
    deciding = kind["cost" if clause < 0 else "rebate"].format(**figures)
    files = {
        kind["contract"]: _contract(words, kind["term"].format(**figures), deciding, twist, chance),
        kind["table"][0]: _table(words["months"], kind["table"][1:], mean, unit, chance),
    }
    if twist == "trap":
        files[words["note"]["file"]] = words["note"]["gain" if obvious > 0 else "loss"].format(
            amount=f"{abs(obvious):,}"
        )
    intent = words["ask"].format(question=kind["question"], months=months)
    return Decision(f"{number:03}-{language}-{name}-{twist}", language, twist, intent, files, int(obvious + clause))


def _contract(words: dict[str, Any], term: str, deciding: str, twist: Twist, chance: random.Random) -> str:
    space = " " if term.isascii() or "£" in term else ""
    others = [
        subject + space + duty
        for subject in words["boilerplate"]["subjects"]
        for duty in words["boilerplate"]["duties"]
    ]
    clauses = chance.sample(others, 2 if twist == "plain" else len(others))
    clauses.insert(0 if twist == "plain" else chance.randrange(15, 35), deciding)
    return "\n\n".join(
        words["clause"].format(number=number, text=text) for number, text in enumerate([term, *clauses], 1)
    )


def _table(months: list[str], header: list[str], mean: int, unit: int, chance: random.Random) -> str:
    swings = [unit * chance.randrange(100, 900, 10) for _ in range(len(months) // 2)]
    amounts = chance.sample([mean + side * swing for swing in swings for side in (-1, 1)], len(months))
    return "\n".join([",".join(header), *(f"{month},{amount}" for month, amount in zip(months, amounts, strict=True))])
