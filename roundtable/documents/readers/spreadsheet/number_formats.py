"""Shows a stored number as its format does. Dates are the exception: all read as 2024-03-15, whatever the locale."""

import re
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import partial
from math import isfinite
from operator import eq, ge, gt, le, lt, ne

from roundtable.documents.structure import Cell

_DATE, _TIME = "yyyy-mm-dd", "h:mm:ss"
# The file gives only their numbers. The currency of 5 to 8, 42 and 44 is that of whoever opens it, so none is shown.
BUILT_IN = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    **dict.fromkeys((5, 6, 37, 38), "#,##0;(#,##0)"),
    **dict.fromkeys((7, 8, 39, 40), "#,##0.00;(#,##0.00)"),
    **dict.fromkeys((41, 42), "#,##0;(#,##0);-"),
    **dict.fromkeys((43, 44), "#,##0.00;(#,##0.00);-"),
    **dict.fromkeys((14, 15, 16, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 58), _DATE),
    **dict.fromkeys((17, 57), "yyyy-mm"),
    **dict.fromkeys((18, 20, 32, 34, 55), "h:mm"),
    **dict.fromkeys((19, 21, 33, 35, 45, 47, 56), _TIME),
    22: f"{_DATE} h:mm",
    46: "[h]:mm:ss",
    48: "##0.0E+0",
}

_TOKEN = re.compile(
    r'"[^"]*"?|\[[^\]]*\]|[\\_*!].|General|G/通用格式|AM/PM|A/P|上午/下午|E[-+]|.', re.IGNORECASE | re.DOTALL
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d*\.?\d+)\]")
_BOUND_IS = {"<": gt, ">": lt, "<=": ge, ">=": le, "=": eq, "<>": ne}  # The bound comes first, so each is turned.
_PLACES = ("0", "#", "?")
_GENERAL = ("general", "g/通用格式", "@")
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


class NumberFormat:
    def __init__(self, code: str, *, is_1904: bool = False) -> None:
        sections: list[list[str]] = [[]]
        # Chinese Excel escapes with `!`. LibreOffice does not know that, and escapes the `!` itself when it saves.
        for token in _TOKEN.findall(code.replace("\\!.", "!.")):
            if token == ";":
                sections.append([])
            else:
                sections[-1].append(token)
        self._sections = [_Section(tokens, is_1904) for tokens in sections[:3]]
        if len(sections) > 1 and "@" in sections[len(self._sections) - 1]:
            self._sections.pop()  # It is for text.
        self._has_conditions = any(section.condition for section in self._sections)

    def cell(self, value: float) -> Cell:
        if not isfinite(value):
            return Cell("#NUM!")
        sections = self._sections
        if len(sections) > 1 and all(each.is_blank for each in sections):  # `;;;` hides a figure that sums still count.
            return Cell(f"{general(value)} (hidden)", value)
        if self._has_conditions:
            section = next((each for each in sections if not each.condition or each.condition(value)), sections[-1])
            return section.cell(value, is_signed=not section.shows_sign)
        if value < 0 and len(sections) > 1:
            # Red alone may be what says that it is negative, and colour is lost here.
            return sections[1].cell(value, is_signed=not sections[1].shows_sign)
        return sections[2 if value == 0 and len(sections) > 2 else 0].cell(value, is_signed=True)


class _Section:
    def __init__(self, tokens: list[str], is_1904: bool) -> None:
        self.condition: Callable[[float], bool] | None = None
        for match in filter(None, map(_CONDITION.fullmatch, tokens)):
            self.condition = partial(_BOUND_IS[match[1]], float(match[2]))
        self._is_1904 = is_1904
        codes = [token.lower() for token in tokens]
        self._is_elapsed = any(re.fullmatch(r"\[(h+|m+|s+)\]", code) for code in codes)
        self._date_parts = {"y", "m", "d", "h", "s"}.intersection(codes) | ({"d"} if "aaa" in "".join(codes) else set())
        places = [at for at, code in enumerate(codes) if code in _PLACES or code in _GENERAL]
        start, end = (places[0], places[-1] + 1) if places else (len(tokens), len(tokens))
        start -= start > 0 and tokens[start - 1] == "."
        while end < len(tokens) and (tokens[end] in ",./" or (tokens[end].isdigit() and "/" in tokens[start:end])):
            end += 1
        self._before, self._after = ("".join(map(_literal, part)) for part in (tokens[:start], tokens[end:]))
        self.shows_sign = bool(re.search(r"[-−(（△▲▼↓]|[CD][Rr]", self._before + self._after))
        digits = tokens[start:end]
        self._is_general = not tokens or any(code in _GENERAL for code in codes) or "[dbnum" in "".join(codes)
        self._pattern = "".join(token for token in digits if len(token) == 1 or token.lower() in ("e+", "e-"))
        self._exponent = 2 * tokens.count("%") - 3 * len("".join(re.findall(r",+(?=\.|$)", self._pattern)))
        self._decimals = re.sub(r"[^0#?]", "", re.split("[Ee]", self._pattern)[0].partition(".")[2])
        self._whole = digits[: digits.index(".")] if "." in digits else digits
        self._is_grouped = bool(re.search(r"[0#?],+[0#?]", self._pattern))
        self._has_literals = any(token not in (*_PLACES, ",") for token in self._whole)
        self._step = Decimal(1).scaleb(-len(self._decimals))
        self.is_blank = not tokens

    def cell(self, value: float, *, is_signed: bool) -> Cell:
        if self._is_elapsed:
            return Cell(clock(value, has_seconds="s" in self._date_parts), value)
        if self._date_parts and (cell := self._moment(value)):
            return cell
        if self._date_parts:
            return Cell(general(value), value)
        digits = general(abs(value)) if self._is_general else self._digits(abs(value))
        sign = "-" if is_signed and value < 0 and digits.strip("0.,") else ""
        return Cell(f"{sign}{self._before}{digits}{self._after}".strip() or general(value), value)

    def _moment(self, serial: float) -> Cell | None:
        parts = self._date_parts
        has_time = "h" in parts or "s" in parts
        if not 0 <= serial < 2_957_000:
            return None
        if has_time and not {"y", "d"} & parts:
            return Cell(clock(serial % 1, has_seconds="s" in parts))
        # Excel counts a 29 February 1900, which there never was.
        epoch = date(1904, 1, 1) if self._is_1904 else date(1899, 12, 31 if serial < 60 else 30)
        moment = datetime.combine(epoch, time()) + timedelta(seconds=round(serial * 86400))
        cell = date_cell(moment, has_time=has_time)
        if "d" in parts or has_time:
            return cell
        return cell._replace(text=cell.text[:7]) if "m" in parts else Cell(cell.text[:4])

    def _digits(self, value: float) -> str:
        if not self._pattern:
            return ""
        if "/" in self._pattern:
            return self._fraction(value)
        if "E" in self._pattern.upper():
            return f"{value:.{len(self._decimals)}E}"
        amount = Decimal(f"{value:.15g}").scaleb(self._exponent).quantize(self._step, context=_ROUNDING)
        whole, _, decimals = format(amount, ",f" if self._is_grouped and not self._has_literals else "f").partition(".")
        decimals = decimals.rstrip("0").ljust(self._decimals.rfind("0") + 1, "0")
        if not amount and "0" not in self._pattern and self._before + self._after:  # As in `"-"??`.
            return ""
        whole = whole.zfill(self._whole.count("0"))
        if self._has_literals:
            whole = self._among_literals(whole)
        return f"{whole}.{decimals}" if decimals else whole

    def _among_literals(self, digits: str) -> str:
        """As in `000-0000`, or in `0!.0,"万"`, which moves the point."""
        first = next((at for at, token in enumerate(self._whole) if token in _PLACES), 0)
        shown = ""
        for at, token in reversed(list(enumerate(self._whole))):
            if token in _PLACES:
                count = len(digits) if at == first else 1
                shown, digits = digits[len(digits) - count :] + shown, digits[: len(digits) - count]
            elif token != ",":
                shown = _literal(token) + shown
        return shown.strip()

    def _fraction(self, value: float) -> str:
        above, _, below = self._pattern.partition("/")
        if below.isdigit() and int(below):
            parts, denominator = round(value * int(below)), int(below)
        else:
            parts, denominator = Fraction(value).limit_denominator(10 ** max(len(below), 1) - 1).as_integer_ratio()
        whole, rest = (
            divmod(parts, denominator)
            if len(re.findall("[0#?]+", above)) > 1 or " " in "".join(self._whole)
            else (0, parts)
        )
        return f"{whole or ''} {rest}/{denominator}".strip() if rest else str(whole)


def _literal(token: str) -> str:
    if token[0] == '"':
        return token.strip('"')
    if token[0] == "[":  # A colour or a condition, unless it is a currency with its locale: `[$€-407]`.
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    return token if len(token) == 1 else token[1] if token[0] in "\\!" else ""


def general(value: float) -> str:
    if value == int(value) and abs(value) < 1e21:
        return str(int(value)) if abs(value) < 1e15 else f"{Decimal(repr(value)):f}".removesuffix(".0")
    return f"{value:.15g}".upper() if not 1e-9 < abs(value) < 1e15 else f"{Decimal(f'{value:.15g}'):f}"


def clock(days: float, *, has_seconds: bool) -> str:
    minutes, seconds = divmod(round(abs(days) * 86400), 60)
    return f"{'-' * (days < 0)}{minutes // 60:02}:{minutes % 60:02}" + (f":{seconds:02}" if has_seconds else "")


def date_cell(moment: datetime, *, has_time: bool) -> Cell:
    if moment.time() == time():
        return Cell(moment.date().isoformat(), moment.date())
    text = moment.isoformat(" ", "seconds" if moment.second else "minutes")
    return Cell(text, moment) if has_time else Cell(text[:10], moment.date())
