"""Quick calls: short calls to a model that a request waits for. Only workers call models, so each is a run.

The database and Prefect know this kind of run as `errand`.
"""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from roundtable.record import Record
from roundtable.talk.intake import Round
from roundtable.talk.table import Table


class IntakeCall(Record):
    kind: Literal["intake"] = "intake"
    table: Table
    earlier: tuple[Round, ...]
    message: str


class ModelTestCall(Record):
    kind: Literal["model_test"] = "model_test"
    model: str


QuickCall = IntakeCall | ModelTestCall

QUICK_CALL: TypeAdapter[QuickCall] = TypeAdapter(Annotated[QuickCall, Field(discriminator="kind")])
