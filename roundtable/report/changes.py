"""What changed between two versions of a report. Code finds it: no model is asked."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Literal

from roundtable.record import Record
from roundtable.report.brief import advice_of
from roundtable.report.prose import plain_text
from roundtable.report.report import Report
from roundtable.report.words import tally, words_in
from roundtable.talk.turns import Ballot
from roundtable.worksheet.words import amount, is_possible, title

_WORD = re.compile(r"\s*(?:[\u2e80-\uffef]|\d[\d.,]*\d|[^\W\u2e80-\uffef]+|.)")
_MOST_WORDS = 3000
_LEAST_ALIKE = 0.5  # Below it, the few words in common would only chop both texts up.
_DIGITS = 8

FigureKind = Literal["input", "result", "flip", "odds", "mentioned"]


class Piece(Record):
    text: str
    kind: Literal["same", "removed", "added"]


class TextChange(Record):
    before: str
    after: str
    changed: bool
    pieces: tuple[Piece, ...]


class BallotChange(Record):
    agent_id: str
    name: str
    before: Ballot | None
    after: Ballot | None
    changed: bool  # In its stance.


class FigureChange(Record):
    """`mentioned` is a figure that stands in the words of one version alone."""

    kind: FigureKind
    label: str
    before: str | None
    after: str | None


class Changes(Record):
    recommendation: TextChange
    proposal: TextChange
    tally: TextChange
    ballots: tuple[BallotChange, ...]  # Of every seat that voted on either.
    figures: tuple[FigureChange, ...]  # Only those that differ.


def changes_between(earlier: Report, later: Report) -> Changes:
    both = earlier, later
    return Changes(
        recommendation=_compared(*map(advice_of, both)),
        proposal=_compared(*(plain_text(each.vote.proposal) if each.vote else "" for each in both)),
        tally=_compared(*(tally(each.vote, later.language) for each in both)),
        ballots=tuple(_ballots(earlier, later)),
        figures=tuple(_figure_changes(earlier, later)),
    )


def _compared(before: str, after: str) -> TextChange:
    old, new = _WORD.findall(before), _WORD.findall(after)
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    is_alike = before == after or (len(old) + len(new) <= _MOST_WORDS and matcher.ratio() >= _LEAST_ALIKE)
    pieces = []
    for tag, start, end, new_start, new_end in matcher.get_opcodes() if is_alike else [("", 0, len(old), 0, len(new))]:
        pieces.append(Piece(text="".join(old[start:end]), kind="same" if tag == "equal" else "removed"))
        pieces.append(Piece(text="" if tag == "equal" else "".join(new[new_start:new_end]), kind="added"))
    return TextChange(
        before=before, after=after, changed=before != after, pieces=[each for each in pieces if each.text]
    )


def _ballots(earlier: Report, later: Report) -> Iterator[BallotChange]:
    was, now = (
        {each.agent_id: each for each in (report.vote.ballots if report.vote else ())} for report in (earlier, later)
    )
    for agent_id, ballot in (was | now).items():
        before, after = was.get(agent_id), now.get(agent_id)
        changed = (before and before.stance) != (after and after.stance)
        yield BallotChange(agent_id=agent_id, name=ballot.name, before=before, after=after, changed=changed)


def _figure_changes(earlier: Report, later: Report) -> Iterator[FigureChange]:
    was, now = _figures(earlier), _figures(later)
    for key, (label, _) in (was | now).items():
        before, after = (each[key][1] if key in each else None for each in (was, now))
        if before != after:
            yield FigureChange(kind=key[0], label=label, before=before, after=after)


def _figures(report: Report) -> dict[tuple[FigureKind, str], tuple[str, str]]:
    """Each one's label and its value in words, by its kind and name."""
    found: dict[tuple[FigureKind, str], tuple[str, str]] = {}
    if worksheet := report.worksheet:
        for line in worksheet.lines:
            values = line.value if isinstance(line.value, list) else [line.value]
            shown = " … ".join(
                amount(line, each, 4 if line.formula else _DIGITS) for each in (*values[:1], *values[1:][-1:])
            )
            found["result" if line.formula else "input", line.key] = title(line), shown
        if analysis := worksheet.analysis:
            for swing in (each for each in analysis.swings if is_possible(worksheet, each)):
                line = worksheet.line(swing.name)
                found["flip", line.key] = title(line), amount(line, swing.flips_at or 0)
            found["odds", ""] = words_in(report.language)["sheet"]["odds"][0], f"{analysis.chance_above_zero:.0%}"
    for figure in report.evidence.figures if report.evidence else ():
        if not figure.worksheet:
            found["mentioned", figure.signed] = "", figure.signed
    return found
