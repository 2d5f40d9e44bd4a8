"""A roundtable in the hands of its run: the table, the turns stored so far, and the budget that they are held to."""

from collections.abc import Callable, Sequence
from datetime import date, datetime
from functools import partial
from typing import NamedTuple, Self

from db.jobs import talks
from db.knowledge.dossiers import dossier_of
from db.runs import runs
from roundtable.agents.agent import Agent
from roundtable.documents.dossier import Briefing, Dossier
from roundtable.models.calls import Prompt, Role, Usage
from roundtable.models.catalog import ModelSpec, load_catalog
from roundtable.models.prices import priced, required_price
from roundtable.models.tokens import prompt_tokens
from roundtable.search.hits import in_turns
from roundtable.sources import Find, Sources, in_prompt
from roundtable.talk.budget import REPORT_PASSAGE_TOKENS, REPORT_REPLY_TOKENS, BudgetSpent
from roundtable.talk.estimate import room_for_documents, speakers_models
from roundtable.talk.reckoning import giver, sheet_of
from roundtable.talk.rules import Step, speaks_blind
from roundtable.talk.seating import model_of, with_fixed_models
from roundtable.talk.speaking import sources_of, with_added_documents
from roundtable.talk.summaries import Summary
from roundtable.talk.table import Table
from roundtable.talk.turns import Ballot, Turn
from roundtable.tools.worksheet import Desk
from roundtable.worksheet.lines import Change
from tasks.shared.cache import cache_key, turn_name
from tasks.shared.held_run import HeldRun
from tasks.shared.model_calls import ready_model
from tasks.shared.model_task import model_task
from tasks.shared.tool_access import OwnKnowledge

_ALWAYS_PAID: tuple[Role, ...] = ("intake", "report")  # Without seats or a report, the job would be nothing.
_PASSAGES, _SMALL_PASSAGES = 6, 2
_PASSAGES_SHARE = 1 / 8  # Of the room that a prompt has.


class Handout(NamedTuple):
    """What was found for one speaker."""

    sources: Sources
    passages: str  # Those that do not stand in the shared messages.
    pointers: list[int]  # The numbers of those that do.


class Talk:
    """A plain class: Prefect would walk through every turn of a dataclass, for each task."""

    def __init__(self, run: HeldRun, table: Table, turns: list[Turn]) -> None:
        self.run = run
        self.table = table
        self.turns = turns
        self.dossier = Dossier()
        self._least_room: int | None = None  # For documents, of any call so far.
        self._step: Step | None = None  # Decided as the last turn was stored.
        run.turns_at_start = len(turns)
        # Both by the model's name. A new holder learns them again, which costs it only a refused call.
        self.windows: dict[str, int] = {}
        self.summary_read_by: dict[str, Summary] = {}
        self._moves = run.waits.moves
        self._stand_in: str | None = None  # The fallback that the present speaker was given.
        run.before_call = self._check_budget if table.budget else None

    @classmethod
    async def load(cls, run: HeldRun) -> Self:
        moves = run.waits.moves
        table, turns = await run.read(talks.load)
        if not table.has_fixed_models:
            table = await run.write(talks.change_table, partial(with_fixed_models, load_catalog(run.settings)))
        talk = cls(run, table, turns)
        talk._moves = moves
        await talk._open_documents()
        return talk

    @property
    def next_number(self) -> int:
        return len(self.turns) + 1

    @property
    def today(self) -> date:
        return datetime.now().astimezone().date()

    def turn_key(self, number: int | None = None) -> str:
        return cache_key(self.run.id, turn_name(number or self.next_number))

    async def advance(self) -> Step:
        step, self._step = self._step, None
        if step is None:
            self.turns, step = await self.run.write(talks.advance, self.table, self.turns)
        await self._open_documents()
        return step

    def briefing(self, model: ModelSpec) -> Briefing:
        room = room_for_documents(model, self.table.budget)
        self._least_room = min(room, self._least_room or room)
        return self.dossier.fitted(room)

    @property
    def least_briefing(self) -> Briefing:
        """What every speaker had before it."""
        models = speakers_models(load_catalog(self.run.settings), self.table)
        room = min(room_for_documents(each, self.table.budget) for each in models)
        return self.dossier.fitted(min(room, self._least_room or room))

    def sources(self, heard: Sequence[Turn], model: ModelSpec) -> Sources:
        sources = sources_of(self.table, self.turns, heard, self.dossier.sources)
        sources.citable |= self.briefing(model).sources.keys()
        return sources

    async def search(self, model: ModelSpec, queries: Sequence[str]) -> list[Find]:
        """The passages that bear most on a turn: of the documents that its model cannot see whole, if there are any."""
        documents = self.briefing(model)
        if not (ids := list(documents.in_part or documents.whole)):
            return []
        knowledge, count = OwnKnowledge(self.run, ids), _SMALL_PASSAGES if model.small else _PASSAGES
        return list(map(Find.of, in_turns([await knowledge.search(each, count) for each in queries if each], count)))

    def handout(self, heard: Sequence[Turn], model: ModelSpec, finds: Sequence[Find]) -> Handout:
        sources, documents = self.sources(heard, model), self.briefing(model)
        given = list(dict.fromkeys(sources.show(map(documents.as_shown, finds))))
        new = [source for source in given if source.number not in documents.sources]
        passages = in_prompt(new, int(model.prompt_room * _PASSAGES_SHARE) // max(1, len(new)))
        return Handout(sources, passages, sorted(source.number for source in given if source not in new))

    def desk(self, heard: Sequence[Turn], agent_id: str, sources: Sources) -> Desk:
        is_blind = speaks_blind(self.table, self.turns, agent_id)
        is_given = giver(self.table, heard, sources)
        return Desk(sheet_of(heard), self.next_number, agent_id, is_given, Change(blind=is_blind))

    async def store(self, turn: Turn, usage: Usage) -> int:
        turn = turn.model_copy(update={"fallback_model": self._stand_in})
        self.turns, self._step = await self.run.write(talks.add_turn_and_advance, self.table, self.turns, turn, usage)
        return turn.number

    async def cast(self, ballot: Ballot, usage: Usage) -> None:
        self.turns, self._step = await self.run.write(
            talks.add_ballot_and_advance, self.table, self.turns, ballot, usage
        )

    async def run_out_of_budget(self) -> None:
        await self.run.write(talks.run_out_of_budget)

    async def model_for(self, agent: Agent) -> ModelSpec:
        budget = self.table.budget
        needs_price = budget is not None and budget.max_cost_usd is not None
        model = await ready_model(
            self.run, partial(self.own_model, agent), self.table.language, needs_price=needs_price
        )
        own_name = self._as_seated(agent).model or self.table.model
        self._stand_in = model.name if model.name != own_name else None
        return model

    async def own_model(self, agent: Agent) -> ModelSpec:
        if self._moves != self.run.waits.moves:
            self._moves = self.run.waits.moves
            self.table = await self.run.read(talks.table_of)
        return model_of(load_catalog(self.run.settings), self.table, self._as_seated(agent))

    async def _open_documents(self) -> None:
        """Their numbers are stored before any speaker can cite them."""
        if not (attached := with_added_documents(self.table, self.turns)):
            return
        self.dossier = await OwnKnowledge(self.run).use(
            lambda shelf: dossier_of(shelf, self.table, self.turns, self.dossier)
        )
        numbered = {each.attachment.id: each.attachment for each in self.dossier.exhibits}
        if (documents := tuple(numbered.get(each.id, each) for each in attached)) != self.table.documents:
            await self._change_table(lambda table: table.model_copy(update={"documents": documents}))

    async def _change_table(self, change: Callable[[Table], Table]) -> None:
        self.table = await self.run.write(talks.change_table, change)

    def _as_seated(self, agent: Agent) -> Agent:
        table = self.table
        return next((each for each in (table.leader, table.writer, *table.seats) if each.id == agent.id), agent)

    async def _check_budget(self, model: ModelSpec, prompt: Prompt, role: Role) -> None:
        table, budget = self.table, self.table.budget
        if budget is None or role in _ALWAYS_PAID:
            return
        writer = model_of(load_catalog(self.run.settings), table, table.writer)
        price, writers_price = (
            None if budget.max_cost_usd is None else required_price(each) for each in (model, writer)
        )
        size = prompt_tokens(prompt)  # The report's writer will read about as much.
        passages = REPORT_PASSAGE_TOKENS if table.documents else 0
        foreseen = priced(price, size, 0) + priced(writers_price, size + passages, REPORT_REPLY_TOKENS)
        if not budget.allows(await self.run.read(runs.spent), foreseen):
            raise BudgetSpent("What is left of the budget is kept for the report.")


class ClosedTalk(Talk):
    """A talk that has ended, in the hands of a question's run. It stores nothing, and its budget is not the run's."""

    @classmethod
    async def open(cls, run: HeldRun, table: Table, turns: list[Turn]) -> Self:
        talk = cls(run, table, turns)
        run.before_call = None
        await talk._open_documents()
        return talk

    async def _change_table(self, change: Callable[[Table], Table]) -> None:
        self.table = change(self.table)


@model_task(
    "replay",
    key=lambda given: given["talk"].turn_key(given["number"]),
    label=lambda given: given["talk"].turns[given["number"] - 1].name,
)
async def replay_turn(talk: Talk, number: int) -> int:
    """Shares its key with the task that spoke the turn, and so shows as Cached.

    Prefect takes a failed read of the cache for a miss. Even then this spends nothing: the turn is stored.
    """
    return number
