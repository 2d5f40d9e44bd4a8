"""A question in the hands of its run."""

from datetime import datetime
from typing import Any, Self

from db.questions import answers
from roundtable.models.catalog import Catalog, ModelSpec, load_catalog
from roundtable.router.events import ProgressEvent
from roundtable.router.inquiry import Inquiry, Mode
from roundtable.router.outcomes import Answer, Execution, Message
from roundtable.router.prompts import Setting
from roundtable.sources import Source
from tasks.shared.cache import cache_key
from tasks.shared.held_run import HeldRun
from tasks.shared.model_calls import ready_model


class Question:
    """A plain class: Prefect would walk through every message of a dataclass, for each task."""

    def __init__(
        self, run: HeldRun, thread_id: str, inquiry: Inquiry, history: list[Message], earlier_sources: list[Source]
    ) -> None:
        self.run = run
        self.thread_id = thread_id
        self.inquiry = inquiry
        self.history = history
        self.earlier_sources = earlier_sources
        self.executions: list[Execution] = []

    @classmethod
    async def load(cls, run: HeldRun) -> Self:
        return cls(run, *await run.read(answers.load))

    @property
    def number(self) -> int:
        """Of the execution under way."""
        return len(self.executions) + 1

    @property
    def catalog(self) -> Catalog:
        return load_catalog(self.run.settings)

    def model_named(self, name: str | None) -> ModelSpec:
        return self.catalog.choose(None, name or self.inquiry.model)

    def name(self, step: str) -> str:
        return f"{step}-{self.number}"

    def key(self, step: str) -> str:
        return cache_key(self.run.id, self.name(step))

    def is_streamed(self, mode: Mode) -> bool:
        """Text goes out as it is written only where no check may hold it back, and code has no citation to make."""
        return self.inquiry.router is None and mode.method == "direct"

    async def setting(self, model: ModelSpec) -> Setting:
        async def wanted() -> ModelSpec:
            return model

        ready = await ready_model(self.run, wanted, self.inquiry.language)
        return Setting(self.inquiry, self.history, tuple(self.executions), datetime.now().astimezone().date(), ready)

    async def announce(self, name: str, **progress: Any) -> None:
        await self.run.write(answers.announce, name, ProgressEvent(execution=self.number, **progress))

    async def judged(self, execution: Execution) -> None:
        self.executions.append(execution)
        await self.run.write(answers.judged, self.executions)

    async def finish(self, answer: Answer) -> None:
        was_streamed = self.is_streamed(self.inquiry.mode(answer.mode))
        marked = answer.as_judged(self.executions, self.inquiry.language)
        await self.run.write(answers.finish, marked, was_streamed=was_streamed)
