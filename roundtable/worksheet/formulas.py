"""Turns a formula over names into one over cells. The engine's own tokenizer reads it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from formualizer import TokenizerError, TokenSubType, TokenType, tokenize

from roundtable.errors import InvalidInput
from roundtable.worksheet.lines import Line

PERIOD = "t"
# None of them reads a file, the network, the clock or chance, names a cell by text, or makes more than one value.
FUNCTIONS = frozenset(
    re.split(
        " ",
        "ABS AND AVERAGE AVERAGEIF CEILING CHOOSE COUNT COUNTIF CUMIPMT CUMPRINC DB DDB EFFECT EXP FALSE FLOOR FV IF "
        "IFERROR IFS INDEX INT IPMT IRR LARGE LN LOG LOG10 MATCH MAX MEDIAN MIN MIRR MOD NOMINAL NOT NPER NPV OR PMT "
        "POWER PPMT PREV PRODUCT PV RATE ROUND ROUNDDOWN ROUNDUP SIGN SLN SMALL SQRT STDEV SUM SUMIF SUMPRODUCT "
        "SWITCH SYD TRUE TRUNC XOR",
    )
)
_COMPARING = re.compile(r"[<>=]|\b(?:AND|OR|NOT|XOR|TRUE|FALSE)\b", re.IGNORECASE)

_Token = tuple[TokenType, TokenSubType, str]
Address = Callable[[Line, int | None], str]  # Of a row's value in a period; or else of a whole line.


class FormulaError(InvalidInput):
    """Goes back to the seat that wrote it."""


class Name(NamedTuple):
    text: str


class Previous(NamedTuple):
    name: str
    start: "Parts"


Parts = Sequence[str | Name | Previous]


@dataclass(frozen=True)
class Formula:
    parts: Parts
    now: frozenset[str]  # The keys of the lines that it reads, in its own period if it is a row.
    earlier: frozenset[str]  # Those of the rows that it reads a period earlier.

    @property
    def names(self) -> frozenset[str]:
        return self.now | self.earlier


@lru_cache(maxsize=2048)
def read_formula(text: str) -> Formula:
    parts, _ = _parts(iter(_tokens(text)), inside=False)
    # Sums pass over TRUE and FALSE, so a test gives 1 or 0.
    parts = ["1*(", *parts, ")"] if _COMPARING.search(text) and not text.upper().startswith("IF") else parts
    now, earlier = set(), set()
    waiting = list(parts)
    while waiting:
        match waiting.pop():
            case Name(name) if name.casefold() != PERIOD:
                now.add(name.casefold())
            case Previous(name, start):
                earlier.add(name.casefold())
                waiting += start
    return Formula(parts, frozenset(now), frozenset(earlier))


def _tokens(formula: str) -> list[_Token]:
    try:
        return [(each.token_type, each.subtype, each.value) for each in tokenize(f"={formula}") if each]
    except TokenizerError:
        raise FormulaError("cannot be read as a formula: look at its brackets and quotes") from None


def _parts(tokens: Iterator[_Token], *, inside: bool) -> tuple[Parts, str]:
    """`inside` PREV, up to the end of an argument, with the sign that ends it."""
    parts: list[str | Name | Previous] = []
    opened: list[TokenType] = []
    for kind, role, text in tokens:
        if inside and not opened and (role == TokenSubType.Close or kind == TokenType.Sep):
            return parts, text
        if kind == TokenType.Func and text.upper() == "PREV(":
            parts.append(_previous(tokens))
            continue
        _check(kind, role, text, opened)
        opened = [*opened, kind] if role == TokenSubType.Open else opened[:-1] if role == TokenSubType.Close else opened
        is_name = role == TokenSubType.Range
        parts.append(Name(text) if is_name else text.upper() if kind == TokenType.Func else text)
    return parts, ""


def _check(kind: TokenType, role: TokenSubType, text: str, opened: Sequence[TokenType]) -> None:
    if kind == TokenType.Func and role == TokenSubType.Open and text[:-1].upper() not in FUNCTIONS:
        raise FormulaError(f"{text[:-1][:40]} is not among the functions, which are: {' '.join(sorted(FUNCTIONS))}")
    if text == "," and (not opened or opened[-1] == TokenType.Paren):
        raise FormulaError("has a comma outside a function: write numbers without one, as 1200")
    if role == TokenSubType.Error or text in (":", "@", "#"):
        raise FormulaError(f"cannot use {text}")


def _previous(tokens: Iterator[_Token]) -> Previous:
    first, ending = _parts(tokens, inside=True)
    start, ending = _parts(tokens, inside=True) if ending == "," else (["0"], ending)
    match [part for part in first if not (isinstance(part, str) and part.isspace())]:
        case [Name(name)] if ending == ")" and start:
            return Previous(name, start)
    raise FormulaError("PREV takes a row's name and its value before the first period, as in PREV(balance, opening)")


def over_cells(line: Line, period: int | None, lines: Mapping[str, Line], address: Address) -> str:
    """For one period of a row, or for a line that is not one."""

    def known(name: str) -> Line:
        if (other := lines.get(name.casefold())) is None:
            raise FormulaError(f"there is no line named {name[:60]}")
        if period and other.periods and other.periods < period:
            raise FormulaError(f"has {line.periods} periods, but {other.name} has only {other.periods}")
        return other

    def written(part: str | Name | Previous) -> str:
        match part:
            case str():
                return part
            case Name(name) if name.casefold() != PERIOD:
                return address(other := known(name), period if other.periods else None)
            case _ if period is None:
                raise FormulaError("uses t or PREV, and so needs `periods`")
            case Previous(name, start):
                if not known(name).periods:
                    raise FormulaError(f"PREV needs a row, and {name} has no periods")
                return address(known(name), period - 1) if period > 1 else f"({''.join(map(written, start))})"
        return str(period)

    return "=" + "".join(map(written, read_formula(line.formula or "").parts))


def renamed(formula: str, names: Mapping[str, str]) -> str:
    """`names` are the new ones, by the key of the old."""
    return "".join(
        names.get(text.casefold(), text) if role == TokenSubType.Range else text for _, role, text in _tokens(formula)
    )


def ancestors(key: str, lines: Mapping[str, Line], *, in_one_period: bool = False) -> set[str]:
    """The keys of all the lines that it rests on. Its own is among them if it rests on itself."""
    found: set[str] = set()
    waiting = [key]
    while waiting:
        if (line := lines.get(waiting.pop())) and line.formula:
            formula = read_formula(line.formula)
            waiting += (new := (formula.now if in_one_period else formula.names) - found)
            found |= new
    return found
