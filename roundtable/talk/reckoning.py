"""The worksheet's part in a talk."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from roundtable.figures.mentions import figures_in, readings, units_declared
from roundtable.language import Language
from roundtable.sources import Sources
from roundtable.talk.table import Table
from roundtable.talk.turns import Turn
from roundtable.views import Bubble
from roundtable.worksheet.lines import Change, ComputedLine, Line
from roundtable.worksheet.sheet import Entry, Sheet
from roundtable.worksheet.words import amount, is_percent, title

_FEWEST_FIGURES = 2
_ROUNDING = 0.005
_BY_THE_USER = {"en": "Set by the user", "zh": "由用户设定"}
_SET = {
    "en": ("Please go on with these values: {}.", "{} {}", "; "),
    "zh": ("请按这些数值继续讨论：{}。", "{} {}", "；"),
}


def sheet_of(turns: Iterable[Turn | Bubble]) -> Sheet:
    return Sheet.of(
        Entry(turn.number if isinstance(turn, Turn) else turn.turn, turn.agent_id, turn.worksheet)
        for turn in turns
        if turn.worksheet
    )


def giver(table: Table, turns: Sequence[Turn], sources: Sources) -> Callable[[Line], bool]:
    """Tells an input whose value the user wrote, or stands in the source that it cites, from a guess."""
    users = [table.intent, table.own_words, *(turn.content for turn in turns if turn.role == "user")]

    def is_given(line: Line) -> bool:
        cited = (source.passage for source in sources.behind(line.basis or "") if source.cited)
        said = (value for text in (*users, *cited) for value in _values_in(text))
        return any(math.isclose(each, abs(line.value or 0), rel_tol=_ROUNDING) for each in said)

    return is_given


def _values_in(text: str) -> Iterator[float]:
    """A line may hold 8% as 0.08 or as 8, and 4.37万 in its own scale or in full."""
    declared = units_declared(text)
    for mention in figures_in(text):
        for each, _ in (reading for end in mention.amounts for reading in readings(mention, end, declared)):
            yield from (
                abs(float(each.value)) / scale for scale in (1, 100 if each.is_percentage else float(mention.scale))
            )


def wants_a_worksheet(table: Table, turns: Sequence[Turn]) -> bool:
    """Whether code should ask for one by schema: no seat has touched it, and there are figures that it may lack."""
    since = turns[max((turn.number for turn in turns if turn.role == "leader"), default=0) :]
    if any(turn.worksheet for turn in turns if turn.role == "seat") or not any(turn.role == "seat" for turn in since):
        return False
    is_first = sum(turn.role == "seat" for turn in since) == sum(turn.role == "seat" for turn in turns)
    earlier = [table.intent, table.own_words, *(turn.content for turn in turns[: len(turns) - len(since)])]
    new, old = _figures(turn.content for turn in since), _figures(earlier)
    return len(new | old) >= _FEWEST_FIGURES and bool(is_first or new - old)


def _figures(texts: Iterable[str]) -> set[object]:
    return {mention.amounts for text in texts for mention in figures_in(text) if mention.is_claim}


def users_change(sheet: Sheet, values: Mapping[str, float], language: Language) -> Change | None:
    """Without those that a seat has removed, or made formulas of, since the user set them."""
    inputs = {
        name: value for name, value in values.items() if (line := sheet.lines.get(name.casefold())) and not line.formula
    }
    update = {"basis": _BY_THE_USER[language], "given": True}
    return Change(lines=[line.model_copy(update=update) for line in sheet.set_to(inputs)]) or None


def words_for_values(sheet: Sheet, values: Mapping[str, float], language: Language) -> str:
    """For values that come with no message."""
    sentence, item, separator = _SET[language]
    shown = []
    for line in sheet.set_to(values):
        value = line.value or 0
        percent = is_percent(line, value, sheet.lines.values())
        computed = ComputedLine(**dict(line) | {"percent": percent}, turn=0, agent_id="")
        shown.append(item.format(title(line), amount(computed, value, digits=8)))
    return sentence.format(separator.join(shown))
