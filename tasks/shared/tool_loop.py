"""The one tool loop, for seats and modes alike. Each step is kept, so a takeover repeats only the one in flight."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from roundtable.echoes import own_words
from roundtable.limits import MAX_CALLS_A_ROUND, MAX_TOOL_ROUNDS
from roundtable.models.calls import Caller, IncompleteReply, Prompt, Reply, Role, ToolCall
from roundtable.models.catalog import ModelSpec
from roundtable.models.tokens import prompt_tokens
from roundtable.sources import Sources
from roundtable.tools.exchange import (
    Round,
    held_step,
    last_call,
    result_text,
    with_held_call,
    with_rounds,
    with_tools,
    with_written_calls,
)
from roundtable.tools.tool import Outcome, Workspace
from roundtable.tools.toolbox import Toolbox
from roundtable.tools.worksheet import Desk
from tasks.shared.held_run import HeldRun
from tasks.shared.model_calls import ask, ask_once, count_wasted

_MOST_HELD_ROUNDS = 3
_TOO_MANY = Outcome(text=f"Not run: a reply makes at most {MAX_CALLS_A_ROUND} calls.", failed=True)


@dataclass
class ToolLoop:
    run: HeldRun
    name: str  # What is kept for this loop begins with it.
    model: ModelSpec
    role: Role
    agent_id: str
    toolbox: Toolbox
    sources: Sources
    live_turn: int | None = None
    on_call: Callable[[str, ToolCall], Awaitable[None]] | None = None
    desk: Desk | None = None
    written: dict[str, None] = field(default_factory=dict)  # Paths, in the order of writing.

    async def reply_to(self, prompt: Prompt, read: Callable[[Reply], Reply] = lambda reply: reply) -> Reply:
        """The reply that calls no tool. The caller counts its usage; that of the earlier ones is counted here."""
        if self.model.small:  # It would ignore the tools, or call them at random.
            reply = await self._ask(prompt)
        else:
            reply = await (self._by_schema(prompt) if self.model.by_schema else self._by_calls(prompt))
        reply = read(reply)
        words = own_words(reply.content, Caller(self.role, self.agent_id, self.run.id))
        if not words.strip():
            await count_wasted(self.run, "only calls or echoes", self.agent_id, reply.usage)
            raise IncompleteReply(f"The model {self.model.name} kept calling tools, and gave no reply.")
        return reply.model_copy(update={"content": words})

    async def _by_calls(self, prompt: Prompt) -> Reply:
        offer, rounds = with_tools(prompt, self.toolbox), list[Round]()
        while len(rounds) < MAX_TOOL_ROUNDS:
            so_far, name = with_rounds(offer, rounds), f"{self.name}-step-{len(rounds)}"
            if rounds and prompt_tokens(so_far) > self.model.prompt_room:
                break
            # A model refuses thoughts that another has signed, as after a move or under a fallback.
            if name not in self.run.kept and any(each.reply.model not in ("", self.model.name) for each in rounds):
                break
            reply = await self._step(name, so_far)
            if not reply.tool_calls:
                return reply
            rounds.append(await self._carry_out(reply, len(rounds)))
        return await self._ask(last_call(prompt, rounds, self.model.prompt_room))

    async def _by_schema(self, prompt: Prompt) -> Reply:
        rounds: list[Round] = []
        while self.toolbox.schemas and len(rounds) < _MOST_HELD_ROUNDS:
            step, name = (
                held_step(prompt, self.toolbox, rounds, self.model.prompt_room),
                f"{self.name}-step-{len(rounds)}",
            )
            reply = with_held_call(await ask_once(self.run, name, self.model, step, self.role, self.agent_id))
            if not reply.tool_calls or any(reply.tool_calls == each.reply.tool_calls for each in rounds):
                break
            rounds.append(await self._carry_out(reply, len(rounds)))
        return await self._ask(last_call(prompt, rounds, self.model.prompt_room))

    async def use(self, label: str, call: ToolCall) -> Outcome:
        name = f"{self.name}-tool-{label}"
        if kept := self.run.kept.get(name):
            outcome = Outcome.model_validate_json(kept)
        else:
            if self.on_call:
                await self.on_call(name, call)
            outcome = await self.toolbox.call(call)
            await self.run.keep(name, outcome.model_dump_json())
        self.written.update(dict.fromkeys(outcome.written))
        if outcome.change and self.desk:
            self.desk.change = self.desk.change.then(outcome.change)
        return outcome

    async def files_left(self, workspace: Workspace) -> tuple[str, ...]:
        """Those that it wrote and did not remove again."""
        present = {file.path for file in await workspace.files()} if self.written else set()
        return tuple(path for path in self.written if path in present)

    async def _step(self, name: str, prompt: Prompt) -> Reply:
        if (kept := self.run.kept.get(name)) and (
            earlier := with_held_call(Reply.model_validate_json(kept))
        ).tool_calls:
            return earlier
        reply = with_written_calls(await self._ask(prompt), self.toolbox)
        if reply.tool_calls:
            await self.run.keep(name, reply.model_dump_json(), self.agent_id, reply.usage)
        return reply

    async def _carry_out(self, reply: Reply, number: int) -> Round:
        outcomes = [
            await self.use(f"{number}-{index}", call) if index < MAX_CALLS_A_ROUND else _TOO_MANY
            for index, call in enumerate(reply.tool_calls)
        ]
        return Round(reply, [result_text(outcome, self.sources) for outcome in outcomes])

    async def _ask(self, prompt: Prompt) -> Reply:
        return await ask(self.run, self.model, prompt, self.role, self.agent_id, live_turn=self.live_turn)
