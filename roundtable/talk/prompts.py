"""What each speaker is told.

Every prompt is the shared messages, which only ever grow at the end, and then one message for the speaker.
A provider's prefix cache therefore pays for most of each call. `small` picks the short templates, for
models that are too small to follow the full ones or to call tools. `held` is for those between:
they read the full talk, and reply to a schema, which also keeps them short.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from roundtable.agents.agent import Agent
from roundtable.documents.dossier import NO_DOCUMENTS, Briefing
from roundtable.language import language_of
from roundtable.models.calls import Json, Prompt
from roundtable.models.shapes import held_to, unbounded
from roundtable.models.tokens import cut_to
from roundtable.prompting import defuse, prompt_templates, spoken_by, user_message
from roundtable.sources import in_prompt
from roundtable.talk.replies.ledger import latest_ledger
from roundtable.talk.rules import LeaderSpeaks, SeatSpeaks, heard_by, speaks_blind, user_is_unanswered
from roundtable.talk.schemas import (
    HELD_VOTES,
    ballot_schema,
    held_ballot_schema,
    held_leader_schema,
    held_seat_schema,
    leader_tools,
    leaders_moves,
    recommendation_schema,
    small_leader_schema,
    worksheet_schema,
)
from roundtable.talk.stances import (
    final_positions,
    objecting_turns,
    objections,
    positions_in,
    standing_positions,
    standing_proposal,
)
from roundtable.talk.summaries import Summary, still_whole, summary_tokens, turn_tokens
from roundtable.talk.table import Table
from roundtable.talk.turns import Turn
from roundtable.worksheet.lines import NO_WORKSHEET, Worksheet
from roundtable.worksheet.prompts import change_in_prompt, guesses_that_flip, worksheet_in_prompt

SMALL_SEAT_TOKENS = 220
_HELD_ANSWER_TOKENS = 600
_MOST_SUMMARY_TOKENS = 3000
_CITED_TOKENS = 2000  # For all that one turn was the first to cite.

_TEMPLATES = prompt_templates("roundtable.talk")
_TEMPLATES.filters["in_prompt"] = change_in_prompt


def shared_messages(
    table: Table,
    turns: Sequence[Turn],
    *,
    today: date,
    small: bool,
    summary: Summary | None = None,
    documents: Briefing = NO_DOCUMENTS,
) -> list[Json]:
    """Documents follow the agenda, or else the turn that brought them."""
    whole = still_whole(table, turns, summary)
    numbers = {turn.number for turn in whole}
    unseen = {seat: turn for seat, turn in objecting_turns(table, turns).items() if turn.number not in numbers}
    standing = objections(table, turns)
    messages: list[Json] = [
        {"role": "system", "content": render("system", small=small, language=table.language, today=today)},
        user_message(render("agenda", small=small, table=table)),
        *(user_message(part.text) for part in documents.parts if not part.after_turn),
        *([user_message(render("summary", small=small, summary=summary))] if summary else []),
    ]
    shown = set(documents.sources)
    for turn in whole:
        if summary and turn.number <= summary.through:  # A talk of many revisions would not fit with all its reports.
            turn = turn.model_copy(update={"report": ""})
        found = [] if small else [each for each in turn.sources if each.cited and each.number not in shown]
        shown.update(each.number for each in found)
        messages += _turn_messages(turn, small, in_prompt(found, _CITED_TOKENS // len(found)) if found else "")
        messages += [user_message(part.text) for part in documents.parts if part.after_turn == turn.number]
    messages += [user_message(part.text) for part in documents.parts if part.after_turn not in {0, *numbers}]
    if unseen:
        messages.append(user_message(render("objections", small=False, turns=unseen, positions=standing)))
    return messages


def seat_prompt(
    table: Table,
    turns: Sequence[Turn],
    step: SeatSpeaks,
    *,
    today: date,
    small: bool,
    held: bool = False,
    summary: Summary | None = None,
    documents: Briefing = NO_DOCUMENTS,
    passages: str = "",
    pointers: Sequence[int] = (),
    worksheet: Worksheet = NO_WORKSHEET,
) -> Prompt:
    """`passages` are found for this turn. `pointers` are the numbers of those that already stand in `documents`."""
    has_passages = bool(passages or documents.sources)
    is_blind = speaks_blind(table, turns, step.seat.id)
    turns = heard_by(table, turns, step.seat.id)
    heard = _heard(turns)
    cue = render(
        "seat",
        small=small,
        held=held,
        seat=step.seat,
        task=step.task,
        language=table.language,
        has_spoken=step.seat.id in heard,
        others_have_spoken=bool(heard - {step.seat.id}),
        is_blind=is_blind,
        has_passages=has_passages,
        pointers=pointers,
        has_worksheet=bool(worksheet.lines),
        is_in_part=bool(documents.in_part),
        proposal=standing_proposal(turns),
    )
    shared = shared_messages(
        table, turns, today=today, small=small, summary=None if is_blind else summary, documents=documents
    )
    prompt = spoken_by(step.seat, [*shared, cue_message(passages, worksheet, cue)])
    if small:
        return replace(prompt, max_tokens=min(SMALL_SEAT_TOKENS, prompt.max_tokens or SMALL_SEAT_TOKENS))
    return held_to(held_seat_schema(table.language, has_passages=has_passages), prompt) if held else prompt


def leader_prompt(
    table: Table,
    turns: Sequence[Turn],
    step: LeaderSpeaks,
    *,
    today: date,
    small: bool,
    held: bool = False,
    faults: Sequence[str] = (),
    summary: Summary | None = None,
    documents: Briefing = NO_DOCUMENTS,
    worksheet: Worksheet = NO_WORKSHEET,
) -> Prompt:
    """`faults` say what was wrong with the leader's earlier replies in this turn."""
    cue = render(
        "leader",
        small=small,
        held=held,
        moves=leaders_moves(step),
        table=table,
        step=step,
        heard=_heard(turns),
        proposal=standing_proposal(turns),
        positions=standing_positions(table, turns),
        earlier={seat: position for turn in turns for seat, position in positions_in(turn)},
        objections=objections(table, turns),
        user_is_unanswered=user_is_unanswered(turns),
        ledger=latest_ledger(turns),
        faults=faults,
        documents=documents,
        worksheet=worksheet,
        guesses=guesses_that_flip(worksheet),
    )
    shared = shared_messages(table, turns, today=today, small=small, summary=summary, documents=documents)
    prompt = spoken_by(table.leader, [*shared, cue_message("", worksheet, cue)])
    if small:
        return held_to(small_leader_schema(table.seats, step), prompt)
    schema = held_leader_schema(table.seats, step, table.language)
    if held:
        return held_to(schema, prompt)
    prompt = replace(prompt, tools=leader_tools(table.seats, step))
    return replace(prompt, schema=unbounded(schema), is_held=True) if faults else prompt


def ballot_prompt(
    table: Table,
    turns: Sequence[Turn],
    seat: Agent,
    *,
    today: date,
    small: bool,
    held: bool = False,
    summary: Summary | None = None,
    documents: Briefing = NO_DOCUMENTS,
    worksheet: Worksheet = NO_WORKSHEET,
) -> Prompt:
    """No seat is shown the ballots cast before its own, which it would tend to follow."""
    if held and not small:
        opening = shared_messages(table, (), today=today, small=False, documents=documents) if documents.parts else []
        return _held_ballot_prompt(table, turns, seat, opening, worksheet)
    *talk, summing_up = turns
    heard = [*talk, summing_up.model_copy(update={"ballots": ()})]
    cue = render("ballot", small=small, seat=seat, proposal=summing_up.motion, language=table.language)
    shared = shared_messages(table, heard, today=today, small=small, summary=summary, documents=documents)
    prompt = spoken_by(seat, [*shared, cue_message("", worksheet, cue)])
    return held_to(ballot_schema(), prompt) if small else prompt


def _held_ballot_prompt(
    table: Table, turns: Sequence[Turn], seat: Agent, opening: list[Json], worksheet: Worksheet
) -> Prompt:
    """Without the talk: shown it, such a model repeats its last stance, though the advice is now the opposite."""
    own = next(turn for turn in reversed(turns) if turn.role == "seat" and turn.agent_id == seat.id)
    cue = render(
        "ballot",
        small=False,
        held=True,
        view=f"{own.content} {own.position.reason if own.position else ''}",
        since=[turn.content for turn in turns[own.number :] if turn.role == "user"],
        proposal=turns[-1].motion,
        language=table.language,
        votes=HELD_VOTES,
    )
    return held_to(
        held_ballot_schema(table.language),
        Prompt([*opening, cue_message("", worksheet, cue)], shared=len(opening), temperature=0),
    )


def recommend_prompt(table: Table, *, today: date, small: bool, documents: Briefing = NO_DOCUMENTS) -> Prompt:
    fewest, most = (min(count, len(table.bench)) for count in ((2, 2) if small else (3, 5)))
    cue = render("recommend", small=small, bench=table.bench, fewest=fewest, most=most)
    shared = shared_messages(table, (), today=today, small=small, documents=documents)
    prompt = spoken_by(table.leader, [*shared, user_message(cue)])
    schema = recommendation_schema(table.bench, fewest=fewest, most=most)
    return held_to(schema, prompt) if small else replace(prompt, schema=schema)


def worksheet_prompt(
    table: Table,
    turns: Sequence[Turn],
    *,
    today: date,
    small: bool,
    held: bool,
    summary: Summary | None,
    documents: Briefing,
    worksheet: Worksheet,
    faults: Mapping[str, str],
) -> Prompt:
    """`faults` are of the lines that the last try sent, by name."""
    cue = render("worksheet", small=False, language=table.language, worksheet=worksheet, faults=faults)
    shared = shared_messages(table, turns, today=today, small=small, summary=summary, documents=documents)
    prompt = Prompt([*shared, cue_message("", worksheet, cue)], shared=len(shared))
    schema = worksheet_schema(table.language, most_inputs=4 if small else 8)
    return held_to(schema, replace(prompt, temperature=0)) if held else replace(prompt, schema=unbounded(schema))


def follow_up_prompt(
    table: Table,
    turns: Sequence[Turn],
    agent: Agent,
    question: str,
    *,
    today: date,
    small: bool,
    held: bool,
    summary: Summary | None,
    documents: Briefing,
    passages: str,
    worksheet: Worksheet,
    report: str,
    exchanges: Sequence[tuple[str, str]],
) -> Prompt:
    """For a question on a talk that has closed. `exchanges` are the earlier ones, each with its answer."""
    cue = render(
        "follow-up",
        small=small,
        agent=agent,
        is_leader=agent.id == table.leader.id,
        position=final_positions(table, turns).get(agent.id),
        question=question,
        language=language_of(question),
        has_passages=bool(passages or documents.sources),
        report=report,
        exchanges=exchanges,
    )
    shared = shared_messages(table, turns, today=today, small=small, summary=summary, documents=documents)
    prompt = spoken_by(agent, [*shared, cue_message(passages, worksheet, cue)])
    most = SMALL_SEAT_TOKENS if small else _HELD_ANSWER_TOKENS if held else None
    return replace(prompt, max_tokens=min(filter(None, (most, prompt.max_tokens)), default=None))


def cue_message(passages: str, worksheet: Worksheet, cue: str) -> Json:
    """The worksheet stands here and not among the shared messages, since its values change."""
    shown = worksheet.lines and f"<worksheet>\n{defuse(worksheet_in_prompt(worksheet))}\n</worksheet>"
    return user_message("\n\n".join(filter(None, (passages, shown or "", cue))))


def summary_prompt(
    table: Table, batch: Sequence[Turn], summary: Summary | None, room: int, *, today: date, small: bool
) -> Prompt:
    shown = [turn.model_copy(update={"content": cut_to(turn.content, turn_tokens(room))}) for turn in batch]
    agenda = table.model_copy(update={"intent": cut_to(table.intent, summary_tokens(room)), "own_words": ""})
    cue = render(
        "summarise", small=False, language=table.language, tokens=min(_MOST_SUMMARY_TOKENS, summary_tokens(room))
    )
    messages = [
        *shared_messages(agenda, (), today=today, small=small, summary=summary),
        *(message for turn in shown for message in _turn_messages(turn, small)),
        user_message(cue),
    ]
    return Prompt(messages, max_tokens=SMALL_SEAT_TOKENS if small else None)


def _turn_messages(turn: Turn, small: bool, found: str = "") -> list[Json]:
    """Ballots are a message of their own, so that the summing-up stays as the voters read it."""
    said = user_message(f"{render('turn', small=small, turn=turn)}\n{found}".rstrip())
    return [said, user_message(render("ballots", small=False, turn=turn))] if turn.ballots else [said]


def _heard(turns: Sequence[Turn]) -> set[str]:
    return {turn.agent_id for turn in turns if turn.role == "seat"}


def render(name: str, *, small: bool, held: bool = False, **values: Any) -> str:
    return (
        _TEMPLATES.get_template(f"{'small' if small else 'held' if held else 'full'}/{name}.jinja")
        .render(values)
        .strip()
    )
