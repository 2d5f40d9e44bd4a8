"""The group `worksheet`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from roundtable.errors import InvalidInput
from roundtable.models.calls import Json
from roundtable.tools.arguments import filled, parameters, string
from roundtable.tools.tool import Kit, Outcome, Tool
from roundtable.worksheet.computing import compute_stored, values_of
from roundtable.worksheet.formulas import FormulaError, ancestors
from roundtable.worksheet.lines import Change, Line
from roundtable.worksheet.prompts import worksheet_in_prompt
from roundtable.worksheet.reading import formula_of
from roundtable.worksheet.sheet import Entry, Sheet
from roundtable.worksheet.updating import checked_change

_NUMBER = {"type": "number"}
_LINE = {
    "type": "object",
    "properties": {
        "name": string("One word, as formulas will call it: rent, fit_out, 月租金."),
        "label": string("What it is, in a few words of the user's language."),
        "unit": string("Such as £, 元/月, months or %. Write a percentage as a fraction: 0.08 for 8%."),
        "value": _NUMBER | {"description": "Of an input: its likeliest value."},
        "low": _NUMBER
        | {"description": "Of an input that is uncertain or open to bargaining: the least that is plausible."},
        "high": _NUMBER,
        "basis": string("Of an input: a citation such as [3], the turn in which the user gave it, or your reason."),
        "formula": string(
            "In place of a value: Excel's syntax over other lines' names, such as (price - cost) * units."
        ),
        "periods": {
            "type": "integer",
            "description": "Makes a formula a row of that many values, counted by t from 1.",
        },
    },
    "required": ["name"],
}
_UPDATE = (
    "Add lines to the table's worksheet, or replace those of the same name, so give an input's range again. Code "
    "computes it, and answers with every value. In a row, another row's name is its value in the same period, and "
    "PREV(name, start) its value a period earlier: a balance is PREV(balance, opening) + cash. Elsewhere a row's name "
    "is all of it: NPV(rate/12, cash)."
)
_DECIDES = (
    "The line whose sign decides: above zero speaks for going ahead. With two options, one's gain over the other."
)
_RESULT = "the result"  # No line can have this name.


@dataclass
class Desk:
    """The worksheet as it stands for one turn, and what that turn has done to it so far."""

    sheet: Sheet
    turn: int
    agent_id: str
    is_given: Callable[[Line], bool]
    change: Change = field(default_factory=Change)

    @property
    def current(self) -> Sheet:
        return self.after(Change())

    def after(self, change: Change) -> Sheet:
        return self.sheet.after(Entry(self.turn, self.agent_id, self.change.then(change)))


def worksheet_kit(desk: Desk | None) -> Kit:
    """With no desk there is no worksheet, as for a question."""
    calculate = Tool(
        "calculate",
        "Compute one formula in Excel's syntax, with its numbers written out: there are no cells such as A2. "
        "Use it for any arithmetic that matters, and do none in your head.",
        parameters({"formula": string("For example: (680 - 774) / 774")}),
        partial(_calculate, desk),
    )
    if desk is None:
        return Kit((calculate,))
    optional = {"decides": string(_DECIDES), "remove": {"type": "array", "items": string("A line that nothing uses.")}}
    shape = parameters({"lines": {"type": "array", "items": _LINE}}, optional)
    return Kit((Tool("update_worksheet", _UPDATE, shape, partial(_update, desk)), calculate))


async def _update(desk: Desk, arguments: Json) -> Outcome:
    given = arguments["lines"], arguments.get("decides"), arguments.get("remove", ())
    change, errors = await checked_change(desk.current, *given, desk.is_given)
    faults = [f"- {name}: {error}" for name, error in errors.items()]
    refused = ["These were not taken. Mend them, and send them again:", *faults, ""] if faults else []
    shown = worksheet_in_prompt(await compute_stored(desk.after(change), "en", analyse=False)) or "It is empty."
    return Outcome(
        text="\n".join([*refused, "The worksheet is now:", shown]), change=change or None, failed=bool(errors)
    )


async def _calculate(desk: Desk | None, arguments: Json) -> Outcome:
    try:
        line = Line(name=_RESULT, formula=formula_of(filled(arguments, "formula")) or "0")
        lines = (desk.current.lines if desk else {}) | {line.key: line}
        needed = {line.key, *ancestors(line.key, lines)}
    except FormulaError as error:
        raise InvalidInput(f"The formula is refused: {error}.") from None
    values, errors = await values_of({key: each for key, each in lines.items() if key in needed})
    if errors:
        raise InvalidInput(f"The formula is refused: {next(iter(errors.values()))}.")
    return Outcome(text=f"{line.formula} = {values[line.key]:.12g}")
