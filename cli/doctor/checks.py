"""The checks of `doctor`. None of them makes or changes anything."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from cli.doctor.prefect_check import look_at_prefect, prefect_address
from db.core import schema
from db.core.database import existing_database
from roundtable.agents.agent import ROUTER_ID
from roundtable.agents.library import load_library, load_subagents
from roundtable.config import load_config
from roundtable.errors import ConfigError, Unavailable
from roundtable.models.calls import Caller
from roundtable.models.catalog import Catalog, ModelSpec, load_catalog
from roundtable.models.local.preparing import at_hand
from roundtable.models.trial import ModelTestResult, try_out
from roundtable.process.disk import full_disk
from roundtable.settings import Settings

Level = Literal["ok", "note", "FAULT"]

_NEEDS = {
    "streaming": "Streaming",
    "dispatch": "Dispatch",
    "tool_loop": "Tool loop",
    "json": "JSON",
    "long_prompt": "Long prompt",
    "usage": "Usage",
    "price": "Price",
}
_REAL_MODEL = "For a real model, set ROUNDTABLE_MODEL (as provider/model) and ROUNDTABLE_API_KEY."


@dataclass(frozen=True)
class Finding:
    level: Level
    subject: str
    text: str
    advice: str = ""


def home(settings: Settings) -> Iterator[Finding]:
    nearest = next(path for path in (settings.home, *settings.home.parents) if os.path.exists(path))  # noqa: PTH110
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        advice = "Set ROUNDTABLE_HOME to a folder that you can write to."
        yield Finding("FAULT", "Settings", f"{nearest} is not a writable folder.", advice)
    else:
        later = "" if nearest == settings.home else ", and is made at the first start"
        yield Finding("ok", "Settings", f"The home is {settings.home}{later}.")
    if disk := full_disk(settings):
        yield Finding(
            "FAULT", "Disk", f"The disk at {disk} is full.", "Make room on it. Jobs then go on by themselves."
        )


def config(settings: Settings) -> Iterator[Finding]:
    path = settings.config_file
    try:
        given, catalog = load_config(settings), load_catalog(settings)
    except ConfigError as error:
        yield Finding("FAULT", "config.yaml", str(error), "Correct the file; docs/models.md shows its form.")
        return
    if path.exists():
        yield Finding("ok", "config.yaml", f"{path} can be read.")
    elif settings.config:
        yield Finding("FAULT", "config.yaml", f"There is no {path}.", "Correct or unset ROUNDTABLE_CONFIG.")
    else:
        yield Finding("ok", "config.yaml", "There is none, and none is needed.")
    for key, name in {"check_model": given.check_model, "strong_model": given.strong_model}.items():
        if name and not catalog.has(name):
            advice = f"Take it out, or name one of: {', '.join(spec.name for spec in catalog.models)}."
            yield Finding("FAULT", "config.yaml", f"{key} is {name!r}, which is no model.", advice)


def database(settings: Settings) -> Iterator[Finding]:
    try:
        with existing_database(settings) as found:
            if found is None:
                yield Finding("ok", "Database", "There is none yet. It is made at the first start.")
                return
            found.read_now(schema.require_current)
            yield Finding("ok", "Database", f"{found.address} answers, and is migrated.")
    except Unavailable as error:
        yield Finding("FAULT", "Database", str(error), "Check that it is running, and ROUNDTABLE_DATABASE_URL.")


def prefect(settings: Settings) -> Iterator[Finding]:
    url = prefect_address(settings)
    if url is None:
        advice = "`roundtable run` starts one for as long as it needs; `roundtable up` keeps one."
        yield Finding("note", "Prefect", "No service is running, so Prefect and workers were not checked.", advice)
        return
    try:
        address, seen = look_at_prefect(url, settings.work_pool)
    except Unavailable as error:
        advice = "Start it, or correct PREFECT_API_URL, which ends in /api. With none, `roundtable up` starts its own."
        yield Finding("FAULT", "Prefect", str(error), advice if error.code == "prefect_down" else "")
        return
    yield Finding("ok", "Prefect", f"{address} answers.")
    yield from (_deployment(name, pool, settings.work_pool) for name, pool in seen.pools.items())
    if seen.workers:
        yield Finding("ok", "Workers", f"{seen.workers} alive in the work pool {settings.work_pool}.")
    else:
        advice = "Start one with `roundtable worker`, or `roundtable up`."
        yield Finding("FAULT", "Workers", f"None is alive in the work pool {settings.work_pool}.", advice)


def agents(settings: Settings) -> Iterator[Finding]:
    library, catalog = load_library(settings), _catalog(settings)
    yield Finding("ok", "Agents", f"{len(library.entries)} can be used, {len(library.seats)} of them as seats.")
    modes, _ = load_subagents(settings, ROUTER_ID)
    for broken in (*library.broken, *modes.broken):
        yield Finding("FAULT", "Agents", f"{broken.id}: {broken.message}", "Correct that, or remove its folder.")
    for entry in (*library.entries, *modes.entries):
        if warning := catalog and catalog.warning_about(entry.model):
            advice = "Add that model, or take `model` out of the agent's own config.yaml."
            yield Finding("note", "Agents", f"{entry.id}: {warning}", advice)


def model(settings: Settings, name: str | None = None) -> Iterator[Finding]:
    catalog = _catalog(settings)
    if catalog is None:
        yield Finding("note", "Model", "No call was made, since config.yaml is broken.")
        return
    yield from (Finding("FAULT", "Model", spec.problem) for spec in catalog.models if spec.problem)
    for spec in (spec for spec in catalog.models if spec.fallback and not catalog.has(spec.fallback)):
        yield Finding("FAULT", "Model", f"The fallback of {spec.name} is {spec.fallback!r}, which is no model.")
    chosen = catalog.get(name) if name else catalog.default
    if chosen.local and not at_hand(settings.local_model):
        text = "The local model is not downloaded yet, so no call was made. `roundtable run` downloads it."
        yield Finding("note", "Model", text)
    elif not chosen.problem:
        caller = Caller("check", "doctor", "doctor")
        yield from _of_trial(chosen, asyncio.run(try_out(settings, chosen, caller, is_thorough=name is not None)))
    if chosen.small:
        yield Finding("note", "Model", f"{chosen.name} is a small model, for trying things out.", _REAL_MODEL)


def _of_trial(spec: ModelSpec, result: ModelTestResult) -> Iterator[Finding]:
    def its_words(reason: str | None) -> str:
        return f"The provider said: {reason}" if reason else ""

    if result.error:
        yield Finding("FAULT", "Model", result.error, its_words(result.reason))
        return
    more = (
        f"Its window is {result.context_window:,} tokens."
        if result.checks
        else "`--model NAME` tries all that a talk needs."
    )
    yield Finding("ok", "Model", f"{spec.name} answered in {result.seconds:.1f} s.", more)
    for check in result.checks:
        is_needed = check.name in ("json", "long_prompt") or (
            check.name in ("dispatch", "tool_loop") and not spec.by_schema
        )
        level: Level = "ok" if check.ok else "FAULT" if is_needed and check.ok is False and not spec.small else "note"
        yield Finding(level, _NEEDS[check.name], check.advice or "It works.", its_words(check.reason))
    if result.tool_calls is False and not spec.by_schema:
        advice = "Give it `tool_calls: false` in config.yaml, and its decisions are held to a schema instead."
        yield Finding("note", "Model", f"{spec.name} cannot be trusted to call a tool.", advice)


def _deployment(name: str, pool: str | None, our_pool: str) -> Finding:
    advice = "Register it with `roundtable up`, or with `prefect deploy --all` in a checkout."
    if pool is None:
        return Finding("FAULT", "Deployments", f"{name} is not registered with a work pool.", advice)
    if pool != our_pool:
        advice = f"Set ROUNDTABLE_WORK_POOL to {pool}, or register it anew with `roundtable up`."
        return Finding("FAULT", "Deployments", f"{name} is in the work pool {pool}, not {our_pool}.", advice)
    return Finding("ok", "Deployments", f"{name} is registered.")


def _catalog(settings: Settings) -> Catalog | None:
    """A broken config.yaml is told once, by its own check."""
    with suppress(ConfigError):
        return load_catalog(settings)
    return None
