"""What the user chose, and what came of it, beside what the table had expected."""

from collections.abc import Mapping
from datetime import date, datetime
from functools import partial

from pydantic import Field

from roundtable.language import Language
from roundtable.record import Record
from roundtable.report.render.markdown import markdown_page
from roundtable.report.words import words_in
from roundtable.talk.turns import Vote
from roundtable.worksheet.lines import ComputedLine, Worksheet
from roundtable.worksheet.words import amount, title


class Decision(Record):
    draft_id: str
    title: str
    revision: int | None = Field(description="The version of the report that it was taken on.")
    choice: str
    note: str
    review_on: date | None
    outcome: str
    actuals: dict[str, float]
    decided_at: datetime
    reviewed_at: datetime | None


class Forecast(Record):
    """A line of the worksheet. The range of the one that decides leaves out the lowest and the highest tenth."""

    name: str
    label: str
    unit: str
    percent: bool
    is_input: bool
    decides: bool
    expected: float
    low: float | None
    high: float | None
    actual: float | None
    recomputed: float | None = Field(description="For a formula: its value with the actual inputs.")
    within_range: bool | None


class Review(Decision):
    recommendation: str = ""
    vote: Vote | None = None
    forecasts: tuple[Forecast, ...] = ()


def forecasts(worksheet: Worksheet, actuals: Mapping[str, float], recomputed: Worksheet | None) -> list[Forecast]:
    entered, analysis, found = {name.casefold(): value for name, value in actuals.items()}, worksheet.analysis, []
    for line in worksheet.lines:
        if isinstance(line.value, list):
            continue
        decides = line.name == worksheet.decides
        low, high = (analysis.p10, analysis.p90) if decides and analysis and analysis.swings else (line.low, line.high)
        actual, again = entered.get(line.key), recomputed.line(line.name).value if recomputed and line.formula else None
        assert not isinstance(again, list), "values change no line into a row"
        outcome = again if actual is None else actual
        found.append(
            Forecast(
                name=line.name,
                label=title(line),
                unit=line.unit or "",
                percent=line.percent,
                is_input=not line.formula,
                decides=decides,
                expected=line.value,
                low=low,
                high=high,
                actual=actual,
                recomputed=again,
                within_range=None if outcome is None or low is None or high is None else low <= outcome <= high,
            )
        )
    return found


def as_document(review: Review, language: Language) -> str:
    """Markdown, for a later talk to read like any other file."""
    return markdown_page("decision", review=review, lines=figures_in_words(review, language), words=words_in(language))


def figures_in_words(review: Review, language: Language) -> list[str]:
    """A line for each forecast, then for each actual that has none."""
    words, lines = words_in(language), []
    expected, span, actual, recomputed = words["decision"]["forecast_parts"]
    for each in review.forecasts:
        shown = partial(
            amount, ComputedLine(name=each.name, unit=each.unit, percent=each.percent, value=0, turn=0, agent_id="")
        )
        parts = [expected.format(shown(each.expected))]
        if each.low is not None and each.high is not None:
            parts.append(span.format(words["sheet"]["span"].format(shown(each.low), shown(each.high))))
        parts += [
            form.format(shown(value))
            for form, value in ((actual, each.actual), (recomputed, each.recomputed))
            if value is not None
        ]
        parts += [words["decision"]["outside"]] if each.within_range is False else []
        lines.append(each.label + words["colon"] + words["semicolon"].join(parts))
    known = {each.name.casefold() for each in review.forecasts}
    others = ((name, value) for name, value in review.actuals.items() if name.casefold() not in known)
    return lines + [name + words["colon"] + actual.format(f"{value:,.15g}") for name, value in others]
