"""What a run was asked to do."""

from dataclasses import dataclass
from pathlib import Path

from roundtable.models.calls import Json


@dataclass(frozen=True)
class Options:
    data: Path
    out: Path
    url: str
    token: str | None = None
    model: str | None = None
    judge: str | None = None
    research: int | None = None
    vague: int | None = None
    language: str | None = None
    seats: tuple[str, ...] = ()
    max_cycles: int | None = None
    blind_opening: bool = False
    answer_tokens: int | None = None
    seed: int = 0
    at_once: int = 4
    timeout: float = 3600

    @property
    def job_fields(self) -> Json:
        """Nobody is there to answer the leader, and the rivals cannot ask either."""
        return {
            "selectedAgents": list(self.seats) or None,
            "maxCycles": self.max_cycles,
            "blindOpening": self.blind_opening,
            "allowQuestions": False,
        }
