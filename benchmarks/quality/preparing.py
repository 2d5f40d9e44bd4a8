"""Settles the models before anything is paid for, and names all that the results depend on."""

import hashlib
import json
from dataclasses import dataclass

from benchmarks.quality import data
from benchmarks.quality.blinding import RULES_FILE
from benchmarks.quality.options import Options
from benchmarks.quality.prompts import TEMPLATE_FOLDER
from benchmarks.quality.service import Service
from roundtable.errors import ConfigError, Unavailable
from roundtable.models import local
from roundtable.models.calls import Json
from roundtable.models.catalog import ModelSpec, load_catalog
from roundtable.settings import Settings

_SMALL_ANSWER_TOKENS = 400  # A small model may never stop, and two answers must fit in its window.
_ALL = 1000


@dataclass(frozen=True)
class Setup:
    model: ModelSpec
    judge: ModelSpec
    answer_tokens: int | None
    fixed: Json  # A folder's results hold only for these. Which tasks are chosen is not among them.
    notes: tuple[str, ...]


async def set_up(settings: Settings, options: Options, service: Service) -> Setup:
    health = await service.get("/api/health")
    if not health["workers"]:
        raise Unavailable("The service has no worker. Start one with `roundtable worker`.")
    model, model_label = await _ready(settings, options.model)
    judge, judge_label = await _ready(settings, options.judge or model.name)
    await _refuse_another_model(service, model)
    agents = await service.get("/api/agents", limit=_ALL, language="en")
    answer_tokens = options.answer_tokens or (_SMALL_ANSWER_TOKENS if model.small else None)
    fixed = {
        "model": _described(model, model_label),
        "judge": _described(judge, judge_label),
        **options.job_fields,
        "answerTokens": answer_tokens,
        "version": health["version"],
        "agents": _digest(agents),
        **_file_digests(options),
    }
    notes = (
        f"Answers by {model_label}; judged by {judge_label}; seed {options.seed}.",
        *_warnings(model, judge, agents),
    )
    return Setup(model, judge, answer_tokens, fixed, notes)


async def _ready(settings: Settings, name: str | None) -> tuple[ModelSpec, str]:
    catalog = load_catalog(settings)
    spec = catalog.get(name) if name else catalog.default
    label = (await local.endpoint(settings)).label if spec.local else spec.model
    return load_catalog(settings).get(spec.name), label  # The local model's languages are known only once it is here.


async def _refuse_another_model(service: Service, model: ModelSpec) -> None:
    served = {each["name"]: each["model"] for each in await service.get("/api/models", limit=_ALL)}
    if served.get(model.name) != model.model:
        raise ConfigError(
            f"The service does not have {model.name} as it is configured here, so the arms would differ in model. "
            "Run both with the same ROUNDTABLE_* variables."
        )


def _warnings(model: ModelSpec, judge: ModelSpec, agents: list[Json]) -> list[str]:
    apart = [agent["id"] for agent in agents if agent["model"] not in (None, model.name)]
    warnings = {
        "The judge is the model that wrote the answers. Choose another with --judge.": judge.model == model.model,
        "A small model cannot judge: its verdicts show only that the harness runs.": judge.small,
        "The intake never asks on a small model.": model.small,
        f"These agents name a model of their own, which the rivals do not get: {', '.join(apart)}.": bool(apart),
    }
    return [warning for warning, applies in warnings.items() if applies]


def _described(spec: ModelSpec, label: str) -> Json:
    """An address may hold a password, so only its digest is stored."""
    limits = {"maxTokens": spec.max_tokens, "contextWindow": spec.context_window, "small": spec.small}
    return {"model": label, "address": _digest(spec.api_base), "temperature": spec.temperature, **limits}


def _file_digests(options: Options) -> Json:
    groups = {
        "data": [options.data / name for name in (data.QUERIES, data.CRITERIA, data.VAGUE)],
        "prompts": sorted(TEMPLATE_FOLDER.glob("*.jinja")),
        "blinding": [RULES_FILE],
    }
    return {
        name: _digest([path.read_bytes().hex() for path in paths if path.exists()]) for name, paths in groups.items()
    }


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]
