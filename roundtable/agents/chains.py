"""Chains: seats in a fixed speaking order."""

from functools import cache
from pathlib import Path
from typing import Any

from roundtable.files import read_yaml
from roundtable.language import Language
from roundtable.record import Record


class Chain(Record):
    id: str
    title: str
    description: str = ""
    seats: tuple[str, ...]


def builtin_chains(language: Language) -> list[Chain]:
    return [
        Chain(
            id=chain_id,
            title=chain["title"][language],
            description=chain["description"][language],
            seats=chain["seats"],
        )
        for chain_id, chain in _definitions().items()
    ]


@cache
def _definitions() -> dict[str, Any]:
    return read_yaml(Path(__file__).with_name("chains.yaml"))
