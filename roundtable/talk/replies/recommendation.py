"""Reads which agents of the bench a model recommends for a table."""

import re
from collections.abc import Iterator, Sequence

from roundtable.agents.agent import Agent
from roundtable.limits import MAX_SEATS
from roundtable.models.calls import Reply
from roundtable.models.parsing.lenient_json import read_json
from roundtable.talk.replies.seat_names import find_seat

_NAME_KEYS = ("agentId", "agent_id", "id", "agent_name", "agent", "name")
_REFUSED_KEY = re.compile(r"^(?:not|un)|exclu|reject|omit|skip", re.IGNORECASE)
_BULLET = re.compile(r"\s*+(?:[-*•]\s|\d++[.)、])")
_REMARK = re.compile(r"[:：]|\s[-–]\s|—")
_SEPARATOR = re.compile(r"[,，、;；:：。\[\]]|\.\s|\b(?:recommend|suggest)\b|推荐|建议", re.IGNORECASE)
_AND = re.compile(r"\band\b|[和与及&]")


def read_recommendation(reply: Reply, bench: Sequence[Agent]) -> tuple[Agent, ...]:
    """Distinct and in the model's order. Names that are not on the bench are passed over."""
    value = read_json(reply.content)
    agents = _from_json(value, bench) if isinstance(value, dict | list) else list(_from_prose(reply.content, bench))
    return tuple({agent.id: agent for agent in agents}.values())[:MAX_SEATS]


def _from_json(value: object, bench: Sequence[Agent]) -> list[Agent]:
    if isinstance(value, str):
        return list(_from_prose(value, bench))
    if isinstance(value, list):
        return [agent for item in value for agent in _from_json(item, bench)]
    if not isinstance(value, dict):
        return []
    return next(filter(None, (_from_json(field, bench) for field in _likely_fields(value))), [])


def _likely_fields(value: dict[str, object]) -> list[object]:
    """The fields that may name agents, best first. A reason that mentions one is no recommendation."""
    fields = {key: field for key, field in value.items() if not _REFUSED_KEY.search(key)}
    if recommended := [field for key, field in fields.items() if key.lower().startswith("recommended")]:
        return recommended
    names = [fields[key] for key in (*_NAME_KEYS, "agents", "seats") if key in fields]
    return names or [field for field in fields.values() if isinstance(field, dict | list)]


def _from_prose(text: str, bench: Sequence[Agent]) -> Iterator[Agent]:
    for line in dict.fromkeys(text.splitlines()):
        if bullet := _BULLET.match(line):
            line = _REMARK.split(line[bullet.end() :])[0]
        yield from _named(line, bench, (_SEPARATOR, _AND))


def _named(text: str, bench: Sequence[Agent], splitters: Sequence[re.Pattern[str]]) -> Iterator[Agent]:
    """The whole is tried before its parts, since a name may hold a comma or an "and"."""
    if agent := find_seat(bench, text):
        yield agent
    elif splitters:
        for part in dict.fromkeys(splitters[0].split(text)):
            yield from _named(part, bench, splitters[1:])
