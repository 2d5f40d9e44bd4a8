"""The worksheet's figures as a sentence would have them, which is how they are traced."""

import math
import re
from collections.abc import Iterator

from roundtable.figures.numerals import NUMERAL
from roundtable.report.evidence.findings import Origin
from roundtable.worksheet.lines import ComputedLine, Worksheet
from roundtable.worksheet.words import amount, title

_DIGITS = 10
_YEAR = 12
_NUMERAL = re.compile(NUMERAL, re.IGNORECASE)


def figures_of_worksheet(worksheet: Worksheet) -> Iterator[tuple[Origin, str]]:
    for line in worksheet.lines:
        origin: Origin = "computed" if line.formula else "given" if line.given else "estimate"
        decides = line.key == (worksheet.decides or "").casefold()
        yield from ((origin, _written(line, value, decides=decides)) for value in _telling_values(line.value))
        yield from (("estimate", _written(line, end)) for end in (line.low, line.high) if end is not None)
    if not (worksheet.decides and (analysis := worksheet.analysis)):
        return
    results = [analysis.p10, analysis.p50, analysis.p90]
    for swing in analysis.swings:
        results += [swing.at_low, swing.at_high]
        if swing.flips_at is not None:
            yield "computed", _written(worksheet.line(swing.name), swing.flips_at)
    yield from (("computed", _written(worksheet.line(worksheet.decides), value, decides=True)) for value in results)
    for chance in (analysis.chance_above_zero, 1 - analysis.chance_above_zero) if analysis.swings else ():
        tenths = math.floor(chance * 10 + 0.5)
        odds = {0: "1 chance in 20; 5%", 10: "19 chances in 20; 95%"}.get(tenths, f"{tenths} chances in 10; {tenths}0%")
        yield "computed", f"{chance:.2%}; {odds}"


def _telling_values(value: float | list[float]) -> set[float]:
    """Of a row, its ends, its extremes and each year's end. All of a long one would vouch for nearly any figure."""
    if not isinstance(value, list):
        return {value}
    return (
        set(value) if len(value) <= _YEAR else {value[0], value[-1], min(value), max(value), *value[_YEAR - 1 :: _YEAR]}
    )


def _written(line: ComputedLine, value: float, *, decides: bool = False) -> str:
    """With its label, which may say that it is a gain or a cost. What decides is a gain if it is above zero."""
    text = amount(line, value, _DIGITS)
    return f"+{text}" if decides and value > 0 else f"{_NUMERAL.sub('', title(line))} = {text}"
