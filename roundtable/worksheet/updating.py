"""Takes from a model's lines those that compute, and says of each other one what is wrong."""

from collections.abc import Callable, Sequence
from typing import Any

from roundtable.errors import InvalidInput
from roundtable.limits import MAX_CELLS, MAX_LINES
from roundtable.worksheet.computing import values_of
from roundtable.worksheet.formulas import FormulaError, ancestors, read_formula
from roundtable.worksheet.lines import Change, Line
from roundtable.worksheet.reading import name_of, read_lines
from roundtable.worksheet.sheet import Sheet


async def checked_change(
    sheet: Sheet, given: Sequence[Any], decides: object, remove: Sequence[Any], is_given: Callable[[Line], bool]
) -> tuple[Change, dict[str, str]]:
    """The worksheet always computes after it. With the errors, by name."""
    if len(given) > MAX_LINES:
        raise InvalidInput(f"A worksheet has {MAX_LINES} lines at most.")
    known = sheet.lines
    read, errors = read_lines(given, known)
    new = {line.key: line for line in read if _is_readable(line, errors)}
    gone = {key for name in remove if (key := name_of(name).casefold()) in known and key not in new}
    while True:
        lines = {key: line for key, line in known.items() if key not in gone} | new
        if len(lines) > MAX_LINES or sum(line.periods or 1 for line in lines.values()) > MAX_CELLS:
            raise InvalidInput(f"A worksheet has {MAX_LINES} lines and {MAX_CELLS} values at most. Make it simpler.")
        _, faults = await values_of(lines)
        blamed = _blamed(faults, lines, new.keys() | gone)
        for key, error in blamed.items():
            errors[(new.pop(key, None) or known[key]).name] = error
            gone.discard(key)
        if not blamed:
            break
    deciding = lines.get(name_of(decides).casefold())
    if decides and (deciding is None or deciding.periods):
        errors["decides"], deciding = "must name a line that has one value, and no periods", None
    marked = [line if line.formula else line.model_copy(update={"given": is_given(line)}) for line in new.values()]
    return Change(
        lines=marked, removed=[known[key].name for key in sorted(gone)], decides=deciding and deciding.name
    ), errors


def _is_readable(line: Line, errors: dict[str, str]) -> bool:
    try:
        read_formula(line.formula or "0")
    except FormulaError as error:
        errors[line.name] = str(error)
        return False
    return True


def _blamed(faults: dict[str, str], lines: dict[str, Line], changed: set[str]) -> dict[str, str]:
    """A line that was there before, and now fails, fails by the changed lines that it rests on."""
    if own := {key: error for key, error in faults.items() if key in changed}:
        return own
    return {
        cause: f"with this change, {lines[key].name} fails: it {error}"
        for key, error in faults.items()
        for cause in ancestors(key, lines) & changed
    }
