"""The worksheet as a model is shown it."""

from collections.abc import Iterator

from roundtable.worksheet.lines import Change, ComputedLine, Line, Worksheet
from roundtable.worksheet.words import amount, flips_within_range, is_possible, number

_SWINGS_SHOWN = 8
_DIGITS = 6


def change_in_prompt(change: Change) -> str:
    parts = [*map(_definition, change.lines), *(f"{name} is removed" for name in change.removed)]
    return "; ".join([*parts, *([f"{change.decides} decides"] if change.decides else [])])


def worksheet_in_prompt(worksheet: Worksheet) -> str:
    """Empty if it has no lines."""
    lines = [f"- {_definition(line)}{_result(line)}{_about(line)}" for line in worksheet.lines]
    if worksheet.decides:
        lines.append(f"{worksheet.decides} decides: above zero speaks for going ahead.")
    lines += [
        f"Clash: {each.name} and {each.other} are two seats' versions of one line, given blind."
        for each in worksheet.clashes
    ]
    return "\n".join([*lines, *_analysis(worksheet)])


def guesses_that_flip(worksheet: Worksheet) -> list[str]:
    """Inputs that no one gave, and that could flip the advice within their ranges."""
    swings = worksheet.analysis.swings if worksheet.analysis else ()
    lines = ((worksheet.line(swing.name), swing) for swing in swings)
    return [
        f"{line.name}, now {amount(line, line.value)}, which flips it at {amount(line, swing.flips_at or 0)}"
        for line, swing in lines
        if not line.given and flips_within_range(line, swing) and isinstance(line.value, float)
    ]


def _definition(line: Line) -> str:
    if line.formula:
        return f"{line.name} = {line.formula}" + (f" for t = 1 to {line.periods}" if line.periods else "")
    span = "" if line.low is None or line.high is None else f" (from {line.low:.10g} to {line.high:.10g})"
    return f"{line.name} = {line.value:.10g}{span}"


def _result(line: ComputedLine) -> str:
    if not isinstance(row := line.value, list):
        return f" = {number(row, _DIGITS)}" if line.formula else ""
    if len(row) <= 12:
        return f": {'; '.join(number(each, _DIGITS) for each in row)}"
    first, last = "; ".join(number(each, _DIGITS) for each in row[:3]), number(row[-1], _DIGITS)
    lowest = f"{number(min(row), _DIGITS)} at t = {row.index(min(row)) + 1}"
    return f": {first}; …; {last} (lowest {lowest}; sum {number(sum(row), _DIGITS)})"


def _about(line: ComputedLine) -> str:
    origin = None if line.formula else f"{'given' if line.given else 'a guess'} in turn {line.turn}"
    notes = ", ".join(filter(None, (line.label, line.unit and f"in {line.unit}", origin, line.basis)))
    return f" | {notes}" if notes else ""


def _analysis(worksheet: Worksheet) -> Iterator[str]:
    if not (analysis := worksheet.analysis) or not analysis.swings or not worksheet.decides:
        return
    decides = worksheet.line(worksheet.decides)
    yield f"What swings {decides.name}, widest first, with the other inputs held:"
    for swing in analysis.swings[:_SWINGS_SHOWN]:
        line, ends = worksheet.line(swing.name), (amount(decides, each) for each in (swing.at_low, swing.at_high))
        flip = f"flips at {amount(line, swing.flips_at or 0)}" if is_possible(worksheet, swing) else "never flips it"
        outside = ", outside its range" if is_possible(worksheet, swing) and not flips_within_range(line, swing) else ""
        yield f"- {line.name}: {' to '.join(ends)} over its range; {flip}{outside}"
    low, high = (amount(decides, each) for each in (analysis.p10, analysis.p90))
    chance = f"{analysis.chance_above_zero:.0%}"
    yield f"Drawn over all the ranges, it is above zero in {chance} of cases, and from {low} to {high} in eight of ten."
