"""Finds the sums in prose, and checks them. What is unclear is left alone: a false mark is worse than a miss."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from roundtable.figures.comparing import Comparison, compare, refuse_mixed_percentages
from roundtable.figures.corrections import Correction
from roundtable.figures.expressions import Reader, Term, Unclear, is_label
from roundtable.figures.signs import LOSS
from roundtable.figures.tokens import IS_ABOUT, Token, tokens_of, without_markup
from roundtable.figures.units import units_in

_MOST_TOKENS = 120  # Of one side. It keeps the time linear in the text.
_REACH = 5  # In tokens: how far before a sum something may still be part of it.
_NEAR, _LEAD_IN = 30, 14  # In characters.
_TIMES_IN_A_TIME = (4, 7, 12, 24, 30, 52, 360, 365)
_LINKS = re.compile(r"^(?:at|of|each|per|for|and|with|by|to|on|from|over)$|[每的按和到至各加减扣]")
_ACTS_ON_IT = re.compile(r"^(?:half|twice|double|triple|third|root|log|ln|mod)$|一半|两倍|根号")
_COMPARES = re.compile(r"^(?:of|more|less|fewer|above|below|over|under|short|higher|lower|too|times|x)$|^[的倍]")
_GOES_ON = re.compile(r"^(?:r|remainder|to|or|and)$|^[余至到或]$")
_INEXACT = re.compile(r"^(?:多|余|以上|以下|以内|出头|半|折|成(?!本)|[一二三四五六七八九百]$|lakh|crore|dozen|hundred)")
_HAN_UNIT = re.compile(r"[美欧港日]?元|英镑|个月|小时|[块天年周人倍家]")
_ADJECTIVE = re.compile(r"\d+-[a-z]{3}")  # A 3-year cost.
_DIGITS = re.compile(r"\d[\d,]*(?:\.\d+)?|\.\d+")


class Sum(NamedTuple):
    text: str
    result: str  # As it is written, with its sign and currency.
    correction: Correction | None


def corrections_in(text: str) -> tuple[Correction, ...]:
    return tuple(dict.fromkeys(each.correction for each in sums_in(text) if each.correction))


def sums_in(text: str) -> list[Sum]:
    """Those that could be checked, right or wrong."""
    return list(_Prose(text).sums()) if re.search(r"\d", text) else []


class _Link(NamedTuple):
    """Two sides, and the index of the token that equates them."""

    left: Term
    right: Term
    sign: int


class _Prose:
    def __init__(self, written: str) -> None:
        self._written = written
        self._text, self._places = without_markup(written)
        edge = [Token("stop", "", len(self._text), len(self._text))]
        self._tokens = [Token("stop", "", 0, 0), *tokens_of(self._text), *edge * 3]
        self._results: set[int] = set()  # The tokens that end a result, and so belong to no later sum.

    def sums(self) -> Iterator[Sum]:
        for chain in self._chains():
            with suppress(Unclear):
                yield from self._checked(chain)
        for link in self._asides():
            with suppress(Unclear):
                yield self._sum(link, link.right, link.left, self._compared(link))

    def _chains(self) -> Iterator[list[_Link]]:
        bounds = [at for at, each in enumerate(self._tokens) if each.kind in ("equals", "stop", "colon")]
        chain: list[_Link] = []
        carried: Term | None = None  # The last right side, if it reaches the next sign.
        for before, sign, after in zip(bounds, bounds[1:], bounds[2:], strict=False):
            if self._tokens[sign].kind != "equals":
                continue
            left, carried = carried, None
            if not left:
                yield chain
                chain = []
            with suppress(Unclear):
                left = left or self._ending_at(before + 1, sign)
                right, end = self._starting_at(sign + 1, after)
                chain.append(_Link(left, right, sign))
                self._results.add(right.end - 1)
                carried = right if end == after and self._tokens[after].kind == "equals" else None
        yield chain

    def _asides(self) -> Iterator[_Link]:
        """As in `£4,550 (£4,200 + £350)`."""
        tokens = self._tokens
        for at, token in enumerate(tokens):
            if token.text != "(":
                continue
            place = at - 2 if is_label(tokens[at - 1]) else at - 1
            if tokens[place].kind != "number" or tokens[place - 1].operator or place in self._results:
                continue
            with suppress(Unclear):
                reader = Reader(tokens, at + 1, min(at + _MOST_TOKENS, len(tokens)))
                inner = reader.expression()
                if inner.operator and tokens[reader.at].kind == "close" and tokens[reader.at + 1].kind != "equals":
                    yield _Link(Term(place, place + 1, tokens[place].number), inner, at)

    def _ending_at(self, first: int, limit: int) -> Term:
        for start in range(max(first, limit - _MOST_TOKENS), limit):
            if self._tokens[start].kind != "word":
                with suppress(Unclear):
                    reader = Reader(self._tokens, start, limit)
                    term = reader.expression()
                    if reader.at == limit:
                        break
        else:
            raise Unclear
        if self._is_only_a_part(term):
            raise Unclear
        return term

    def _is_only_a_part(self, term: Term) -> bool:
        tokens, at = self._tokens, term.start - 1
        first, before = tokens[term.start], tokens[at]
        is_tight_minus = first.text == "-" and first.end == tokens[term.start + 1].start and before.end < first.start
        if first.operator and before.kind not in ("equals", "colon", "open") and not is_tight_minus:
            is_at_the_start = before.kind == "stop" and first.text == "-"
            if not is_at_the_start:
                return True
        while at > term.start - _REACH and tokens[at].kind in ("word", "colon"):
            at -= 1
        between, token = tokens[at + 1 : term.start], tokens[at]
        if any(each.kind == "colon" for each in between):
            return bool(token.operator) and any(each.kind == "number" for each in tokens[max(0, at - 3) : at])
        if token.operator or token.kind in ("unclear", "fraction") or any(_ACTS_ON_IT.search(w.text) for w in between):
            return True
        if token.kind == "close":
            return not between
        if token.number and not token.number.is_year and at not in self._results:
            return not between or any(_LINKS.search(each.text) for each in between)
        return False

    def _starting_at(self, start: int, limit: int) -> tuple[Term, int]:
        tokens, lead_in = self._tokens, min(limit, start + _REACH)
        while start < lead_in and is_label(tokens[start]):
            start += 1
        reader = Reader(tokens, start, min(limit, start + _MOST_TOKENS))
        term = reader.expression()
        after, second = tokens[term.end : term.end + 2]
        is_compound = second.kind == "number" and bool(units_in(after.text, "time") or units_in(after.text, "size"))
        is_range = second.kind == "number" and _GOES_ON.search(after.text) and after.text != "and"
        is_dangling = tokens[reader.at].operator not in ("", "-") and tokens[reader.at].text != "times"
        is_cut = after.kind in ("number", "unclear") or reader.at - start >= _MOST_TOKENS - 1
        is_adjective = bool(_ADJECTIVE.match(self._text, tokens[start].start))
        if is_compound or is_adjective or is_range or is_dangling or is_cut or _INEXACT.match(after.text):
            raise Unclear
        return term, reader.at

    def _checked(self, chain: list[_Link]) -> Iterator[Sum]:
        if len(chain) > 1 and chain[0].left.number:  # "12 months = 4,200 × 12 = 50,400" begins with a name.
            chain = chain[1:]
        if chain and chain[0].left.operator:
            yield from self._along(chain)
        elif chain and (link := chain[0]).right.operator:
            yield self._sum(link, link.right, link.left, self._compared(link))

    def _along(self, chain: list[_Link]) -> Iterator[Sum]:
        """Up to the first slip, which is told at the number that it leads to."""
        first = chain[0]
        for link, following in zip(chain, [*chain[1:], None], strict=True):
            if self._runs_on(link):
                if len(link.right.operators) > 1:
                    return
                first = following or first
                continue
            result, comparison = link.right, self._compared(link)
            if not comparison.agrees and result.operator and following and following.right.number:
                overall = self._compared(link._replace(right=following.right))
                result, comparison = (result, comparison) if overall.agrees else (following.right, overall)
            if result.number or not comparison.agrees:
                is_near = result.end - first.left.start <= _MOST_TOKENS
                yield self._sum((first if is_near else link)._replace(right=result), link.left, result, comparison)
            if not comparison.agrees:
                return

    def _runs_on(self, link: _Link) -> bool:
        """As in `5 + 3 = 8 × 2 = 16`."""
        first = next(part for part in link.right.parts() if part.number)
        if first is link.right or compare(link.left, link.right).agrees:
            return False
        return compare(link.left, first, about=True).agrees

    def _compared(self, link: _Link) -> Comparison:
        is_result_first = bool(link.left.number and link.right.operator)
        sum_, result = (link.right, link.left) if is_result_first else (link.left, link.right)
        start, end = self._tokens[link.left.start].start, self._tokens[link.right.end - 1].end
        comparison = compare(
            sum_,
            result,
            about=bool(IS_ABOUT.search(self._text, max(0, start - 8) if is_result_first else start, end + 3)),
            unsigned=bool(LOSS.search(self._text, max(0, start - _NEAR), end + _NEAR)),
        )
        if not comparison.agrees:
            refuse_mixed_percentages(sum_)
            if self._changes_unit(sum_, result, comparison) or self._is_no_sum(link, sum_, result, comparison):
                raise Unclear
        return comparison

    def _changes_unit(self, sum_: Term, result: Term, comparison: Comparison) -> bool:
        left, right = self._labelled(sum_), self._labelled(result)
        if any(len(units_in(f"{left} {right}", family)) > 1 for family in ("money", "size")):
            return True
        for part in sum_.parts():
            if part.operator in ("+", "-"):
                one, other = (units_in(self._labelled(side), "time") for side in part.sides)
                if one and other and one != other:
                    return True
        start, end = self._tokens[min(sum_.start, result.start)].start, self._tokens[max(sum_.end, result.end)].end
        is_by_the_calendar = any(math.isclose(comparison.literal_gap, each, rel_tol=0.003) for each in _TIMES_IN_A_TIME)
        if is_by_the_calendar and units_in(self._text[max(0, start - _LEAD_IN) : end], "time"):
            return True  # 月租4.37万 × 3年
        times = units_in(left, "time"), units_in(right, "time")
        may_convert = len(times[0] | times[1]) > 1 or times[1] - times[0]
        # No unit of time is ten times another, and a zero too many is the commonest slip.
        is_a_slip = comparison.gap < 2.9 or math.isinf(comparison.gap) or abs(math.log10(comparison.gap) % 1) < 1e-3
        return bool(may_convert) and not is_a_slip

    def _is_no_sum(self, link: _Link, sum_: Term, result: Term, comparison: Comparison) -> bool:
        """Whether it may as well be a range, a date, a ratio, a name or a comparison."""
        tokens, numbers, gap = self._tokens, sum_.numbers, comparison.gap
        sign, after = tokens[link.sign], tokens[result.end]
        is_aside, is_result_first = sign.kind == "open", result is link.left
        is_loose = sign.is_loose or is_aside
        is_small = all(each.is_plain and each.face <= 100 for each in numbers)
        has_words = any(each.kind == "word" for each in tokens[sum_.start : sum_.end])
        is_tight_pair = len(numbers) == 2 and self._is_tight(sum_) and sum_.operator in ("-", "/")
        is_share = result.is_percentage and not sum_.is_percentage and "/" not in sum_.operators
        is_count = bool(result.number and result.number.is_plain and result.number.face <= 12 and after.kind == "word")
        return any(
            (
                is_count and comparison.literal_gap > 20 and "/" not in sum_.operators,  # 4.37万 × 12 = 3倍押金
                any(self._is_range(part, part is result or is_aside) for part in result.parts()),
                comparison.stated >= 0 and any(self._is_range(part, is_aside, sum_) for part in sum_.parts()),
                sum(each.is_year for each in numbers) > 1 and all(each.is_year for each in numbers),
                is_small and is_tight_pair and (is_aside or (sum_.operator == "/" and gap >= 1.9)),
                is_small and has_words and tokens[sum_.start - 1].kind == "word" and self._names_things(sum_),
                is_share and (abs(comparison.computed) > 1 or (is_small and tokens[link.sign + 1].kind == "word")),
                sum_.is_percentage and sum_.operator in ("+", "-") and not result.is_percentage and gap > 10.1,
                is_small and is_tight_pair and sum_.operator == "/" and is_loose and not result.is_percentage,
                is_small and sum_.operators == ["-"] and bool(units_in(after.text) & units_in("hours")),  # 9-5
                sum_.operator == "/" and after.kind == "word" and _is_rounded_up(result, comparison),
                is_loose and bool(_COMPARES.search(after.text)),
                is_loose and is_small and (gap > 2 or tokens[link.sign - 1].kind == "word"),
                is_loose and gap > 10.1,
                is_aside and (gap > 1.5 or comparison.stated * comparison.computed < 0),
                is_result_first and (gap > 10.1 or result.numbers[0].is_year),
                not sum_.operator and (gap > 1.5 or is_loose or (after.kind == "word" and not units_in(after.text))),
            )
        )

    def _names_things(self, sum_: Term) -> bool:
        """As in `shop 1 + shop 2`."""
        before = [self._tokens[part.start - 1].text for part in sum_.parts() if part.number]
        return before[0].endswith(before[-1])

    def _is_range(self, part: Term, is_likely: bool, within: Term | None = None) -> bool:
        if part.operator != "-" or not self._is_tight(part):
            return False
        low, high = part.sides[0].numbers[-1], part.sides[1].numbers[0]
        if part.is_bracketed and low.value == 1 and high.share != 1:  # 300万 × (1-30%)
            return False
        shares_unit = (low.scale, low.share) == (1, 1) != (high.scale, high.share)
        has_label = self._tokens[part.end].kind == "word" and self._tokens[part.sides[0].end].kind != "word"
        is_scaled = within is not None and not part.is_bracketed and "*" in part.operators
        return low.face < high.face and (is_likely or shares_unit or has_label or is_scaled)

    def _is_tight(self, part: Term) -> bool:
        return self._tokens[part.sides[1].start].start - self._tokens[part.sides[0].end - 1].end == 1

    def _labelled(self, term: Term) -> str:
        end = term.end
        while end < term.end + 3 and self._tokens[end].kind == "word":
            end += 1
        return " ".join(each.text for each in self._tokens[term.start : end])

    def _sum(self, whole: _Link, sum_: Term, result: Term, comparison: Comparison) -> Sum:
        start = self._tokens[whole.left.start].start
        end = self._tokens[whole.right.end].end if self._tokens[whole.sign].kind == "open" else self._end(whole.right)
        text = self._written[self._places[start] : self._places[end - 1] + 1]
        written = self._text[self._tokens[result.start].start : self._end(result)]
        if comparison.agrees:
            return Sum(text, written, None)
        model = result.number or max(sum_.numbers, key=lambda each: each.scale)
        share = model.share if result.number or result.is_percentage else 1
        stated, right = (float(f"{each / share:.12g}") + 0 for each in (comparison.stated, comparison.computed))
        if result.number:
            shown = _rewritten(written, right / model.scale, model.decimals)
        else:
            shown = _rewritten("0,000" if share == 1 else "0%", right, 0)
        return Sum(text, written, Correction(text=text, stated=stated, computed=right, shown=shown))

    def _end(self, term: Term) -> int:
        last, after = self._tokens[term.end - 1 : term.end + 1]
        unit = _HAN_UNIT.match(after.text) if after.kind == "word" else None
        return after.start + unit.end() if unit else last.end


def _is_rounded_up(result: Term, comparison: Comparison) -> bool:
    """It takes 9 boxes of 12 to hold 100."""
    return bool(result.number and result.number.is_plain) and comparison.stated == math.ceil(comparison.computed)


def _rewritten(written: str, value: float, decimals: int) -> str:
    """With as many decimals as were written, and up to two more where they are needed."""
    exact = (more for more in range(decimals, decimals + 3) if math.isclose(round(value, more), value, rel_tol=1e-9))
    decimals = next(exact, max(decimals, 2 - math.floor(math.log10(abs(value) or 1))))
    bare = re.sub(r"[-+()]|minus ", "", written).strip()
    is_grouped = "," in bare or not re.search(r"(?<![.\d])\d{4}", bare)
    digits = f"{abs(value):{',' if is_grouped else ''}.{decimals}f}"
    return "-" * (value < 0) + _DIGITS.sub(digits, bare, count=1)
