"""How the end of a run shows in Prefect."""

from typing import Any

from prefect.client.schemas.objects import State
from prefect.states import Cancelled, Completed, Failed

from roundtable.views import Status

_SUPERSEDED = "Superseded"


def final_state(status: Status, error: str | None = None) -> State[None]:
    if status == "done":
        return Completed()
    return Failed(message=error) if status == "error" else Cancelled(message="The job was cancelled.")


def superseded(run_id: str) -> State[None]:
    return Cancelled(name=_SUPERSEDED, message=f"Another flow run holds {run_id}, or has finished it.")


def is_cancellation(state: State[Any]) -> bool:
    """A flow run that stood down for its successor is of the type Cancelled too, but no one cancelled its job."""
    return (state.is_cancelling() or state.is_cancelled()) and state.name != _SUPERSEDED
