"""The report's own words, which every format shares."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml

from roundtable.language import Language


@cache
def words_in(language: Language) -> dict[str, Any]:
    path = Path(__file__).with_name("templates") / f"words.{language}.yaml"
    return dict(yaml.safe_load(path.read_bytes()))
