"""A finished report: the model's content beside the facts that code takes from the record.

It is stored for good and outlives its job's turns, so a new field needs a default.
"""

import re
from collections.abc import Sequence
from datetime import date

from pydantic import computed_field

from roundtable.agents.agent import Agent
from roundtable.language import Language
from roundtable.record import Record
from roundtable.report.content import Content
from roundtable.report.evidence.findings import Evidence
from roundtable.report.evidence.tracing import retrieved_in, trace
from roundtable.report.prose import clip, plain_text
from roundtable.report.remarks import ChangeOfMind, Objection, Remark, changes_of_mind, remark_of
from roundtable.report.schemas import mend_cut_text
from roundtable.report.words import words_in
from roundtable.talk.stances import consensus_percentage, latest_positions
from roundtable.talk.table import Supposition, Table
from roundtable.talk.turns import Position, Question, Stance, StopReason, Turn

_TITLE_LENGTH = 120
_SUMMARY_LENGTH = 600
_CITATIONS = re.compile(r" ?\[[1-9]\d{0,2}\](?!\()")


class Seat(Record):
    agent_id: str
    name: str
    position: Position | None = None
    gist: str = ""


class Answer(Record):
    text: str
    question: str = ""  # Empty where the user spoke unasked.


class Report(Record):
    title: str
    summary: str = ""
    language: Language
    intent: str
    what_if: Supposition | None = None
    written_on: date
    model: str = ""
    small_model: bool = False
    content: Content | None = None
    stop_reason: StopReason
    consensus_percentage: int = 0
    seats: tuple[Seat, ...] = ()
    answers: tuple[Answer, ...] = ()
    record: tuple[Remark, ...] = ()
    evidence: Evidence | None = None  # None where an earlier release traced nothing.

    @computed_field  # type: ignore[prop-decorator]
    @property
    def degraded(self) -> bool:
        return self.content is None

    @property
    def file_name(self) -> str:
        return "方案总览.html" if self.language == "zh" else "plan-overview.html"

    @property
    def cycles(self) -> int:
        return len({remark.cycle for remark in self.record if remark.role == "seat"})

    @property
    def silent_seats(self) -> list[Seat]:
        return [seat for seat in self.seats if not self.last_remark_of(seat)]

    @property
    def summing_up(self) -> Remark | None:
        """The leader's close, unless the talk went on after it."""
        last = self.record[-1] if self.record else None
        return last if last and last.closes and last.content else None

    @property
    def leaders_last_words(self) -> Remark | None:
        spoken = (remark for remark in reversed(self.record) if remark.content and not remark.failed)
        return next((remark for remark in spoken if remark.role == "leader"), None)

    @property
    def objections(self) -> list[Objection]:
        """Taking a seat off the table, in a fork or a retry, does not take its objection off the page."""
        stated = {remark.agent_id: remark for remark in self.record if remark.position}
        left = words_in(self.language)["left_the_table"]
        names = {seat.agent_id: seat.name for seat in self.seats}
        names |= {agent_id: left.format(said.name) for agent_id, said in stated.items() if agent_id not in names}
        return [
            Objection(agent_id=agent_id, name=name, turn=said.number, text=position.reason or said.content)
            for agent_id, name in names.items()
            if (said := stated.get(agent_id)) and (position := said.position) and position.stance == "object"
        ]

    @property
    def changes_of_mind(self) -> list[ChangeOfMind]:
        return list(changes_of_mind(self.record))

    @property
    def last_with_ledger(self) -> Remark | None:
        return next((remark for remark in reversed(self.record) if remark.ledger), None)

    def seats_that(self, stance: Stance) -> list[Seat]:
        return [seat for seat in self.seats if seat.position and seat.position.stance == stance]

    def last_remark_of(self, seat: Seat) -> Remark | None:
        remarks = (remark for remark in reversed(self.record) if remark.role == "seat")
        return next((remark for remark in remarks if remark.agent_id == seat.agent_id), None)


def compose_report(
    table: Table,
    turns: Sequence[Turn],
    reason: StopReason,
    content: Content | None,
    *,
    written_on: date,
    model: str,
    small_model: bool,
) -> Report:
    if content and small_model:
        content = mend_cut_text(content, table.language)
    retrieved = retrieved_in(turns)
    record = tuple(remark_of(table, turn, retrieved) for turn in turns)
    content, evidence = trace(table, record, retrieved, content)
    report = Report(
        title=clip(_uncited(content.title if content else "") or table.intent, _TITLE_LENGTH),
        language=table.language,
        intent=table.intent,
        what_if=table.what_if,
        written_on=written_on,
        model=model,
        small_model=small_model,
        content=content,
        stop_reason=reason,
        consensus_percentage=consensus_percentage(table, turns, reason),
        seats=_seats(table, turns, content),
        answers=_answers(turns),
        record=record,
        evidence=evidence,
    )
    return report.model_copy(update={"summary": clip(_uncited(_summary(report)), _SUMMARY_LENGTH)})


def _uncited(markdown: str) -> str:
    """The title and the summary are also shown where there are no sources to look up."""
    return plain_text(_CITATIONS.sub("", markdown))


def _summary(report: Report) -> str:
    if report.content:
        return report.content.summary or report.content.recommendation
    if report.summing_up:
        return report.summing_up.content
    return str(words_in(report.language)["ending"][report.stop_reason])


def _seats(table: Table, turns: Sequence[Turn], content: Content | None) -> tuple[Seat, ...]:
    positions = latest_positions(table, turns)
    heard = {turn.agent_id for turn in turns if turn.role == "seat"}
    return tuple(
        Seat(
            agent_id=seat.id,
            name=seat.name,
            position=positions.get(seat.id),
            gist=_gist(seat, content) if content and seat.id in heard else "",
        )
        for seat in table.seats
    )


def _gist(seat: Agent, content: Content) -> str:
    names = {name.casefold() for name in (seat.id, seat.name, f"{seat.id} ({seat.name})", *seat.aliases)}
    return next((gist.gist for gist in content.gists if gist.seat.casefold() in names), "")


def _answers(turns: Sequence[Turn]) -> tuple[Answer, ...]:
    answers, question = [], ""
    for turn in turns:
        if isinstance(turn.decision, Question):
            question = turn.decision.text
        elif turn.role == "user":
            answers.append(Answer(text=turn.content, question=question if turn.is_answer else ""))
    return tuple(answers)
