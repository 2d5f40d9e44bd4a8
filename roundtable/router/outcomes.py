"""What routing, answering and checking come to."""

from collections.abc import Sequence
from typing import Literal

from roundtable.figures.corrections import Correction
from roundtable.language import Language
from roundtable.models.calls import Usage
from roundtable.record import Record
from roundtable.sources import Source

_MAY_BE_INCOMPLETE = {"zh": "结果可能不完整", "en": "This answer may be incomplete"}


class Message(Record):
    type: Literal["human", "ai", "system"]
    content: str
    id: str
    name: str | None = None


class Choice(Record):
    mode: str
    reason: str = ""
    fallback: bool = False  # The router gave no usable choice, so code made this one.


class Verdict(Record):
    passed: bool
    reason: str = ""
    missing_parts: tuple[str, ...] = ()


class Execution(Verdict):
    """One entry of `routing`: a mode that ran, why it was picked, and what the check made of its answer."""

    mode: str
    route_reason: str = ""
    fallback: bool = False

    @classmethod
    def of(cls, choice: Choice, verdict: Verdict) -> "Execution":
        return cls(mode=choice.mode, route_reason=choice.reason, fallback=choice.fallback, **verdict.model_dump())


class Answer(Record):
    id: str = ""  # Given when it goes out.
    content: str
    mode: str
    models: tuple[str, ...] = ()
    sources: tuple[Source, ...] = ()
    files: tuple[str, ...] = ()
    corrections: tuple[Correction, ...] = ()  # Of the sums in its text.
    truncated: bool = False
    unsourced: bool = False  # Its mode answers from sources, and it cites none.
    incomplete: bool = False
    usage: Usage = Usage()

    def as_judged(self, executions: Sequence[Execution], language: Language) -> "Answer":
        """As it goes out: with its wrong sums put right, and marked if it failed its last check."""
        content = "\n\n> ".join([self.content, *(each.in_words(language) for each in self.corrections)])
        if incomplete := bool(executions) and not executions[-1].passed:
            content = f"{content}\n\n> {_MAY_BE_INCOMPLETE[language]}"
        return self.model_copy(update={"content": content, "incomplete": incomplete})
