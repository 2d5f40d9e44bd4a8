"""Finds the citations in a model's text. Numbers in brackets may be data, so the text itself is never changed.

The web app links by the same rules, in `web/src/sources/marks.ts`.
"""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

_CODE = r"```.*?(?:```|\Z)|`[^`\n]*+`|\$\$.*?\$\$|\\\(.{1,500}?\\\)|\\\[.{1,2000}?\\\]"
_MARK = (
    r"[\[【［](?P<label>\^|(?:sources?|来源)[:： ]{0,2})?(?P<numbers>\d{1,4}(?: ?[,，、;–-] ?\d{1,4}){0,20})"
    r"(?P<note>†[^\]】\n]{0,40})?[\]】］](?!\()"
)
_CODE_OR_MARK = re.compile(f"{_CODE}|{_MARK}", re.DOTALL | re.IGNORECASE)
_SPAN = re.compile(r"(\d+)(?: ?[–-] ?(\d+))?")
_MORE_MARKS = re.compile(r"^(?:[\[【]\d{1,4}[\]】])+")
_CONTEXT_CHARS = 40

_BEFORE_A_VALUE = re.compile(
    r"(?:\b(?:is|are|was|were|be|equals?|returns?|returned|gives|yields|prints|range|interval|between|about|around)"
    r"|\b(?:output|result|array|list|index|clause|article|section|option|step)s?[:：]"
    r"|\b(?:array|index|clause|article|section|option|step)"
    r"|[=≈∈<>≤≥×$¥£€第]|(?<![认行作因以])为|(?<![但于])是|(?<![租合契条续签违解节预])约|等于|介于|区间|范围)[ *]*$",
    re.IGNORECASE,
)
_BEFORE_AN_INTERVAL = re.compile(r"(?:\b(?:in|within|of|from|to|at|by|over)|[在到至:：\[])[ *]*$", re.IGNORECASE)
_BEFORE_A_SOURCE = re.compile(
    r"(?:according to|(?:stated|shown|given|found|noted|set out) in|(?:sources?|来源|依据|出处)[:：])[ *]*$",
    re.IGNORECASE,
)
_UNIT = re.compile(
    r"[ *]*(?:[%‰％°×=]|(?:percent|[km]|[mb]illion|thousand|times|years?|months?|weeks?|days?|hours?|minutes?"
    r"|dollars?|euros?|pounds?|yuan|people|units?|km|kg)(?![a-z])"
    r"|[万亿千元天周倍岁]|个|小时|分钟|之间|[年月](?![租度报收销利薪均底初末])|[条项家人名次](?![款件目具员工称]))",
    re.IGNORECASE,
)
_NAME = re.compile(r"[A-Za-z_][A-Za-z_\d]*$")
_VARIABLE = re.compile(r"[a-z]{1,2}|.*_.*|[a-z]+[A-Z].*|(?:row|col|column|cell|item|value|arg|list|arr|array)s?|data")
_END_OF_CLAUSE = re.compile(r"[.,;:!?。，；](?!\w)|[。，；]|\s*$|\n")


class Citation(NamedTuple):
    """`start` and `end` are of what to link. A number that lies inside a range has no place of its own."""

    number: int
    start: int
    end: int


def citations_in(text: str, citable: Collection[int]) -> Iterator[Citation]:
    for mark in _citing_marks(text) if citable else ():
        yield from (each for each in _numbers(mark, citable) if each.number in citable)


def cited_in(text: str, citable: Collection[int]) -> set[int]:
    return {citation.number for citation in citations_in(text, citable)}


def without_citations(text: str, citable: Collection[int]) -> str:
    """For a line that is shown where there are no sources to look up. What is not wholly a citation stays."""
    for mark in reversed(list(_citing_marks(text))):
        if {each.number for each in _numbers(mark, citable)} <= set(citable):
            text = text[: mark.start()].removesuffix(" ") + text[mark.end() :]
    return text


def _citing_marks(text: str) -> Iterator[re.Match[str]]:
    """Marks in a row, as in `[1][2]` or `grid[1][2]`, are all of one kind."""
    last_end, cites = -1, False
    for mark in _CODE_OR_MARK.finditer(text):
        if not mark["numbers"]:
            continue
        if mark.start() != last_end:
            cites = bool(mark["label"] or mark["note"]) or not _is_data(mark)
        last_end = mark.end()
        if cites:
            yield mark


def _is_data(mark: re.Match[str]) -> bool:
    before = mark.string[max(0, mark.start() - _CONTEXT_CHARS) : mark.start()]
    after = _MORE_MARKS.sub("", mark.string[mark.end() : mark.end() + 2 * _CONTEXT_CHARS])
    if re.search(r"(?<!\d)0", mark["numbers"]) or _UNIT.match(after):
        return True
    if name := _NAME.search(before):
        return bool(_VARIABLE.fullmatch(name[0]) or not _END_OF_CLAUSE.match(after))
    if _BEFORE_A_SOURCE.search(before):
        return False
    is_several = not mark["numbers"].isdigit()
    return bool(
        _BEFORE_A_VALUE.search(before) or (is_several and (_BEFORE_AN_INTERVAL.search(before) or after[:1] == "]"))
    )


def _numbers(mark: re.Match[str], citable: Collection[int]) -> Iterator[Citation]:
    """A range that runs past the sources is none of them."""
    if mark["numbers"].isdigit():
        yield Citation(int(mark["numbers"]), *mark.span())
        return
    for span in _SPAN.finditer(mark.string, *mark.span("numbers")):
        first, last = int(span[1]), int(span[2] or span[1])
        if span[2] and not (first < last and first in citable and last in citable):
            yield Citation(0, *span.span())
            continue
        yield Citation(first, *span.span(1))
        yield from (Citation(number, span.end(1), span.end(1)) for number in range(first + 1, last))
        if span[2]:
            yield Citation(last, *span.span(2))
