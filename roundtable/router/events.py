"""The events of a question's run, beside the status, error and live text that any run has."""

from typing import Literal

from roundtable.record import Record, left_out_if_empty


class ProgressEvent(Record):
    """Says what is happening while the answer is held back. It never holds any of the answer."""

    type: Literal["progress"] = "progress"
    stage: Literal["routing", "answering", "tool", "checking", "checked"]
    execution: int
    mode: str | None = left_out_if_empty()
    reason: str | None = left_out_if_empty()
    tool: str | None = left_out_if_empty()
    subject: str | None = left_out_if_empty()
    passed: bool | None = None
    missing_parts: tuple[str, ...] | None = left_out_if_empty()


class ValuesEvent(Record):
    """Stands for the thread's state, which is read when it is sent rather than stored again."""

    type: Literal["values"] = "values"
    answered: bool


QuestionEvent = ProgressEvent | ValuesEvent
