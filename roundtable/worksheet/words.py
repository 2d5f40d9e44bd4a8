"""A worksheet's values and its analysis, in words."""

import math
import re
from collections.abc import Iterable
from typing import Any

from roundtable.language import Language
from roundtable.worksheet.formulas import ancestors
from roundtable.worksheet.lines import ComputedLine, Line, Swing, Worksheet

_SYMBOLS = {"GBP": "£", "USD": "$", "EUR": "€"}
_CURRENCY = re.compile(r"([A-Z]{0,2}[$£€¥￥]|GBP|USD|EUR)(.*)")
_PLURAL = re.compile(r"(?!.* (?:of|for|per|a|an|in) ).*[^su]s")
_SENTENCES: dict[Language, dict[str, Any]] = {
    "en": {
        "for": "Worth it",
        "against": "Not worth it",
        "rises": ("{} unless {} passes {}", "{} unless {} pass {}"),
        "falls": ("{} unless {} falls below {}", "{} unless {} fall below {}"),
        "holds": "{}, and no one input would change that within its range",
        "exact": "{} on these figures",
        "odds": "{}; {} on these ranges.",
        "no_odds": "{}.",
        "chance": "about {} chances in 10",
        "one": "about 1 chance in 10",
        "none": "less than 1 chance in 20",
        "all": "better than 19 chances in 20",
        "of_paying": " that it pays",
        "clash": " The seats differ on {}, and this is the first one's reckoning.",
    },
    "zh": {
        "for": "值得做",
        "against": "不值得做",
        "rises": ("{}，除非{}高于 {}",) * 2,
        "falls": ("{}，除非{}低于 {}",) * 2,
        "holds": "{}，任何一项输入在其区间内单独变动都不会改变这个结论",
        "exact": "按这些数字算，{}",
        "odds": "{}；按这些区间估算，划算的{}。",
        "no_odds": "{}。",
        "chance": "把握约为 {} 成",
        "one": "把握约为 1 成",
        "none": "把握不到 5%",
        "all": "把握超过 95%",
        "of_paying": "",
        "clash": "各席位对{}的看法不一，这里采用的是最先给出的算法。",
    },
}


def is_percent(line: Line, value: float | list[float], lines: Iterable[Line]) -> bool:
    """Under the unit `%`, models write both 0.08 and 8."""
    in_hundredths = re.compile(rf"(?<!\w){re.escape(line.name)} ?(?:/ ?100(?![\d.])|%)", re.IGNORECASE)
    if any(in_hundredths.search(each.formula or "") for each in lines):
        return False
    if not line.formula:
        return line.percent
    size = max(map(abs, value if isinstance(value, list) else [value]))
    return (line.unit or "").startswith(("%", "％")) and "100" not in line.formula and size < 10


def number(value: float, digits: int = 4) -> str:
    """With all its whole digits, and decimals up to that many digits in all."""
    if not 1e-6 <= abs(value) < 1e15:
        return f"{value:.3g}" if abs(value) > 1e-9 else "0"
    decimals = max(0, digits - 1 - math.floor(math.log10(abs(value))))
    return f"{value:,.{decimals}f}".rstrip("0").rstrip(".") if decimals else f"{value:,.0f}"


def amount(line: ComputedLine, value: float, digits: int = 4) -> str:
    """In the line's unit: `-£1,200/month`, `8%`, `43,700 元`."""
    unit, shown = line.unit or "", value * 100 if line.percent else value
    if currency := _CURRENCY.fullmatch(unit):
        symbol = _SYMBOLS.get(currency[1], currency[1])
        return f"{'-' if shown < 0 else ''}{symbol}{number(abs(shown), digits)}{currency[2]}"
    return f"{number(shown, digits)}{'' if unit[:1] in '%％/' else ' '}{unit}"


def title(line: Line) -> str:
    return line.label or line.name.replace("_", " ").strip()


def flips_within_range(line: Line, swing: Swing) -> bool:
    return swing.flips_at is not None and (line.low or 0) <= swing.flips_at <= (line.high or 0)


def nearest_flip(worksheet: Worksheet) -> Swing | None:
    """Of the input that has least far to go, as a share of its range on that side."""

    def way_to_go(swing: Swing) -> float:
        line = worksheet.line(swing.name)
        assert isinstance(line.value, float) and swing.flips_at is not None  # noqa: PT018
        low, high = line.low or 0, line.high or 0
        room = line.value - low if swing.flips_at < line.value else high - line.value
        return abs(swing.flips_at - line.value) / (room or (high - low) / 10)

    flipping = [
        each for each in (worksheet.analysis.swings if worksheet.analysis else ()) if is_possible(worksheet, each)
    ]
    return min(flipping, key=way_to_go, default=None)


def is_possible(worksheet: Worksheet, swing: Swing) -> bool:
    """A rent below zero is no way for the advice to flip."""
    return swing.flips_at is not None and (swing.flips_at >= 0 or (worksheet.line(swing.name).low or 0) < 0)


def verdict(worksheet: Worksheet, language: Language) -> str | None:
    words, analysis, value = _SENTENCES[language], worksheet.analysis, worksheet.deciding_value
    if analysis is None or value is None:
        return None
    opening = words["for" if value > 0 else "against"]
    decides, lines = (worksheet.decides or "").casefold(), {line.key: line for line in worksheet.lines}
    causes = {decides, *ancestors(decides, lines)}
    disputed = [title(lines[key]) for each in worksheet.clashes if (key := each.name.casefold()) in causes]
    caveat = words["clash"].format(disputed[0]) if disputed else ""
    if not analysis.swings:
        return str(words["no_odds"].format(words["exact"].format(opening)) + caveat)
    if (swing := nearest_flip(worksheet)) and swing.flips_at is not None:
        line = worksheet.line(swing.name)
        rises = swing.flips_at > line.value if swing.flips_at != line.value else swing.at_high > swing.at_low  # type: ignore[operator]
        subject = re.sub(r"^[A-Z](?=[a-z])", lambda first: first[0].lower(), title(line))
        sentence = words["rises" if rises else "falls"][bool(_PLURAL.fullmatch(subject))]
        opening = sentence.format(opening, subject, amount(line, swing.flips_at))
    else:
        opening = words["holds"].format(opening)
    tenths = math.floor(analysis.chance_above_zero * 10 + 0.5)
    odds = words[{0: "none", 1: "one", 10: "all"}.get(tenths, "chance")].format(tenths)
    return str(words["odds"].format(opening, odds + ("" if value > 0 else words["of_paying"])) + caveat)
