"""The checks of `doctor`. None of them makes or changes anything."""

import asyncio
import os
import time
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
from roundtable.models.local.preparing import _at_hand
from roundtable.quick_calls import hurried, trial_prompt
from roundtable.settings import Settings

_REAL_MODEL = "For a real model, set ROUNDTABLE_MODEL (such as deepseek/deepseek-v4-pro) and ROUNDTABLE_API_KEY."


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "note", "FAULT"]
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


def model(settings: Settings) -> Iterator[Finding]:
    catalog = _catalog(settings)
    if catalog is None:
        yield Finding("note", "Model", "No call was made, since config.yaml is broken.")
        return
    yield from (Finding("FAULT", "Model", spec.problem) for spec in catalog.models if spec.problem)
    default = catalog.default
    if default.local and not _at_hand(settings.local_model):
        text = "The local model is not downloaded yet, so no call was made. `roundtable run` downloads it."
        yield Finding("note", "Model", text)
    elif not default.problem:
        yield Finding("ok", "Model", f"{default.name} answered in {_time_a_call(settings, default):.1f} s.")
    if default.small:
        yield Finding("note", "Model", f"{default.name} is a small model, for trying things out.", _REAL_MODEL)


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


def _time_a_call(settings: Settings, spec: ModelSpec) -> float:
    from roundtable.models.litellm_client import call_model

    started = time.monotonic()
    asyncio.run(call_model(hurried(settings), spec, trial_prompt(spec), Caller("check", "doctor", "doctor")))
    return time.monotonic() - started
