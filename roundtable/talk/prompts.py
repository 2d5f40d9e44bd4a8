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
from roundtable.models.sizing import cut_to
from roundtable.prompting import spoken_by, user_message
from roundtable.talk.blindness import heard_by, speaks_blind
from roundtable.talk.ledger import latest_ledger
from roundtable.talk.recaps import Recap, recap_tokens, still_whole, turn_tokens
from roundtable.talk.rendering import render
from roundtable.talk.rules import user_is_unanswered
from roundtable.talk.schemas import leader_tools, recommendation_schema, small_leader_schema
from roundtable.talk.stances import latest_positions, objecting_turns, objections
from roundtable.talk.steps import LeaderSpeaks, SeatSpeaks
from roundtable.talk.table import Table
from roundtable.talk.turns import Turn

SMALL_SEAT_TOKENS = 220
_MOST_RECAP_TOKENS = 3000


def shared_messages(
    table: Table, turns: Sequence[Turn], *, today: date, small: bool, recap: Recap | None = None
) -> list[Json]:
    whole = still_whole(table, turns, recap)
    numbers = {turn.number for turn in whole}
    unseen = [turn for turn in objecting_turns(table, turns) if turn.number not in numbers]
    return [
        {"role": "system", "content": render("system", small=small, language=table.language, today=today)},
        user_message(render("agenda", small=small, table=table)),
        *([user_message(render("recap", small=small, recap=recap))] if recap else []),
        *(user_message(render("turn", small=small, turn=turn)) for turn in whole),
        *([user_message(render("objections", small=False, turns=unseen))] if unseen else []),
    ]


def seat_prompt(
    table: Table,
    turns: Sequence[Turn],
    step: SeatSpeaks,
    *,
    today: date,
    small: bool,
    recap: Recap | None = None,
    passages: str = "",
) -> Prompt:
    is_blind = speaks_blind(table, turns, step.seat.id)
    turns = heard_by(table, turns, step.seat.id)
    heard = _heard(turns)
    cue = render(
        "seat",
        small=small,
        seat=step.seat,
        task=step.task,
        language=table.language,
        has_spoken=step.seat.id in heard,
        others_have_spoken=bool(heard - {step.seat.id}),
        is_blind=is_blind,
        has_passages=bool(passages),
    )
    shared = shared_messages(table, turns, today=today, small=small, recap=None if is_blind else recap)
    prompt = spoken_by(step.seat, [*shared, user_message(f"{passages}\n\n{cue}".lstrip())])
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
    recap: Recap | None = None,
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
        ledger=latest_ledger(turns),
        faults=faults,
    )
    shared = shared_messages(table, turns, today=today, small=small, recap=recap)
    prompt = spoken_by(table.leader, [*shared, user_message(cue)])
    if small:
        return held_to(small_leader_schema(table.seats, step), prompt)
    return replace(prompt, tools=leader_tools(table.seats, step))


def recommend_prompt(table: Table, *, today: date, small: bool) -> Prompt:
    fewest, most = (min(count, len(table.bench)) for count in ((2, 2) if small else (3, 5)))
    cue = render("recommend", small=small, bench=table.bench, fewest=fewest, most=most)
    prompt = spoken_by(table.leader, [*shared_messages(table, (), today=today, small=small), user_message(cue)])
    schema = recommendation_schema(table.bench, fewest=fewest, most=most)
    return held_to(schema, prompt) if small else replace(prompt, schema=schema)


def recap_prompt(
    table: Table, batch: Sequence[Turn], recap: Recap | None, room: int, *, today: date, small: bool
) -> Prompt:
    shown = [turn.model_copy(update={"content": cut_to(turn.content, turn_tokens(room))}) for turn in batch]
    agenda = table.model_copy(update={"intent": cut_to(table.intent, recap_tokens(room))})
    cue = render("summarise", small=False, language=table.language, tokens=min(_MOST_RECAP_TOKENS, recap_tokens(room)))
    messages = [
        *shared_messages(agenda, (), today=today, small=small, recap=recap),
        *(user_message(render("turn", small=small, turn=turn)) for turn in shown),
        user_message(cue),
    ]
    return Prompt(messages, max_tokens=SMALL_SEAT_TOKENS if small else None)


def _heard(turns: Sequence[Turn]) -> set[str]:
    return {turn.agent_id for turn in turns if turn.role == "seat"}
