"""Reads one side of a sum, with the labels between its terms, and computes it."""

import math
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from roundtable.figures.tokens import Number, Token

_MOST_WORDS = 4
_LONGEST_HAN_LABEL = 8
# With one of these, a label does arithmetic of its own, or is no label at all.
_NO_LABEL = re.compile(
    r"^(?:and|or|but|so|if|not|no|then|than|to|with|without|after|before|for|over|under|at|by|on|less|more|up|incl\w*"
    r"|excl\w*|half|twice|double|triple|third|squared|cubed|root|dozen|hundred|lakh|crore|mod|discounted|compounded"
    r"|annuali[sz]ed|[b-z])$|[后含再折半和与或扣不超至到多余]|^成(?!本)|^[二三四五六七八九百]$|的.*[倍分]|平方$|次方"
)
_OPERATIONS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": math.pow,
}


class Unclear(Exception):
    """What is written is no sum, or could be more than one."""


@dataclass(frozen=True)
class Term:
    """A number, or an operator and its two sides. `start` and `end` count tokens."""

    start: int
    end: int
    number: Number | None = None
    operator: str = ""
    sides: tuple["Term", ...] = ()
    sign: int = 1
    is_bracketed: bool = False

    def parts(self) -> Iterator["Term"]:
        yield self
        for side in self.sides:
            yield from side.parts()

    @property
    def numbers(self) -> list[Number]:
        return [part.number for part in self.parts() if part.number]

    @property
    def operators(self) -> list[str]:
        return [part.operator for part in self.parts() if part.operator]

    @property
    def is_percentage(self) -> bool:
        """Percentages that are added, averaged or multiplied by a count."""
        if self.number:
            return self.number.share != 1
        left, right = (side.is_percentage for side in self.sides)
        return {"/": left and not right, "*": left or right, "^": False}.get(self.operator, left and right)


class Interval(NamedTuple):
    value: float
    low: float
    high: float

    def times(self, factor: float) -> "Interval":
        return Interval(self.value * factor, *sorted((self.low * factor, self.high * factor)))


def computed(term: Term, read: Callable[[Term], Interval]) -> Interval:
    if term.number:
        return read(term).times(term.sign)
    left, right = (computed(side, read) for side in term.sides)
    operate = _OPERATIONS[term.operator]
    try:
        value, ends = operate(left.value, right.value), [operate(a, b) for a in left[1:] for b in right[1:]]
    except (ArithmeticError, ValueError):
        raise Unclear from None
    if not all(abs(each) < 1e30 for each in (value, *ends)):
        raise Unclear
    return Interval(value, min(value, *ends), max(value, *ends)).times(term.sign)


class Reader:
    """Reads the longest expression that begins at `start`, and is then `at` the token after its last label."""

    def __init__(self, tokens: Sequence[Token], start: int, limit: int) -> None:
        self._tokens, self._limit = tokens, limit
        self.at = start

    def expression(self) -> Term:
        term = self._product()
        while found := self._operand("+-", self._product):
            sign, right = found
            if right.operator and not right.is_bracketed and self._is_spoken(right):
                raise Unclear  # "2 plus 3 times 4" is as often 20 as 14.
            term = Term(term.start, right.end, operator=sign, sides=(term, right))
        return term

    def _product(self) -> Term:
        term = self._power()
        while found := self._operand("*/", self._power):
            term = Term(term.start, found[1].end, operator=found[0], sides=(term, found[1]))
        return term

    def _power(self) -> Term:
        term = self._signed()
        if found := self._operand("^", self._signed):
            base = replace(term, sign=1)
            return Term(term.start, found[1].end, operator="^", sides=(base, found[1]), sign=term.sign)
        return term

    def _operand(self, signs: str, read: Callable[[], Term]) -> tuple[str, Term] | None:
        token, before = self._next, self.at
        if not (token and token.operator and token.operator in signs):
            return None
        self.at += 1
        self._skip_words()
        if not (self._next and self._next.kind in ("number", "open", "fraction", "operator")):
            self.at = before
            return None
        return token.operator, read()

    def _signed(self) -> Term:
        start, token = self.at, self._next
        is_signed = bool(token and token.text in ("-", "+", "minus"))
        self.at += is_signed
        term = self._atom()
        self._skip_labels()
        return replace(term, start=start, sign=term.sign * (-1 if token and token.operator == "-" else 1))

    def _atom(self) -> Term:
        start, token = self.at, self._next
        self.at += 1
        if token and token.kind == "number":
            return Term(start, self.at, token.number)
        if token and token.kind == "fraction":
            sides = tuple(replace(self._atom(), is_bracketed=False) for _ in "ab")
            return Term(start, self.at, operator="/", sides=sides, is_bracketed=True)
        if not token or token.kind != "open":
            raise Unclear
        self._skip_words()
        inner, close = self.expression(), self._next
        if not close or close.kind != "close":
            raise Unclear
        self.at += 1
        if close.number and inner.number:
            inner = replace(inner, number=replace(inner.number, scale=close.number.scale, share=close.number.share))
        elif close.number:
            raise Unclear
        return replace(inner, start=start, end=self.at, is_bracketed=bool(inner.operator) or token.text == "(")

    def _skip_labels(self) -> None:
        self._skip_words()
        if self._next and self._next.kind == "open":
            ahead = self._tokens[self.at + 1 : min(self.at + _MOST_WORDS + 2, self._limit)]
            length = next((index for index, each in enumerate(ahead) if each.kind not in ("word", "number")), 0)
            is_note = any(each.number is None or each.number.is_year for each in ahead[:length])
            is_citation = self._next.text == "[" and length == 1
            if (is_note or is_citation) and ahead[length].kind == "close":
                self.at += length + 2

    def _skip_words(self) -> None:
        for _ in range(_MOST_WORDS):
            if self._next and is_label(self._next):
                self.at += 1

    def _is_spoken(self, product: Term) -> bool:
        between = self._tokens[product.sides[0].end : product.sides[1].start]
        return any(each.operator and each.text[0].isalpha() and each.text not in ("x", "of") for each in between)

    @property
    def _next(self) -> Token | None:
        return self._tokens[self.at] if self.at < self._limit else None


def is_label(token: Token) -> bool:
    is_short = token.text.isascii() or len(token.text) <= _LONGEST_HAN_LABEL
    return token.kind == "word" and is_short and not _NO_LABEL.search(token.text)
