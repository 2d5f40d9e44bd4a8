"""Computes worksheets in processes apart, so that none holds up a job or a request. As a program, it is one of them."""

import asyncio
import logging
import math
import os
import sys
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

from roundtable.errors import InvalidInput
from roundtable.language import Language
from roundtable.limits import MAX_ANALYSIS_SECONDS, MAX_COMPUTING_SECONDS, MAX_WORKSHEET_BYTES
from roundtable.process.children import Parent, PastALimit, Pool
from roundtable.worksheet.engine import Model, Value
from roundtable.worksheet.formulas import ancestors
from roundtable.worksheet.lines import Analysis, Change, ComputedLine, Line, Worksheet
from roundtable.worksheet.sheet import Entry, Sheet
from roundtable.worksheet.words import is_percent, verdict

Lines = tuple[Line, ...]

# Each kind has its own, so that a slider never waits for a simulation.
_computers, _computing = Pool(__name__), ThreadPoolExecutor(3, "worksheet")
_analysts, _analysing = Pool(__name__), ThreadPoolExecutor(2, "worksheet-analysis")

logger = logging.getLogger("roundtable.worksheet")


async def values_of(lines: Mapping[str, Line]) -> tuple[dict[str, Value], dict[str, str]]:
    """By key: the values, and what is wrong with the lines that have none."""
    return await asyncio.get_running_loop().run_in_executor(_computing, _values, _bare(lines))


async def compute(sheet: Sheet, language: Language, *, analyse: bool = True) -> Worksheet:
    """Raises InvalidInput if a line has no value, as a user's own inputs can bring about."""
    if not (lines := sheet.lines):
        return Worksheet()
    values, errors = await values_of(lines)
    if errors:
        faults = "; ".join(f"{lines[key].name} {error}" for key, error in errors.items())
        raise InvalidInput(f"The worksheet cannot be computed with these values: {faults}.", code="not_computable")
    computed = [
        ComputedLine(
            **dict(last) | {"value": values[key], "percent": is_percent(last, values[key], lines.values())},
            history=earlier,
        )
        for key, (*earlier, last) in sheet.versions.items()
    ]
    decides = lines[sheet.decides].name if sheet.decides else None
    worksheet = Worksheet(lines=computed, decides=decides, clashes=sheet.clashes)
    if analyse and sheet.decides and worksheet.deciding_value is not None:
        analysis = await asyncio.get_running_loop().run_in_executor(_analysing, _analysis, _bare(lines), sheet.decides)
        worksheet = worksheet.model_copy(update={"analysis": analysis})
        return worksheet.model_copy(update={"verdict": verdict(worksheet, language)})
    return worksheet


async def compute_stored(sheet: Sheet, language: Language, *, analyse: bool = True) -> Worksheet:
    """Each change was checked, but a user's and a seat's that came together may still leave lines with no value.

    Those are left out, with all that rests on them.
    """
    while sheet.versions and (errors := (await values_of(lines := sheet.lines))[1]):
        failing = [line.name for key, line in lines.items() if errors.keys() & {key, *ancestors(key, lines)}]
        sheet = sheet.after(Entry(0, "", Change(removed=failing)))
    return await compute(sheet, language, analyse=analyse)


def _bare(lines: Mapping[str, Line]) -> Lines:
    """Without what does not bear on a result, and so should not keep it out of the cache."""
    return tuple(
        Line(name=each.name, value=each.value, low=each.low, high=each.high, formula=each.formula, periods=each.periods)
        for each in lines.values()
    )


@lru_cache(maxsize=64)
def _values(lines: Lines) -> tuple[dict[str, Value], dict[str, str]]:
    try:
        values, errors = _computers.ask(MAX_COMPUTING_SECONDS, lines, None)
    except PastALimit:
        raise InvalidInput(
            f"A worksheet may take {MAX_COMPUTING_SECONDS} seconds at most.", code="not_computable"
        ) from None
    return values, errors


@lru_cache(maxsize=256)
def _analysis(lines: Lines, decides: str) -> Analysis | None:
    try:
        analysis: Analysis | None = _analysts.ask(MAX_ANALYSIS_SECONDS, lines, decides)
    except PastALimit:
        logger.warning("A worksheet of %s lines was too heavy to analyse.", len(lines))
        return None
    return analysis


def _answer(lines: Lines, decides: str | None) -> object:
    model = Model({line.key: line for line in lines})
    if decides is None:
        return model.values()
    from roundtable.worksheet.analysis import analyse  # With numpy, which a slider's first move would wait for.

    if sys.platform != "win32" and not os.nice(0):
        os.nice(10)  # Requests and talks go first.
    analysis = analyse(model, decides)
    return analysis if math.isfinite(analysis.p90 - analysis.p10) else None


if __name__ == "__main__":
    Parent(MAX_WORKSHEET_BYTES).serve(_answer)
