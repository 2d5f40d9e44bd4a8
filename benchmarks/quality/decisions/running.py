"""Puts each decision to a roundtable, and to one call that is given the same files."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from benchmarks.quality.calling import Speaker
from benchmarks.quality.decisions.generating import Decision
from benchmarks.quality.decisions.scoring import Score, is_right, score
from benchmarks.quality.intervals import mean_with_interval
from benchmarks.quality.service import Service
from benchmarks.quality.store import Store, open_store, write_whole
from roundtable.errors import RoundtableError
from roundtable.models import local
from roundtable.models.calls import Json, Prompt, Usage
from roundtable.models.catalog import ModelSpec, load_catalog
from roundtable.prompting import user_message
from roundtable.record import Record
from roundtable.settings import Settings

_HOW_TO_END = 'Work it out step by step, and end with a paragraph that begins "Recommendation:".'
_LAST_PARAGRAPH = re.compile(r"(?s).*(?:Recommendation|建议)\**\s*[:：]", re.IGNORECASE)
_LOCAL_REPLY_TOKENS = 900


class Advice(Record):
    recommendation: str
    all_of_it: str
    deciding_value: float | None = None  # Of its worksheet.
    usage: Usage


@dataclass(frozen=True)
class Result:
    decision: Decision
    roundtable: Advice
    one_call: Advice

    def score(self, arm: str) -> Score:
        advice: Advice = getattr(self, arm)
        return score(advice.recommendation, advice.all_of_it, self.decision.gain)


async def measure(
    settings: Settings, service: Service, decisions: Sequence[Decision], terms: Json, out: Path, seed: int
) -> tuple[str, bool]:
    """The summary, and whether no decision failed. `terms` are fields of each job."""
    model = load_catalog(settings).choose(None, terms.get("model"))
    label = (await local.endpoint(settings)).label if model.local else model.model
    model, at_once = load_catalog(settings).get(model.name), asyncio.Semaphore(1 if model.local else 4)
    with open_store(out, {**terms, "model": label, "seed": seed}) as store:

        async def contest(decision: Decision) -> Result | str:
            try:
                async with at_once:
                    held = await store.once(
                        decision.id, "roundtable", Advice, lambda: _hold(service, store, decision, terms)
                    )
                    return Result(decision, held, await _one_call(settings, store, decision, model))
            except RoundtableError as error:
                return f"{decision.id} failed: {error}"

        outcomes = await asyncio.gather(*map(contest, decisions))
        results, failures = (
            [each for each in outcomes if isinstance(each, Result)],
            [each for each in outcomes if isinstance(each, str)],
        )
        summary = "\n".join(
            [f"{len(results)} decisions, on {label}; seed {seed}.", "", *_summary(results, seed), *failures]
        )
        write_whole(out / "summary.md", summary)
    return summary, not failures


async def _hold(service: Service, store: Store, decision: Decision, terms: Json) -> Advice:
    ids = [await service.upload(name, text.encode()) for name, text in decision.files.items()]
    order = {"intent": decision.intent, "documentIds": ids, "allowQuestions": False, **terms}
    held = await service.hold(order, f"{store.run_id}-{decision.id}")
    report = await service.get(f"/api/roundtable-jobs/{held.job_id}/report", format="json")
    content, worksheet = report["content"] or {}, report["worksheet"] or {"lines": []}
    recommendation = content.get("recommendation") or report["summary"]
    return Advice(
        recommendation=recommendation,
        all_of_it="\n".join([recommendation, content.get("summary", ""), *content.get("reasons", ())]),
        deciding_value=next(
            (line["value"] for line in worksheet["lines"] if line["name"] == worksheet["decides"]), None
        ),
        usage=held.usage,
    )


async def _one_call(settings: Settings, store: Store, decision: Decision, model: ModelSpec) -> Advice:
    files = [f"<file name={name!r}>\n{text}\n</file>" for name, text in decision.files.items()]
    asked = "\n\n".join([f"Today is {datetime.now().astimezone():%Y-%m-%d}.", *files, decision.intent, _HOW_TO_END])
    prompt = Prompt([user_message(asked)], max_tokens=_LOCAL_REPLY_TOKENS if model.local else None)
    reply = await Speaker(settings, store, decision.id, model, "answer").ask("one-call", prompt)
    return Advice(recommendation=_LAST_PARAGRAPH.sub("", reply.content, 1), all_of_it=reply.content, usage=reply.usage)


def _summary(results: Sequence[Result], seed: int) -> list[str]:
    lines = ["| Decisions | Right | Roundtable | One call | Difference (95% interval) |", "|---|---|---|---|---|"]
    groups = {"All": results} | {
        value: [each for each in results if value in (each.decision.twist, each.decision.language)]
        for value in ("plain", "buried", "trap", "en", "zh")
    }
    for name, group in groups.items():
        for what in ("choice", "figure") if group else ():
            ours, theirs = ([getattr(each.score(arm), what) for each in group] for arm in ("roundtable", "one_call"))
            difference = mean_with_interval([a - b for a, b in zip(ours, theirs, strict=True)], seed, "+.0%")
            lines.append(f"| {name} ({len(group)}) | {what} | {sum(ours)} | {sum(theirs)} | {difference} |")
    values = [(each.roundtable.deciding_value, each.decision.gain) for each in results]
    right = sum(value is not None and is_right(value, gain) for value, gain in values)
    lines += [
        "",
        f"Worksheets with a line that decides: {sum(value is not None for value, _ in values)}; right: {right}.",
    ]
    for arm in ("roundtable", "one_call"):
        tokens, unread = (
            sum(getattr(each, arm).usage.tokens for each in results),
            sum(each.score(arm).goes is None for each in results),
        )
        lines.append(f"{arm.replace('_', ' ').capitalize()}: {tokens:,} tokens; no choice could be read in {unread}.")
    return lines
