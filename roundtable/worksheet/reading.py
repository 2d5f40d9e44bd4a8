"""Reads the lines that a model sent, as models really write them."""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

from roundtable.figures.numerals import NUMERAL, scale_of, value_of
from roundtable.limits import MAX_FORMULA_CHARS, MAX_PERIODS
from roundtable.models.parsing.lenient_json import read_json
from roundtable.record import storable
from roundtable.worksheet.formulas import PERIOD, FormulaError
from roundtable.worksheet.lines import Line

_NAME_CHARS, _LABEL_CHARS, _UNIT_CHARS, _BASIS_CHARS = 40, 80, 20, 300
_SIGNS = str.maketrans({"×": "*", "÷": "/", "−": "-", "–": "-", "≥": ">=", "≤": "<=", "≠": "<>", "“": '"', "”": '"'})
_AMOUNT = re.compile(
    rf"(?:about |approx\.? |[~≈约])?(?P<open>\()?(?P<sign>[-+负])?[A-Z]{{0,3}}?[$£€¥]? ?(?P<inner>-)?"
    rf"(?P<of>[百千万]分之)?(?P<numeral>{NUMERAL}) ?(?P<share>[%‰折]|成(?!本)|per ?cent|bps?\b|个?基点)?(?(open)\))"
    r"[^\d+*^()=<>~-]{0,20}",
    re.IGNORECASE,
)
_PARTS = {"成": 10, "折": 10, "‰": 1000, "千分之": 1000, "万分之": 10_000, "bp": 10_000, "基点": 10_000}  # Else 100.
_RANGE = re.compile(r"(.+?\S) ?(?:[-~]|to|至|到) ?(\S.*)")
_TEXT_OR_WRITTEN_NUMBER = re.compile(
    r'"[^"]*"|(?<![\w.])(?:[$£€¥] ?\d{1,3}(?:,\d{3})+(?:\.\d+)?|[$£€¥] ?\d[\d.]*[km]?'
    r"|\d[\d.]*(?:[十百千]?[万亿]元?|[千元km]))(?![\w(])"
)
_GROUPED = re.compile(r"(?<![\w.])[1-9]\d{0,2}(?:,\d{3})+(?!\d)")
_SCALE = re.compile(r"^[十百千]?[万亿]|^千(?=元)|(?<=[$£€¥])(?:k|m|bn)$|\b(?:thousands?|[mb]illions?)\b", re.IGNORECASE)


def read_lines(given: Sequence[Any], known: Mapping[str, Line]) -> tuple[list[Line], dict[str, str]]:
    """Those that can be read, and by name what is wrong with the others."""
    listed = [read_json(each) if isinstance(each, str) else each for each in given]
    fields = [
        {str(key).casefold(): value for key, value in each.items()} if isinstance(each, dict) else {} for each in listed
    ]
    spellings = {_plain(_text(each.get("name"))) for each in fields}
    lines, errors = [], {}
    for number, each in enumerate(fields, 1):
        try:
            lines.append(_line(each, spellings, known))
        except FormulaError as error:
            errors[name_of(each.get("name")) or f"line {number}"] = str(error)
    return lines, errors


def name_of(given: object) -> str:
    """`Monthly rent` is `Monthly_rent`."""
    name = re.sub(r"\W+", "_", _plain(_text(given))).strip("_")[:_NAME_CHARS]
    return f"_{name}" if name[:1].isdigit() else name


def formula_of(given: object, spellings: set[str] | None = None) -> str:
    """In Excel's signs, with its numbers in plain digits. `spellings` are names as they were written."""
    formula = " ".join(_plain(_text(given)).replace("**", "^").split()).lstrip("= ")
    for spelling in sorted((each for each in spellings or () if each and each != name_of(each)), key=len, reverse=True):
        formula = re.sub(rf"(?<![\w.]){re.escape(spelling)}(?![\w.])", name_of(spelling), formula, flags=re.IGNORECASE)
    if len(formula) > MAX_FORMULA_CHARS:
        raise FormulaError(f"a formula is {MAX_FORMULA_CHARS} characters at most: split it into lines")

    def in_digits(written: re.Match[str]) -> str:
        number = None if written[0].startswith('"') else number_of(written[0])
        return written[0] if number is None else f"{number:.15g}"

    formula = _TEXT_OR_WRITTEN_NUMBER.sub(in_digits, formula)
    # Excel would average four numbers in AVERAGE(2,025, 2,082).
    if (grouped := _GROUPED.search(formula)) and (", " in formula or ",0" in grouped[0]):
        raise FormulaError(f"has {grouped[0]}: write a number without commas, and a space after each other comma")
    return formula


def number_of(given: object) -> float | None:
    """`4.37万`, `£4,200 a month`, `(500)` and `8%`, which is 0.08."""
    text = _plain(_text(given))
    with suppress(ValueError, OverflowError):
        number = float(text)
        return number if math.isfinite(number) else None
    if not (amount := _AMOUNT.fullmatch(text)) or (value := value_of(amount["numeral"])) is None:
        return None
    is_negative = amount["open"] or amount["inner"] or amount["sign"] in ("-", "负")
    return float((-value if is_negative else value) / _parts_in(amount, value))


def _parts_in(amount: re.Match[str], value: Decimal) -> int:
    if not (share := (amount["of"] or amount["share"] or "").lower()) or (share == "折" and value > 10):  # 85折
        return 100 if share else 1
    return next((parts for word, parts in _PARTS.items() if word in share), 100)


def _factor_of(text: str) -> float:
    """What its digits are multiplied by: 10,000 for `4.37万`, and 0.01 for `8%`."""
    if not (amount := _AMOUNT.fullmatch(text)) or (value := value_of(amount["numeral"])) is None:
        return 1
    return float(scale_of(amount["numeral"]) / _parts_in(amount, value))


def _on_one_scale(numbers: Sequence[float | None], factors: Sequence[float]) -> list[float | None]:
    """Beside `4.37万`, a low of 4 is 4万, and one of 40000 is itself."""
    scaled = [(abs(each), factor) for each, factor in zip(numbers, factors, strict=True) if each and factor != 1]
    if not scaled:
        return list(numbers)
    size, factor = scaled[0]
    return [
        min(each, float(f"{each * factor:.15g}"), key=lambda reading: abs(math.log(abs(reading) / size)))
        if each and own == 1
        else each
        for each, own in zip(numbers, factors, strict=True)
    ]


def _line(fields: Mapping[str, Any], spellings: set[str], known: Mapping[str, Line]) -> Line:
    if not (name := name_of(fields.get("name"))) or name.casefold() in (PERIOD, "true", "false"):
        raise FormulaError("a line is an object with a name, which cannot be t, TRUE or FALSE")
    before = known.get(name.casefold()) or Line(name=name)
    about = {
        "name": before.name,
        "label": _text(fields.get("label"))[:_LABEL_CHARS] or before.label,
        "unit": _text(fields.get("unit"))[:_UNIT_CHARS] or before.unit,
        "basis": _text(fields.get("basis"))[:_BASIS_CHARS] or None,
    }
    written, value, periods = _text(fields.get("formula")), fields.get("value"), number_of(fields.get("periods") or 0)
    if periods is None or not (periods.is_integer() and 0 <= periods <= MAX_PERIODS):
        raise FormulaError(f"`periods` is a whole number up to {MAX_PERIODS}")
    if not written and _text(value).startswith("="):
        written = _text(value)
    if written and (periods or number_of(written.lstrip("=")) is None or not re.fullmatch(r"=?[-\d.]+%?", written)):
        return Line(**about, formula=formula_of(written, spellings), periods=int(periods) or None)
    if periods > 1 or isinstance(value, list):
        raise FormulaError("an input is one number. For a row, give `periods` and a formula, as in CHOOSE(t, 5, 7, 9)")
    return _input(about, before, written.lstrip("=") or value, fields.get("low"), fields.get("high"))


def _input(about: dict[str, Any], before: Line, *written: object) -> Line:
    texts = [_plain(_text(each)) for each in written]
    if about["unit"] in ("m", "metres", "meters", "米"):  # And not millions.
        texts = [text.removesuffix("m") for text in texts]
    if number_of(texts[0]) is None and (ends := _RANGE.fullmatch(texts[0])):
        raise FormulaError(f"give one value, with the range as `low` {ends[1]} and `high` {ends[2]}")
    numbers, factors = [number_of(text) for text in texts], [_factor_of(text) for text in texts]
    if unread := [text for text, number in zip(texts, numbers, strict=True) if text and number is None]:
        raise FormulaError(f"{unread[0][:40]!r} is not a number")
    value, low, high = _on_one_scale(numbers, factors)
    if value is None and (low, high) != (None, None) and before.value is not None:  # Only its range is new.
        value, about["basis"] = before.value, about["basis"] or before.basis
    if value is None and (low is None or high is None):
        raise FormulaError("needs a value or a formula")
    value = ((low or 0) + (high or 0)) / 2 if value is None else value
    if min(factors) < 1:
        about["unit"] = "%"
    elif max(factors) > 1:
        about["unit"] = _SCALE.sub("", about["unit"] or "").strip() or None  # The value has taken the scale in.
    # A schema that asks for both ends gets two zeros for none.
    ends_given = [] if low == high == 0 else [each for each in (low, high) if each is not None]
    low, high = min([value, *ends_given]), max([value, *ends_given])
    about["percent"] = min(factors) < 1 or ((about["unit"] or "").startswith(("%", "％")) and max(-low, high) <= 1)
    return Line(**about, value=value, low=low, high=high) if low < high else Line(**about, value=value)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_SIGNS).strip()


def _text(given: object) -> str:
    is_scalar = isinstance(given, str | int | float) and not isinstance(given, bool)
    return " ".join(storable(str(given)).split()) if is_scalar else ""
