"""How the end of a run shows in Prefect."""

from prefect.client.schemas.objects import State
from prefect.states import Cancelled, Completed, Failed

from roundtable.views import Status


def final_state(status: Status, error: str | None = None) -> State[None]:
    if status == "done":
        return Completed()
    return Failed(message=error) if status == "error" else Cancelled(message="The job was cancelled.")
