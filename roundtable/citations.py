"""Finds the citations in a model's text, and drops those of sources that nothing retrieved."""

import re
from collections.abc import Collection

_CODE = r"```.*?(?:```|\Z)|`[^`\n]*+`|\$\$.*?\$\$|\\\(.{1,500}?\\\)|\\\[.{1,2000}?\\\]"
_NUMBERS = r"\d{1,3}(?:\s*+[,，、;–-]\s*+\d{1,3})*+"
_CITATION = re.compile(
    rf"{_CODE}|(?P<gap> ?)[\[【［]\^?(?:(?:source|来源)[:： ]*+)?(?P<numbers>{_NUMBERS})"
    rf"(?:†[^\]】\n]{{0,40}})?[\]】］](?!\()",
    re.DOTALL | re.IGNORECASE,
)
_RANGE = re.compile(r"(\d+)(?:\s*+[–-]\s*+(\d+))?")
_SUBSCRIPTED = re.compile(r"[A-Za-z_]")
_BEFORE_INTERVAL = ("=", "∈", "interval", "range", "区间", "范围")


def keep_citations(text: str, known: Collection[int], *, told_to_cite: bool = False) -> tuple[str, set[int]]:
    """Each citation that stays is written as `[n]`. A writer that was told to cite does so even with no sources."""
    cited: set[int] = set()

    def rewrite(match: re.Match[str]) -> str:
        numbers = _numbers_in(match["numbers"] or "")
        if not numbers or 0 in numbers or (not known and _may_be_data(match, numbers, told_to_cite)):
            return match[0]
        kept = [number for number in numbers if number in known]
        cited.update(kept)
        return match["gap"] + "".join(f"[{number}]" for number in kept) if kept else ""

    return _CITATION.sub(rewrite, text), cited


def _numbers_in(written: str) -> list[int]:
    spans = [range(int(first), int(last or first) + 1) for first, last in _RANGE.findall(written)]
    return list(dict.fromkeys(number for span in spans for number in span))


def _may_be_data(match: re.Match[str], numbers: list[int], told_to_cite: bool) -> bool:
    """Where there was nothing to cite, `[2, 5]` is an interval and `row[2]` an index."""
    if len(numbers) > 1:
        return not told_to_cite or match.string.endswith(_BEFORE_INTERVAL, 0, match.start())
    return bool(not match["gap"] and match.start() and _SUBSCRIPTED.match(match.string, match.start() - 1))
