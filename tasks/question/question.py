"""A question in the hands of its run."""

from dataclasses import replace
from datetime import datetime
from typing import Any, Self

from db.knowledge.dossiers import open_dossier
from db.knowledge.shelf import Shelf
from db.questions import answers
from roundtable.documents.dossier import SHARE, Dossier
from roundtable.models.catalog import Catalog, ModelSpec, load_catalog
from roundtable.router.events import ProgressEvent
from roundtable.router.inquiry import Inquiry, Mode
from roundtable.router.outcomes import Answer, Execution, Message
from roundtable.router.prompts import Setting
from roundtable.search.hits import Hit, in_turns
from roundtable.search.query import has_subject
from roundtable.sources import Source, Sources
from tasks.shared.cache import cache_key
from tasks.shared.held_run import HeldRun
from tasks.shared.model_calls import ready_model
from tasks.shared.tool_access import OwnKnowledge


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
        self.knowledge = OwnKnowledge(run, [each.id for each in inquiry.documents] or None)
        self._dossier = Dossier()

    @classmethod
    async def load(cls, run: HeldRun) -> Self:
        question = cls(run, *await run.read(answers.load))
        if question.inquiry.documents and not question.inquiry.job_id:
            question._dossier = await question.knowledge.use(question._open_documents)
        return question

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
        return Setting(
            self.inquiry, self.history, tuple(self.executions), datetime.now().astimezone().date(), ready, self._dossier
        )

    def sources(self, setting: Setting) -> Sources:
        earlier = self.earlier_sources
        citable = [*(source.number for source in earlier if source.cited), *setting.documents.sources]
        return Sources([*earlier, *self._dossier.sources], citable)

    async def search(self, count: int) -> list[Hit]:
        """By the question's own words, and by those of the exchange that it follows: "Why?" has none to go by."""
        asked = self.inquiry.question
        own = await self.knowledge.search(asked, count) if has_subject(asked) or not self.history else []
        if not self.history:
            return own
        in_context = await self.knowledge.search(self._in_context, count)
        if has_subject(asked):  # What fits only the earlier question is no sign that the documents answer this one.
            in_context = [hit.model_copy(update={"coverage": 0}) for hit in in_context]
        return in_turns([own, in_context], count)

    @property
    def _in_context(self) -> str:
        earlier = (
            each.content for each in reversed(self.history) if each.type == "human" and has_subject(each.content)
        )
        return f"{self.inquiry.question}\n{next(earlier, '')}"

    async def _open_documents(self, shelf: Shelf) -> Dossier:
        models = (self.model_named(mode.agent.model) for mode in self.inquiry.modes)
        sources = Sources(self.earlier_sources)
        dossier = await open_dossier(
            shelf,
            self.inquiry.documents,
            self.inquiry.language,
            tokens=int(max(model.prompt_room for model in models) * SHARE),
            highest=sources.highest,
            matter=lambda _: "",  # The mode searches for itself, and so all questions on a file begin alike.
        )
        # A passage that was cited earlier in the thread keeps its number.
        return Dossier([replace(each, sources=list(map(sources.numbered, each.sources))) for each in dossier.exhibits])

    async def announce(self, name: str, **progress: Any) -> None:
        await self.run.write(answers.announce, name, ProgressEvent(execution=self.number, **progress))

    async def judged(self, execution: Execution) -> None:
        self.executions.append(execution)
        await self.run.write(answers.judged, self.executions)

    async def finish(self, answer: Answer) -> None:
        was_streamed = self.is_streamed(self.inquiry.mode(answer.mode))
        marked = answer.as_judged(self.executions, self.inquiry.language)
        await self.run.write(answers.finish, marked, was_streamed=was_streamed)
