"""The report's own words, which every format shares."""

from functools import cache
from pathlib import Path
from typing import Any

from roundtable.files import read_yaml
from roundtable.language import Language


@cache
def words_in(language: Language) -> dict[str, Any]:
    return read_yaml(Path(__file__).with_name("templates") / f"words.{language}.yaml")
