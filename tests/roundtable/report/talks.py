"""The sample talks, and reports made from them."""

from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import yaml

from roundtable.agents.agent import LEADER_ID, WRITER_ID, Agent
from roundtable.report.content import Content
from roundtable.report.report import Report, compose_report
from roundtable.talk.table import Table
from roundtable.talk.turns import Position, StopReason, Turn
from roundtable.worksheet.lines import NO_WORKSHEET, Worksheet

TODAY = date(2026, 10, 12)


@dataclass(frozen=True)
class Talk:
    table: Table
    turns: tuple[Turn, ...]
    reason: StopReason
    content: Content | None
    worksheet: Worksheet = NO_WORKSHEET

    def but(self, **changes) -> "Talk":
        return replace(self, **changes)

    def report(self, *, small_model=False, model="deepseek/deepseek-v4-pro") -> Report:
        talk = (self.table, self.turns, self.reason, self.content)
        return compose_report(*talk, written_on=TODAY, model=model, small_model=small_model, worksheet=self.worksheet)


def _load(language, reason) -> Talk:
    sample = yaml.safe_load((Path(__file__).parent / "samples" / f"{language}.yaml").read_bytes())
    table = Table(
        intent=sample["intent"],
        language=language,
        leader=Agent(id=LEADER_ID, name=sample["leader"], soul="You lead."),
        writer=Agent(id=WRITER_ID, name="Report writer", soul="You write the report."),
        seats=[Agent(id=seat, name=name, soul="You advise.") for seat, name in sample["seats"].items()],
    )
    speakers = {"leader": ("leader", LEADER_ID, sample["leader"]), "user": ("user", "user", "You")}
    speakers |= {seat.id: ("seat", seat.id, seat.name) for seat in table.seats}
    turns = []
    for number, turn in enumerate(sample["turns"], start=1):
        role, agent_id, name = speakers[turn.pop("by")]
        turns.append(Turn(number=number, cycle=1, role=role, agent_id=agent_id, name=name, **turn))
    return Talk(table, tuple(turns), reason, Content.model_validate(sample["content"]))


ENGLISH = _load("en", "consensus")
CHINESE = _load("zh", "dissent")


def saying_everywhere(text: str) -> Talk:
    """A talk in which every text that a user or a model can write is this one."""
    seat = Agent(id="finance", name=text, soul="")
    table = ENGLISH.table.model_copy(update={"intent": text, "own_words": text, "seats": (seat,)})
    said = {"cycle": 1, "name": text, "content": text}
    objection = Position(stance="object", reason=text)
    dispatch = {"kind": "dispatch", "assignments": [{"agentId": "finance", "task": text}]}
    source = {"number": 1, "cited": True, "title": text, "passage": text, "url": f"https://example.invalid/{text}"}
    ledger = {"settled": [text], "open": [text], "proposal": text}
    ballots = [{"agentId": "finance", "name": text, "stance": "object", "reason": text}]
    label = text[:300]
    turns = (
        Turn(number=1, role="leader", agent_id=LEADER_ID, decision={"kind": "question", "text": text}, **said),
        Turn(number=2, role="user", agent_id="user", is_answer=True, **said),
        Turn(number=3, role="leader", agent_id=LEADER_ID, decision=dispatch, **said),
        Turn(number=4, role="seat", agent_id="finance", task=text, position=objection, sources=[source], **said),
        Turn(
            number=5,
            role="leader",
            agent_id=LEADER_ID,
            decision={"kind": "conclusion"},
            ledger=ledger,
            ballots=ballots,
            **said,
        ),
    )
    content = Content(
        title=text,
        summary=f"[1] {text}",
        recommendation=text,
        reasons=[text],
        options=[{"name": text, "pros": [text], "cons": [text], "cost": text, "chosen": True}],
        plan=[{"action": text, "owner": text, "timing": text, "doneWhen": text}],
        risks=[{"risk": text, "likelihood": "low", "impact": "high", "mitigation": text}],
        assumptions=[text],
        open_questions=[text],
        gists=[{"seat": "finance", "gist": text}],
        comparisons=[{"columns": [label], "rows": [{"label": label, "cells": [text]}]}],
        charts=[{"unit": text[:40], "points": [{"label": label, "value": value} for value in (-1, 2)]}],
        timeline=[{"when": label, "what": label}] * 2,
    )
    return Talk(table, turns, "dissent", content)


def _line(name, value, **fields):
    return {"name": name, "label": name.title(), "unit": "£", "value": value, "turn": 5, "agentId": "finance", **fields}


WORKSHEET = Worksheet(
    lines=[
        _line("rent", 43_700, low=40_000, high=60_000, basis="The lease [1]", given=True),
        _line("sales", 200_000, low=150_000, high=260_000, basis="A guess from the shop next door"),
        _line("cash", [16_300] * 36, formula="sales * 0.3 - rent", periods=36),
        _line("gain", 406_800, formula="SUM(cash) - 180000"),
    ],
    decides="gain",
    analysis={
        "swings": [
            {"name": "sales", "atLow": -133_200, "atHigh": 1_054_800, "flipsAt": 162_333},
            {"name": "rent", "atLow": 540_000, "atHigh": -180_000, "flipsAt": 55_000},
        ],
        "chanceAboveZero": 0.71,
        "p10": -190_000,
        "p50": 280_000,
        "p90": 690_000,
        "histogram": {"start": -500_000, "step": 200_000, "shares": [0.05, 0.14, 0.2, 0.24, 0.18, 0.11, 0.06, 0.02]},
    },
    verdict="Worth it unless Rent passes £55,000; about 7 chances in 10 on these ranges.",
)
