"""The brief: a report on one page, for someone who was not there.

It holds only what it shows, as plain text, so no format of it can give away a turn, a passage or the user's asides.
"""

import re
from collections import Counter
from collections.abc import Callable
from datetime import date
from typing import Any, Literal

from pydantic import field_serializer

from roundtable.citations import without_citations
from roundtable.language import Language
from roundtable.record import Record
from roundtable.report.content import Chart, Content
from roundtable.report.evidence.findings import Evidence
from roundtable.report.evidence.marking import Marks
from roundtable.report.prose import clip, plain_text
from roundtable.report.report import Report
from roundtable.report.words import tally, words_in
from roundtable.talk.turns import StopReason
from roundtable.worksheet.lines import Worksheet

# In Latin letters, of which a Chinese character takes the room of two. With all at their longest, it is two pages.
_TITLE, _QUESTION, _RECOMMENDATION, _SENTENCE, _CLAUSE, _PHRASE = 120, 360, 800, 220, 160, 44
_NAME, _ALL_OBJECTIONS = 24, 900
_REASONS, _RISKS, _STEPS, _POINTS = 3, 3, 4, 6

_LAST_FIGURE = re.compile(r" ?[-$£€¥￥]*\d[\d.,]*[^\d\]］，。；;]{0,14}…$")

_Shorten = Callable[[str, int], str]


class StandingObjection(Record):
    name: str
    reason: str


class MainRisk(Record):
    risk: str
    mitigation: str


class NextStep(Record):
    action: str
    owner: str
    timing: str


class Brief(Record):
    title: str
    language: Language
    written_on: date
    question: str
    what_if: bool  # What it supposes is in the user's own messages.
    recommendation: str
    reasons: tuple[str, ...]
    stop_reason: StopReason
    proposal: str  # The one that was voted on, where the leader put it in a line.
    votes: dict[str, int]  # By stance, and `none` for a ballot that could not be read.
    tally: str
    objections: tuple[StandingObjection, ...]
    worksheet: Worksheet | None
    against_worksheet: Literal["advice_for", "advice_against"] | None
    chart: Chart | None  # The report's first, where the worksheet has no swings to draw.
    risks: tuple[MainRisk, ...]
    steps: tuple[NextStep, ...]
    degraded: bool
    small_model: bool

    @field_serializer("worksheet")
    def _without_the_talk(self, worksheet: Worksheet | None) -> dict[str, Any] | None:
        return worksheet.for_guests if worksheet else None


def brief_of(report: Report) -> Brief:
    words, short, vote = words_in(report.language), _shortener(report), report.vote
    content = report.content or Content(recommendation=_leaders_advice(report) or words["no_summing_up"])
    in_a_line = report.record[-1].ledger.proposal if vote and report.record[-1].ledger else None
    recommendation, proposal = short(content.recommendation, _RECOMMENDATION), short(in_a_line or "", _QUESTION)
    stands, objections = report.last_stands, report.objections
    room = min(_QUESTION, _ALL_OBJECTIONS // max(1, len(objections)))
    has_swings = report.worksheet and report.worksheet.analysis and report.worksheet.analysis.swings
    return Brief(
        title=_fitted(report.title, _TITLE),
        language=report.language,
        written_on=report.written_on,
        question=_fitted(report.intent, _QUESTION),
        what_if=report.what_if is not None,
        recommendation=recommendation,
        reasons=[short(each, _SENTENCE) for each in content.reasons[:_REASONS]],
        stop_reason=report.stop_reason,
        proposal="" if proposal in recommendation else proposal,
        votes=Counter(ballot.stance or "none" for ballot in (vote.ballots if vote else ())),
        tally=tally(vote, report.language),
        objections=[
            StandingObjection(
                name=_fitted(each.name, max(_NAME, room // 4)),
                reason=short(stands[each.agent_id].position.reason, room) or words["no_reason"],
            )
            for each in objections
        ],
        worksheet=report.worksheet,
        against_worksheet=report.against_worksheet,
        chart=None if has_swings else _chart(content, short),
        risks=[
            MainRisk(risk=short(each.risk, _SENTENCE), mitigation=short(each.mitigation, _CLAUSE))
            for each in content.risks[:_RISKS]
        ],
        steps=[
            NextStep(
                action=short(each.action, _CLAUSE),
                owner=short(each.owner, _PHRASE),
                timing=short(each.timing, _PHRASE),
            )
            for each in content.plan[:_STEPS]
        ],
        degraded=report.degraded,
        small_model=report.small_model,
    )


def advice_of(report: Report) -> str:
    """The recommendation as plain text, whole and with no marks. Empty if there is none."""
    advice = report.content.recommendation if report.content else _leaders_advice(report)
    return plain_text(without_citations(advice, _cited(report)))


def _leaders_advice(report: Report) -> str:
    last = report.summing_up
    return ((last.ledger and last.ledger.proposal) or last.content) if last else ""


def _cited(report: Report) -> set[int]:
    return {source.number for source in (report.evidence or Evidence()).sources}


def _shortener(report: Report) -> _Shorten:
    """A doubtful figure keeps its mark, and a wrong sum its correction. Citations go: there is nothing to look up."""
    words, evidence, cited = words_in(report.language), report.evidence or Evidence(), _cited(report)
    doubt = words["brief"]["unverified"]
    notes = {**words["notes"], "computed": "", "unfound": doubt, "miscited": doubt}
    corrections = (*evidence.corrections, *(each for remark in report.record for each in remark.corrections))
    figures = {figure.key: figure for figure in evidence.figures}
    marks = Marks(figures, cited, notes, corrections=tuple(dict.fromkeys(corrections)))
    return lambda markdown, room: _fitted(without_citations(plain_text(markdown, marks), cited), room)


def _fitted(text: str, room: int) -> str:
    """A figure near the cut goes too, since it may have lost digits, its unit or its mark."""
    line, start = " ".join(text.split()), text[:room]
    fitted = clip(line, room * len(start) // (len(start) + sum(char >= "\u2e80" for char in start) or 1))
    return fitted if fitted == line else _LAST_FIGURE.sub("…", fitted)


def _chart(content: Content, short: _Shorten) -> Chart | None:
    """One that would have to be cut is left out. A value's mark goes with its label."""
    chart = next((each for each in content.charts if len(each.points) <= _POINTS or each.kind == "line"), None)
    if chart is None:
        return None
    points = []
    for point in chart.points:
        note = short(chart.amount(point), _SENTENCE).removeprefix(chart.amount(point))
        points.append(point.model_copy(update={"label": (short(point.label, _PHRASE) or "—") + note}))
    return chart.model_copy(update={"title": short(chart.title, _SENTENCE), "points": tuple(points)})
