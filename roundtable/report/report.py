"""A finished report: the model's content beside the facts that code takes from the record.

It is stored for good and outlives its job's turns, so a new field needs a default.
"""

from collections.abc import Collection, Sequence
from datetime import date
from typing import Any, Literal

from pydantic import computed_field

from roundtable.agents.agent import Agent
from roundtable.citations import without_citations
from roundtable.documents.document import Coverage
from roundtable.documents.dossier import NO_DOCUMENTS, Briefing
from roundtable.language import Language
from roundtable.record import Record
from roundtable.report.content import Content
from roundtable.report.evidence.findings import Evidence
from roundtable.report.evidence.tracing import citable_by_writer, retrieved_in, trace
from roundtable.report.prose import clip, plain_text
from roundtable.report.remarks import ChangeOfMind, Objection, Remark, Stand, changes_of_mind, remark_of, stands_in
from roundtable.report.thrust import goes_ahead
from roundtable.report.words import words_in
from roundtable.report.writer.schemas import mend_cut_text, small_schema
from roundtable.talk.revising import only_passes_on
from roundtable.talk.stances import consensus_percentage, final_positions
from roundtable.talk.table import Supposition, Table
from roundtable.talk.turns import Position, Question, Stance, StopReason, Turn, Vote
from roundtable.talk.vote import closing_vote
from roundtable.worksheet.lines import NO_WORKSHEET, Worksheet

_TITLE_LENGTH = 120
_SUMMARY_LENGTH = 600

View = Literal["full", "brief"]
Fault = Literal["unreadable", "too_long", "refused", "failed"]


class Seat(Record):
    agent_id: str
    name: str
    position: Position | None = None  # On what the talk ended with. One on an earlier proposal is only in the record.
    gist: str = ""


class Answer(Record):
    text: str
    question: str = ""  # Empty where the user spoke unasked.


class WrittenFile(Record):
    path: str
    turn: int  # The last that wrote it.


class Report(Record):
    title: str
    summary: str = ""
    language: Language
    intent: str
    own_words: str = ""
    what_if: Supposition | None = None
    written_on: date
    model: str = ""
    small_model: bool = False
    content: Content | None = None
    fault: Fault | None = None  # Why it has no content. An earlier release did not say.
    stop_reason: StopReason
    consensus_percentage: int = 0
    vote: Vote | None = None
    seats: tuple[Seat, ...] = ()
    answers: tuple[Answer, ...] = ()
    record: tuple[Remark, ...] = ()
    files: tuple[WrittenFile, ...] = ()
    worksheet: Worksheet | None = None
    evidence: Evidence | None = None  # None where an earlier release traced nothing.

    @computed_field  # type: ignore[prop-decorator]
    @property
    def degraded(self) -> bool:
        return self.content is None

    @property
    def file_name(self) -> str:
        return f"{words_in(self.language)['file_names']['full']}.html"

    @property
    def predates_votes(self) -> bool:
        """It was stored by a release that held no vote, and opens as it was drawn, with its percentage."""
        return "vote" not in self.model_fields_set

    @property
    def stored(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude={"vote"} if self.predates_votes else None)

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
        stands, left = self.last_stands, words_in(self.language)["left_the_table"]
        names = {seat.agent_id: seat.name for seat in self.seats_that("object")}
        gone = stands.keys() - {seat.agent_id for seat in self.seats}
        names |= {each: left.format(stand.name) for each, stand in stands.items() if each in gone}
        return [
            Objection(
                agent_id=agent_id,
                name=name,
                turn=stand.remark.number,
                text=stand.position.reason or (stand.remark.content if stand.remark.position else ""),
            )
            for agent_id, name in names.items()
            if (stand := stands.get(agent_id)) and stand.position.stance == "object"
        ]

    @property
    def changes_of_mind(self) -> list[ChangeOfMind]:
        return list(changes_of_mind(self.record))

    @property
    def last_with_ledger(self) -> Remark | None:
        """A proposal alone does not take back what was settled."""
        kept = [(remark, remark.ledger) for remark in reversed(self.record) if remark.ledger]
        whole = (remark for remark, ledger in kept if ledger.settled or ledger.open or not ledger.proposal)
        return next(whole, kept[0][0] if kept else None)

    @property
    def proposal(self) -> str | None:
        """The one that was voted on, or else the last that the leader put."""
        put = (remark.ledger.proposal for remark in reversed(self.record) if remark.ledger)
        return self.vote.proposal if self.vote else next(filter(None, put), None)

    @property
    def against_worksheet(self) -> Literal["advice_for", "advice_against"] | None:
        """Which way the advice goes, where the line that decides goes the other."""
        value = self.worksheet.deciding_value if self.worksheet else None
        advice = self.content.recommendation if self.content else self.summing_up and self.proposal
        is_for = self.content.goes_ahead if self.content else None
        is_for = goes_ahead(plain_text(advice or "")) if is_for is None else is_for
        if not value or is_for is None or is_for == (value > 0):
            return None
        return "advice_for" if is_for else "advice_against"

    @property
    def last_stands(self) -> dict[str, Stand]:
        return {stand.agent_id: stand for stand in stands_in(self.record)}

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
    documents: Briefing = NO_DOCUMENTS,
    coverage: Sequence[Coverage] = (),
    worksheet: Worksheet = NO_WORKSHEET,
    fault: Fault | None = None,
    paths: Collection[str] = (),
) -> Report:
    """`documents` are as the writer saw them, and `coverage` is what every speaker saw. `paths` are the job's files."""
    if content and small_model:
        content = mend_cut_text(content, small_schema(table.language))
    in_turns = retrieved_in(turns)
    retrieved = documents.sources | in_turns
    record = tuple(remark_of(table, turn) for turn in turns)
    citable = citable_by_writer(in_turns, small=small_model) | documents.sources.keys()
    content, evidence = trace(table, record, retrieved, citable, content, worksheet)
    report = Report(
        title=clip(_uncited(content.title if content else "", citable) or table.intent, _TITLE_LENGTH),
        language=table.language,
        intent=table.intent,
        own_words=table.own_words,
        what_if=table.what_if,
        written_on=written_on,
        model=model,
        small_model=small_model,
        content=content,
        fault=fault,
        stop_reason=reason,
        consensus_percentage=consensus_percentage(table, final_positions(table, turns), reason),
        vote=closing_vote(table, turns),
        seats=_seats(table, turns, content),
        answers=_answers(turns),
        record=record,
        files=_files(turns, paths),
        worksheet=worksheet if worksheet.lines else None,
        evidence=evidence.model_copy(update={"coverage": tuple(coverage)}),
    )
    return report.model_copy(update={"summary": clip(_uncited(_summary(report), citable), _SUMMARY_LENGTH)})


def as_rewritten(earlier: Report, written: Report) -> Report:
    """The writer's part of `written`. What the table said and how it voted stay as they were."""
    gists = {seat.agent_id: seat.gist for seat in written.seats}
    seats = tuple(seat.model_copy(update={"gist": gists.get(seat.agent_id, "")}) for seat in earlier.seats)
    evidence = written.evidence
    if evidence and earlier.evidence:  # The seats read what they read, whatever has been deleted since.
        evidence = evidence.model_copy(update={"coverage": earlier.evidence.coverage})
    own = ("title", "summary", "written_on", "model", "small_model", "content", "fault", "files")
    return earlier.model_copy(
        update={name: getattr(written, name) for name in own} | {"seats": seats, "evidence": evidence}
    )


def _files(turns: Sequence[Turn], paths: Collection[str]) -> tuple[WrittenFile, ...]:
    last_written = {path: turn.number for turn in turns for path in turn.files if path in paths}
    return tuple(WrittenFile(path=path, turn=turn) for path, turn in sorted(last_written.items()))


def _uncited(markdown: str, citable: Collection[int]) -> str:
    """The title and the summary are also shown where there are no sources to look up."""
    return plain_text(without_citations(markdown, citable))


def _summary(report: Report) -> str:
    if report.content:
        return report.content.summary or report.content.recommendation
    if report.summing_up:
        return report.summing_up.content
    return str(words_in(report.language)["ending"][report.stop_reason])


def _seats(table: Table, turns: Sequence[Turn], content: Content | None) -> tuple[Seat, ...]:
    positions = final_positions(table, turns)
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
        elif turn.role == "user" and not only_passes_on(turn):
            answers.append(Answer(text=turn.content, question=question if turn.is_answer else ""))
    return tuple(answers)
