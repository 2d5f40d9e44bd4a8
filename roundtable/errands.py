"""Errands: short calls to a model that a request waits for. Only workers call models, so each is a run."""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from roundtable.record import Record
from roundtable.talk.intake import Round
from roundtable.talk.table import Table


class IntakeErrand(Record):
    kind: Literal["intake"] = "intake"
    table: Table
    earlier: tuple[Round, ...]
    message: str


class ModelTestErrand(Record):
    kind: Literal["model_test"] = "model_test"
    model: str


class ModelTestResult(Record):
    ok: bool
    seconds: float
    error: str | None = None
    code: str | None = None


Errand = IntakeErrand | ModelTestErrand

ERRAND: TypeAdapter[Errand] = TypeAdapter(Annotated[Errand, Field(discriminator="kind")])
