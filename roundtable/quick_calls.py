"""Quick calls: short calls to a model that a request waits for. Only workers call models, so each is a run.

The database and Prefect know this kind of run as `errand`.
"""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from roundtable.models.calls import Prompt
from roundtable.models.catalog import ModelSpec
from roundtable.record import Record
from roundtable.settings import Settings
from roundtable.talk.intake import Round
from roundtable.talk.table import Table

_SECONDS = 45  # Less than the minute after which proxies drop a silent request.


class IntakeCall(Record):
    kind: Literal["intake"] = "intake"
    table: Table
    earlier: tuple[Round, ...]
    message: str


class ModelTestCall(Record):
    kind: Literal["model_test"] = "model_test"
    model: str


class ModelTestResult(Record):
    ok: bool
    seconds: float
    error: str | None = None
    code: str | None = None


QuickCall = IntakeCall | ModelTestCall

QUICK_CALL: TypeAdapter[QuickCall] = TypeAdapter(Annotated[QuickCall, Field(discriminator="kind")])


def trial_prompt(spec: ModelSpec) -> Prompt:
    return Prompt(
        [{"role": "user", "content": "Reply with the one word: ready"}], max_tokens=16 if spec.small else None
    )


def hurried(settings: Settings) -> Settings:
    return settings.model_copy(update={"turn_timeout": min(settings.turn_timeout, _SECONDS)})
