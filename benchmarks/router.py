"""How well a configured model routes questions and checks answers, with the service's own prompts and readers.

python -m benchmarks.router [--model NAME] [--sample N]
"""

import asyncio
import random
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, TypeVar

import typer

from benchmarks.router_cases import CheckCase, RouteCase, check_cases, route_cases
from benchmarks.router_scores import check_lines, routing_lines
from roundtable.agents.agent import ROUTER_ID
from roundtable.agents.library import load_library
from roundtable.config import load_config
from roundtable.errors import RoundtableError
from roundtable.language import language_of
from roundtable.models import local
from roundtable.models.calls import Caller, IncompleteReply, PassingFault, Prompt, Reply, Role
from roundtable.models.catalog import ModelSpec, load_catalog
from roundtable.process.telemetry import switch_telemetry_off
from roundtable.router.deciding import Ask, choose_mode, judge
from roundtable.router.inquiry import set_inquiry
from roundtable.router.outcomes import Answer, Choice, Verdict
from roundtable.router.prompts import Setting
from roundtable.settings import Settings, load_settings

Case = TypeVar("Case", RouteCase, CheckCase)

_RETRY_DELAYS = (0.5, 2.0, 5.0, 10.0)


def main(
    model: Annotated[str | None, typer.Option(help="A configured model, to route and to check.")] = None,
    sample: Annotated[int | None, typer.Option(min=1, help="At most this many cases of each kind.")] = None,
    seed: int = 0,
) -> None:
    switch_telemetry_off()
    try:
        asyncio.run(measure(load_settings(), model, sample, seed))
    except RoundtableError as error:
        raise SystemExit(f"Error: {error}") from None


async def measure(settings: Settings, model: str | None = None, sample: int | None = None, seed: int = 0) -> None:
    own = load_library(settings).get(ROUTER_ID).agent("en").model
    router = await _ready(settings, "Routing", own, model)
    routed = [(case, await _route(settings, router, case)) for case in _chosen(route_cases(), router, sample, seed)]
    print(*routing_lines(routed), "", sep="\n", flush=True)
    checker = await _ready(settings, "Checking", load_config(settings).check_model, model)
    judged = [(case, await _check(settings, checker, case)) for case in _chosen(check_cases(), checker, sample, seed)]
    print(*check_lines(judged), sep="\n")


async def _ready(settings: Settings, work: str, configured: str | None, named: str | None) -> ModelSpec:
    catalog = load_catalog(settings)
    spec = catalog.get(named) if named else catalog.choose(configured, None)
    label = (await local.endpoint(settings)).label if spec.local else spec.model
    print(f"{work} with {label}", flush=True)
    return load_catalog(settings).get(spec.name)  # The local model's languages are known only once it is here.


def _chosen(cases: Sequence[Case], model: ModelSpec, sample: int | None, seed: int) -> list[Case]:
    spoken = [case for case in cases if not (model.english_only and language_of(case.question) == "zh")]
    if refused := len(cases) - len(spoken):
        print(f"Left out: {refused} Chinese cases, which the service refuses for a model that knows only English")
    if sample is None or sample >= len(spoken):
        return spoken
    print(f"A sample of {sample} of {len(spoken)}, with seed {seed}")
    return [spoken[at] for at in sorted(random.Random(seed).sample(range(len(spoken)), sample))]


async def _route(settings: Settings, model: ModelSpec, case: RouteCase) -> Choice:
    return await choose_mode(_setting(settings, model, case.question), case.hits, _asking(settings, model, "route"))


async def _check(settings: Settings, model: ModelSpec, case: CheckCase) -> Verdict:
    answer = Answer(content=case.answer, mode="fast")
    return await judge(_setting(settings, model, case.question), answer, _asking(settings, model, "check"))


def _setting(settings: Settings, model: ModelSpec, question: str) -> Setting:
    inquiry = set_inquiry(settings, question, ROUTER_ID, None, model.name)
    return Setting(inquiry, (), (), datetime.now().astimezone().date(), model)


def _asking(settings: Settings, model: ModelSpec, role: Role) -> Ask:
    from roundtable.models.litellm_client import call_model  # After `switch_telemetry_off`.

    async def call(prompt: Prompt) -> Reply:
        try:
            return await call_model(settings, model, prompt, Caller(role, ROUTER_ID, "benchmark"))
        except IncompleteReply:
            return Reply()  # Unreadable, as it is in the service.

    async def ask(attempt: int, prompt: Prompt) -> Reply:
        """An outage ends the run, so that it is never scored as the model's mistake."""
        for delay in _RETRY_DELAYS:
            try:
                return await call(prompt)
            except PassingFault:
                await asyncio.sleep(delay)
        return await call(prompt)

    return ask


if __name__ == "__main__":
    typer.run(main)
