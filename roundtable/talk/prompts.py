"""What each speaker is told.

Every prompt is the shared messages, which only ever grow at the end, and then one message for the speaker.
A provider's prefix cache therefore pays for most of each call. `small` picks the short templates, for
models that are too small to follow the full ones or to call tools.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from roundtable.models.calls import Json, Prompt
from roundtable.models.shapes import held_to
from roundtable.prompting import spoken_by, user_message
from roundtable.talk.rendering import render
from roundtable.talk.rules import user_is_unanswered
from roundtable.talk.schemas import leader_tools, recommendation_schema, small_leader_schema
from roundtable.talk.stances import latest_positions, objections
from roundtable.talk.steps import LeaderSpeaks, SeatSpeaks
from roundtable.talk.table import Table
from roundtable.talk.turns import Turn

SMALL_SEAT_TOKENS = 220


def shared_messages(table: Table, turns: Sequence[Turn], *, today: date, small: bool) -> list[Json]:
    return [
        {"role": "system", "content": render("system", small=small, language=table.language, today=today)},
        user_message(render("agenda", small=small, table=table)),
        *(user_message(render("turn", small=small, turn=turn)) for turn in turns),
    ]


def seat_prompt(table: Table, turns: Sequence[Turn], step: SeatSpeaks, *, today: date, small: bool) -> Prompt:
    heard = _heard(turns)
    cue = render(
        "seat",
        small=small,
        seat=step.seat,
        task=step.task,
        language=table.language,
        has_spoken=step.seat.id in heard,
        others_have_spoken=bool(heard - {step.seat.id}),
    )
    prompt = spoken_by(step.seat, [*shared_messages(table, turns, today=today, small=small), user_message(cue)])
    if small:
        return replace(prompt, max_tokens=min(SMALL_SEAT_TOKENS, prompt.max_tokens or SMALL_SEAT_TOKENS))
    return prompt


def leader_prompt(
    table: Table,
    turns: Sequence[Turn],
    step: LeaderSpeaks,
    *,
    today: date,
    small: bool,
    faults: Sequence[str] = (),
) -> Prompt:
    """`faults` say what was wrong with the leader's earlier replies in this turn."""
    cue = render(
        "leader",
        small=small,
        table=table,
        step=step,
        heard=_heard(turns),
        positions=latest_positions(table, turns),
        objections=objections(table, turns),
        user_is_unanswered=user_is_unanswered(turns),
        faults=faults,
    )
    prompt = spoken_by(table.leader, [*shared_messages(table, turns, today=today, small=small), user_message(cue)])
    if small:
        return held_to(small_leader_schema(table.seats, step), prompt)
    return replace(prompt, tools=leader_tools(table.seats, step))


def recommend_prompt(table: Table, *, today: date, small: bool) -> Prompt:
    fewest, most = (min(count, len(table.bench)) for count in ((2, 2) if small else (3, 5)))
    cue = render("recommend", small=small, bench=table.bench, fewest=fewest, most=most)
    prompt = spoken_by(table.leader, [*shared_messages(table, (), today=today, small=small), user_message(cue)])
    schema = recommendation_schema(table.bench, fewest=fewest, most=most)
    return held_to(schema, prompt) if small else replace(prompt, schema=schema)


def _heard(turns: Sequence[Turn]) -> set[str]:
    return {turn.agent_id for turn in turns if turn.role == "seat"}
