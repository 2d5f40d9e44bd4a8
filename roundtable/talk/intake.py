"""The intake: asks for what an intent lacks, then restates it and recommends seats."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, Self

from pydantic import Field, TypeAdapter, ValidationError

from roundtable.documents.dossier import NO_DOCUMENTS, Briefing
from roundtable.limits import MAX_TEXT_CHARS
from roundtable.models.calls import Json, Prompt, Reply
from roundtable.models.parsing.lenient_json import read_json
from roundtable.models.shapes import held_to, object_of, unbounded
from roundtable.prompting import spoken_by, user_message
from roundtable.record import Record
from roundtable.talk.prompts import recommend_prompt, render
from roundtable.talk.replies.recommendation import read_recommendation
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


_ROUNDS = TypeAdapter(list[Round])


@dataclass(frozen=True)
class Exchange:
    """All that a user has told the intake."""

    intent: str = ""  # As they last wrote it.
    rounds: Sequence[Round] = ()
    saved_answers: Sequence[tuple[str, str]] = ()  # Each takes the place of what was sent; an empty one withdraws it.

    @classmethod
    def kept_in(cls, step1: Mapping[str, Any]) -> Self:
        """Clients may store anything in a step."""
        try:
            rounds = _ROUNDS.validate_python(step1.get("intake"))
        except ValidationError:
            rounds = []
        intent, answers = step1.get("intent"), step1.get("answers")
        intent = intent.strip() if isinstance(intent, str) else ""
        saved = answers.items() if isinstance(answers, dict) else ()
        return cls(
            intent or (rounds[0].message if rounds else ""),
            rounds,
            [(question, answer) for question, answer in saved if isinstance(answer, str)],
        )

    @property
    def answers(self) -> dict[str, str]:
        """By question, which is empty for words that answer none."""
        sent: dict[str, str] = {}
        for number, each in enumerate(self.rounds[1:], 1):
            for question, answer in _answers_in(each.message, self.rounds[:number]):
                sent[question] = f"{sent[question]}\n{answer}" if question in sent else answer
        return sent | dict(self.saved_answers)

    @property
    def own_words(self) -> str:
        return f"{self.intent}\n\n{_as_message(self.answers)}".strip()

    def followed_by(self, message: str) -> tuple[list[Round], str]:
        """The earlier rounds and the message that the model is to read.

        The intent itself, sent again or corrected, is read anew together with the answers so far.
        """
        intent = self.intent or message
        if message != intent:
            first, *later = self.rounds or [Round(message=intent, intent=intent, ready=False)]
            return [first.model_copy(update={"message": intent}), *later], message
        if answered := _as_message(self.answers):
            asked = tuple(IntakeQuestion(question=each) for each, answer in self.answers.items() if each and answer)
            return [Round(message=intent, intent=intent, ready=False, questions=asked)], answered
        return [], message


def _as_message(answers: Mapping[str, str]) -> str:
    """Words that answer no question come first, where they cannot be taken for the end of an answer."""
    given = sorted(answers.items(), key=lambda each: bool(each[0]))
    return "\n".join(f"{question} {answer.strip()}".strip() for question, answer in given if answer.strip())


def _answers_in(message: str, earlier: Sequence[Round]) -> list[tuple[str, str]]:
    """A line that begins with a question answers it. A message with no such line answers all that were just asked."""
    asked = sorted({each.question for turn in earlier for each in turn.questions if each.question}, key=len)
    pattern = f"^({'|'.join(map(re.escape, reversed(asked)))}) "
    before, *parts = re.split(pattern, message, flags=re.MULTILINE) if asked else [message]
    if not parts:
        return [(" ".join(each.question for each in earlier[-1].questions), message)]
    pairs = [("", before), *zip(parts[::2], parts[1::2], strict=True)]
    return [(question, answer.strip()) for question, answer in pairs if answer.strip()]


def intake_prompt(
    table: Table,
    earlier: Sequence[Round],
    message: str,
    *,
    today: date,
    small: bool,
    held: bool = False,
    documents: Briefing = NO_DOCUMENTS,
) -> Prompt:
    if small:  # It cannot judge what is missing, and would garble the intent in restating it.
        return recommend_prompt(table, today=today, small=True, documents=documents)
    system = render(
        "intake",
        small=False,
        table=table,
        today=today,
        most_questions=MOST_QUESTIONS,
        has_documents=bool(documents.parts),
    )
    exchange = render("intake-exchange", small=False, earlier=earlier, message=message, may_ask=_may_ask(earlier))
    shared: list[Json] = [{"role": "system", "content": system}, *(user_message(part.text) for part in documents.parts)]
    prompt = spoken_by(table.leader, [*shared, user_message(exchange)])
    schema = intake_schema(table.bench, table.language)
    if held:
        return held_to(schema, prompt)
    return replace(prompt, schema=object_of(intent={"type": "string"}, **unbounded(schema)["properties"]))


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
