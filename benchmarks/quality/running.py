"""A whole run: chooses the tasks, works through them, and writes the summary."""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from benchmarks.quality.calling import Speaker, call
from benchmarks.quality.contest import Contest, contest
from benchmarks.quality.data import ResearchTask, VagueTask, research_tasks, sample, vague_tasks
from benchmarks.quality.options import Options
from benchmarks.quality.preparing import Setup, set_up
from benchmarks.quality.service import Asked, Held, Service
from benchmarks.quality.store import Store, is_begun, open_store, write_whole
from benchmarks.quality.summary import cost, intake_lines, research_lines
from roundtable.errors import InvalidInput, RoundtableError
from roundtable.models.calls import Caller
from roundtable.models.trial_prompts import PLAIN
from roundtable.settings import Settings

Task = TypeVar("Task", ResearchTask, VagueTask)
Outcome = TypeVar("Outcome")


@dataclass(frozen=True)
class Results:
    summary: str
    failures: dict[str, str]


async def measure(settings: Settings, options: Options) -> Results:
    research = [] if options.research == 0 else research_tasks(options.data)
    vague = [] if options.vague == 0 else vague_tasks(options.data)
    service = Service(options.url, options.token, options.timeout)
    async with service.client:
        setup = await set_up(settings, options, service)
        research = sample(_spoken(research, options, setup), options.research, options.seed, lambda task: task.language)
        vague = sample(vague, options.vague, options.seed, lambda task: task.vague)
        if not (research or vague):
            raise InvalidInput("No task fits these options and models.")
        if research and not is_begun(options.out):  # Once begun, a folder is bound to its judge.
            await call(
                settings,
                setup.judge,
                PLAIN,
                Caller("check", "trial", "benchmark"),
            )
        with open_store(options.out, setup.fixed) as store:
            return await _Run(settings, options, setup, service, store).through(research, vague)


def _spoken(tasks: Sequence[ResearchTask], options: Options, setup: Setup) -> list[ResearchTask]:
    wanted = [task for task in tasks if options.language in (None, task.language)]
    english_only = setup.model.english_only or setup.judge.english_only
    spoken = [task for task in wanted if task.language == "en" or not english_only]
    if left_out := len(wanted) - len(spoken):
        _say(f"Left out: {left_out} Chinese tasks, since a model knows only English")
    return spoken


@dataclass(frozen=True)
class _Run:
    settings: Settings
    options: Options
    setup: Setup
    service: Service
    store: Store
    failures: dict[str, str] = field(default_factory=dict)

    async def through(self, research: Sequence[ResearchTask], vague: Sequence[VagueTask]) -> Results:
        intakes = await self._each(vague, self._take_in)
        contests = await self._each(research, self._contest)
        lines = [
            *self.setup.notes,
            f"Finished {len(contests)} of {len(research)} research tasks and {len(intakes)} of {len(vague)} intakes.",
            *research_lines(contests, self.options.seed),
            *intake_lines(intakes),
            *self._failure_lines(),
        ]
        write_whole(self.store.folder / "summary.md", summary := "\n".join(lines))
        return Results(summary, self.failures)

    async def _each(self, tasks: Sequence[Task], work: Callable[[Task], Awaitable[Outcome]]) -> list[Outcome]:
        # The local model takes one call at a time, and a wait for it counts towards the time-out.
        places = asyncio.Semaphore(1 if self.setup.model.local or self.setup.judge.local else self.options.at_once)

        async def attempt(task: Task) -> Outcome | None:
            async with places:
                return await self._or_failure(task.key, work(task))

        return [outcome for outcome in await asyncio.gather(*map(attempt, tasks)) if outcome is not None]

    async def _or_failure(self, key: str, work: Awaitable[Outcome]) -> Outcome | None:
        try:
            outcome = await work
        except Exception as error:  # Whatever it is, the other tasks are still worth having.
            self.failures[key] = str(error) if isinstance(error, RoundtableError) else repr(error)
            _say(f"{key} failed: {self.failures[key]}")
            return None
        _say(f"{key} done")
        return outcome

    async def _take_in(self, task: VagueTask) -> tuple[VagueTask, Asked]:
        model = self.setup.model.name
        return task, await self.store.once(task.key, "intake", Asked, lambda: self.service.take_in(task.prompt, model))

    async def _contest(self, task: ResearchTask) -> Contest:
        order = {"intent": task.prompt, "model": self.setup.model.name, **self.options.job_fields}
        key = f"{self.store.run_id}-{task.key}"
        held = await self.store.once(task.key, "job", Held, lambda: self.service.hold(order, key))
        writer = Speaker(self.settings, self.store, task.key, self.setup.model, "answer")
        judge = Speaker(self.settings, self.store, task.key, self.setup.judge, "check")
        return await contest(task, held, writer, judge, self.setup.answer_tokens)

    def _failure_lines(self) -> Iterator[str]:
        if self.failures:
            yield from ("", "## Failed, and in none of the figures above", "")
        for key, cause in sorted(self.failures.items()):
            spent = self.store.spent_on(key)
            kept = f" Kept for the next run: {spent.tokens:,} tokens of work, cost {cost(spent)}."
            yield f"- {key}: {cause}{kept if spent.tokens else ''}"


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
