"""Reads the public task sets, and draws samples of them."""

import random
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import BaseModel, Field, ValidationError

from roundtable.errors import ConfigError
from roundtable.files import read_text
from roundtable.language import Language

QUERIES, CRITERIA, VAGUE = "research-queries.jsonl", "research-criteria.jsonl", "vague-tasks.jsonl"

Row = TypeVar("Row", bound=BaseModel)
Task = TypeVar("Task")
_Weight = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Criterion(BaseModel):
    criterion: str
    explanation: str = ""
    weight: _Weight


@dataclass(frozen=True)
class ResearchTask:
    key: str
    prompt: str
    language: Language
    criteria: tuple[Criterion, ...]  # Their weights add up to 1.


@dataclass(frozen=True)
class VagueTask:
    key: str
    prompt: str
    vague: bool


class _Query(BaseModel):
    id: int
    language: Language
    prompt: str


class _Rubric(BaseModel):
    id: int
    dimension_weight: dict[str, _Weight] = Field(min_length=1)
    criterions: dict[str, Annotated[list[Criterion], Field(min_length=1)]]


class _Marked(BaseModel):
    task: str
    vague: bool


def research_tasks(folder: Path) -> list[ResearchTask]:
    queries = _rows(folder / QUERIES, _Query)
    rubrics = {rubric.id: rubric for rubric in _rows(folder / CRITERIA, _Rubric)}
    if len({query.id for query in queries}) < len(queries):
        raise ConfigError(f"{folder / QUERIES}: two tasks have the same id.")
    for query in queries:
        rubric = rubrics.get(query.id)
        if rubric is None or rubric.criterions.keys() != rubric.dimension_weight.keys():
            raise ConfigError(f"{folder / CRITERIA}: task {query.id} lacks its criteria or their weights.")
    return [ResearchTask(f"research-{q.id}", q.prompt, q.language, _weighted(rubrics[q.id])) for q in queries]


def vague_tasks(folder: Path) -> list[VagueTask]:
    rows = _rows(folder / VAGUE, _Marked)
    return [VagueTask(f"intake-{number}", row.task, row.vague) for number, row in enumerate(rows, start=1)]


def sample(tasks: Sequence[Task], size: int | None, seed: int, kind: Callable[[Task], Hashable]) -> list[Task]:
    """Takes from each kind in turn, so that a rare one is there. A larger sample holds every smaller one."""
    kinds: dict[Hashable, list[Task]] = {}
    for task in random.Random(seed).sample(tasks, len(tasks)):
        kinds.setdefault(kind(task), []).append(task)
    return [task for task in chain(*zip_longest(*kinds.values())) if task is not None][:size]


def _weighted(rubric: _Rubric) -> tuple[Criterion, ...]:
    """A criterion's weight within its dimension, times that of the dimension."""
    criteria = []
    for dimension, listed in rubric.criterions.items():
        share = rubric.dimension_weight[dimension] / sum(rubric.dimension_weight.values())
        scale = share / sum(each.weight for each in listed)
        criteria += [each.model_copy(update={"weight": each.weight * scale}) for each in listed]
    return tuple(criteria)


def _rows(path: Path, shape: type[Row]) -> list[Row]:
    rows = []
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        try:
            rows += [shape.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            fault = error.errors()[0]
            where = "".join(f"{part}: " for part in fault["loc"])
            raise ConfigError(f"{path}, line {number}: {where}{fault['msg']}") from None
    return rows
