"""The intake: asks for what an intent lacks, then restates it and recommends seats."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from pydantic import Field

from roundtable.limits import MAX_TEXT_CHARS
from roundtable.models.calls import Json, Prompt, Reply
from roundtable.record import Record
from roundtable.talk.lenient import read_json
from roundtable.talk.prompts import recommend_prompt
from roundtable.talk.recommendation import read_recommendation
from roundtable.talk.rendering import render
from roundtable.talk.schemas import intake_schema
from roundtable.talk.seating import USUAL_SEATS
from roundtable.talk.table import Table

MOST_QUESTIONS = 3
MOST_OPTIONS = 5
_ROUNDS_OF_QUESTIONS = 2


class IntakeQuestion(Record):
    question: str
    options: tuple[str, ...] = ()


class Intake(Record):
    ready: bool
    intent: str
    questions: tuple[IntakeQuestion, ...] = ()
    recommended_agents: tuple[str, ...] = ()
    fallback: bool = Field(default=False, description="The model's reply was unusable, so these are the usual seats.")


class Round(Intake):
    """One message of the user's, and what the intake made of it."""

    message: str


def own_words(earlier: Sequence[Round], message: str) -> str:
    return "\n\n".join([*(each.message for each in earlier), message])


def intake_prompt(table: Table, earlier: Sequence[Round], message: str, *, today: date, small: bool) -> Prompt:
    if small:  # It cannot judge what is missing, and would garble the intent in restating it.
        return recommend_prompt(table, today=today, small=True)
    system = render("intake", small=False, table=table, today=today, most_questions=MOST_QUESTIONS)
    exchange = render("intake-exchange", small=False, earlier=earlier, message=message, may_ask=_may_ask(earlier))
    messages: list[Json] = [{"role": "system", "content": system}, {"role": "user", "content": exchange}]
    settings = table.leader.model_settings
    prompt = Prompt(messages, max_tokens=settings.max_tokens, temperature=settings.temperature)
    return replace(prompt, schema=intake_schema(table.bench))


def read_intake(reply: Reply, table: Table, earlier: Sequence[Round]) -> Intake | None:
    """It is ready when there is nothing to ask, whatever the model says of that. None if the reply is unusable."""
    value = read_json(reply.content)
    fields = value if isinstance(value, dict) else {}
    questions = _questions(fields.get("questions")) if _may_ask(earlier) else ()
    seats = tuple(seat.id for seat in read_recommendation(reply, table.bench))
    if not (questions or seats):
        return None
    intent = _text(fields.get("intent"))[:MAX_TEXT_CHARS] or table.intent
    return Intake(ready=not questions, intent=intent, questions=questions, recommended_agents=seats)


def usual_intake(table: Table) -> Intake:
    seats = tuple(seat.id for seat in table.bench if seat.id in USUAL_SEATS)
    return Intake(ready=True, intent=table.intent, recommended_agents=seats, fallback=True)


def _may_ask(earlier: Sequence[Round]) -> bool:
    return sum(bool(each.questions) for each in earlier) < _ROUNDS_OF_QUESTIONS


def _questions(value: object) -> tuple[IntakeQuestion, ...]:
    entries = (each if isinstance(each, dict) else {"question": each} for each in _listed(value))
    asked = {_text(each.get("question")): _options(each.get("options")) for each in entries}
    return tuple(IntakeQuestion(question=text, options=options) for text, options in asked.items() if text)[
        :MOST_QUESTIONS
    ]


def _options(value: object) -> tuple[str, ...]:
    labels = (_text(each.get("label") if isinstance(each, dict) else each) for each in _listed(value))
    return tuple(dict.fromkeys(filter(None, labels)))[:MOST_OPTIONS]


def _listed(value: object) -> list[object]:
    """Models send a list as a JSON string too."""
    value = read_json(value) if isinstance(value, str) else value
    return value if isinstance(value, list) else []


def _text(value: object) -> str:
    is_scalar = isinstance(value, str | int | float) and not isinstance(value, bool)
    return str(value).replace("\x00", "").strip() if is_scalar else ""
