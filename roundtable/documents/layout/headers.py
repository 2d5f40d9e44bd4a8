"""Tells a table's header from what stands above and below it, and joins its tiers into a name for each column."""

import re
from collections.abc import Sequence
from itertools import pairwise

from roundtable.documents.layout.lines import SAMPLE_LINES, Line, column_kinds, figure_columns, is_chinese
from roundtable.documents.layout.literals import FIGURES, kind_of
from roundtable.documents.layout.units import is_unit

_MAX_TIERS = 6
_PERIOD = re.compile(r"(?<![\d,.])(?:19|20)\d\d(?![\d,.]\d)|\bFY ?\d\d\b")
_CHANGE = re.compile(r"(?i)change|variance|increase|decrease|growth|增减|变动|同比")
_WHEN = re.compile(r"(?i)\b(?:as of|as at|ended|by period)\b|截至")
_DASHES = re.compile("[-–—]+")
_COLON = re.compile(r"\D[:：]")
_DATUM = re.compile(r"\S+@\S+\.\w+|https?://\S+|[A-Z]{1,5}-?\d{3,}")
_PLACEHOLDER = re.compile(r"(?i)tb[acd]|\?+|待定|待确认|待补")
_AMOUNT = re.compile(
    r"(?i)(?<![a-z])(?:value|amount|price|cost|rent|sale|revenue|total|qty|quantity|count|headcount|staff|score"
    r"|rate|budget|fee|salary|pay|area|balance)s?(?![a-z])"
    r"|(?:[值额額价價量数數率金费費]|收入|成本|预算|面积|资产)(?: ?[(（].*)?$"
)
_OTHER_COLUMN = re.compile(
    r"(?i)\b(?:name|number|item|product|shop|store|city|region|vendor|supplier|customer|role|title|type|category|colou?r"
    r"|owner|date|detail|description|note|status|answer|result|term|address|phone|e-?mail)s?\b"
    r"|(?:日期|内容|说明|备注|结果|状态|详情"
    r"|名称|品名|姓名|电话|地址|项目|门店|城市|地区|岗位|部门|类别|供应商|负责人)(?:[(（].*)?$"
)


def names_amount(text: str) -> bool:
    return bool(_AMOUNT.search(text))


def names_column(text: str) -> bool:
    """Where a header cannot be told by its place, it is told by the words that headers use."""
    return len(text) < 40 and (names_amount(text) or bool(_OTHER_COLUMN.search(text)))


def names_periods(texts: Sequence[str]) -> bool:
    return any(map(_PERIOD.search, texts))


def is_header(line: Line, below: Sequence[Line]) -> bool:
    """Whether it can be. A figure in it must be unlike those under it, as a year over amounts is."""
    figures = {at: kind for at, kind in enumerate(line.kinds) if kind in FIGURES}
    kinds = column_kinds(below)
    if any(map(_PLACEHOLDER.fullmatch, line.texts)):
        return False
    if not figures:
        return not all(_DATUM.fullmatch(line.texts[at]) for at in line.filled if at or len(line.texts) == 1) or (
            any(kinds.get(at) in FIGURES for at in line.filled)
        )
    texts = [line.texts[at] for at in figures]
    if "number" in figures.values():
        counts = [int(text) for text in texts if text.isdecimal() and len(text) < 5]
        is_series = len(counts) == len(texts) > 3 and counts[0] < 2 and all(b == a + 1 for a, b in pairwise(counts))
        # A range such as `1-3 years` or `30 days` names a column of bare amounts.
        has_units = all(text[-1].isalpha() for text in texts) and not any(
            each.texts[at][-1:].isalpha() for each in below[:5] for at in figures if at < len(each.texts)
        )
        return (is_series and 0 not in figures) or (has_units and bool(below) and line.kinds.count("text") > 1)
    if not line.shown(0) and all(each.texts[0] for each in below[:2]):
        return True
    return texts != ["2000"] and all(kinds.get(at) != kind for at, kind in figures.items())


def header_start(lines: Sequence[Line]) -> int:
    """Before it are titles, notes, and details such as `Prepared by: Ann`."""
    width = len(lines[0].texts)
    start = 0
    for at, line in enumerate(lines[:SAMPLE_LINES]):
        if line.is_lone or _holds_details(line):
            start = at + 1 if start == at else start
        elif width > 2 and line.filled[-1] < 2 and not line.merges:
            continue
        else:
            below = lines[at + 1 : at + SAMPLE_LINES]
            is_full = line.texts[0] and len(line.filled) * 3 > width * 2
            is_full = is_full and sum(each.filled[-1] > 1 for each in below) * 2 > len(below)
            # Over rows of words alone, one short line is taken for their header.
            is_sure = (
                at - start > 1 or (at > start and not is_header(lines[start], below)) or _over_figures(line, below)
            )
            start = at if below and is_full and is_sure and is_header(line, below) else start
            break
    while 0 < start < len(lines) and _is_upper_tier(lines[start - 1], lines[start]):
        start -= 1
    return start


def _over_figures(line: Line, below: Sequence[Line]) -> bool:
    return any(kind in FIGURES and line.texts[at] for at, kind in column_kinds(below).items())


def _holds_details(line: Line) -> bool:
    texts = list(filter(None, line.texts))
    if all(_COLON.search(text[:-1]) for text in texts):
        return True
    labels, values = texts[::2], texts[1::2]
    return all(text[-1] in ":：" for text in labels) and not any(text[-1] in ":：" for text in values)


def _is_upper_tier(line: Line, lower: Line) -> bool:
    """One name over some of the columns, where a title would begin at the left."""
    if not line.is_lone or lower.gap or _COLON.search(line.text):
        return False
    if line.merges:
        return len(line.merges) < len(line.texts) - 1 or 0 not in line.merges
    return not line.texts[0]


def tier_count(lines: Sequence[Line], stated: int) -> int:
    """Of the header that begins these lines: 0 if there is none."""
    count = min(stated, len(lines) - 1)
    if not count and len(lines) > 1:
        first, below = lines[0], lines[1:SAMPLE_LINES]
        has_blank_corner = not first.texts[0] and all(first.texts[1:]) and all(line.texts[0] for line in below)
        count = int(has_blank_corner or is_header(first, below))
    while 0 < count < min(_MAX_TIERS, len(lines) - 1):
        if not _is_lower_tier(lines[:count], lines[count], lines[count + 1 : count + SAMPLE_LINES]):
            break
        count += 1
    return count


def _is_lower_tier(tiers: Sequence[Line], line: Line, below: Sequence[Line]) -> bool:
    if any(merge.number < line.number for merge in line.merges.values()):
        return "number" not in line.kinds or any(len(merge.columns) > 1 for merge in tiers[-1].merges.values())
    if line.texts == tiers[0].texts:
        return False
    if _holds_units(line, below):
        return True
    if (line.is_lone and line.texts[0]) or not is_header(line, below):
        return False
    if all(tier.is_lone for tier in tiers):
        return len(line.texts) > 1
    figures = figure_columns(below)
    if line.is_lone:  # Unless it names the first section, as the like of it names the next.
        return bool(figures) and not any(each.is_lone and each.filled == line.filled for each in below)
    return _completes(tiers, line, figures)


def _holds_units(line: Line, below: Sequence[Line]) -> bool:
    if all(_DASHES.fullmatch(text) for text in line.texts if text):  # A ruled line, or units where there are none.
        return True
    if not all(is_unit(line.texts[at]) or kind_of(line.texts[at]) == "null" for at in line.filled if at):
        return False
    kinds = column_kinds(below)
    return any(is_unit(line.texts[at]) and (kinds.get(at) == "number" or line.is_lone) for at in line.filled)


def _completes(tiers: Sequence[Line], line: Line, figures: Sequence[int]) -> bool:
    """Whether it adds to the names above it. Else it is a first row that happens to hold words."""
    upper = [tuple(tier.shown(at) for tier in tiers if tier.shown(at)) for at in range(len(line.texts))]
    names = [line.texts[at] for at in figures if kind_of(line.texts[at]) not in ("blank", "null")]
    has_no_label = not line.texts[0] or upper[0] == (line.texts[0],)
    if any(at and (not upper[at] or upper.count(upper[at]) > 1) for at in line.filled):
        return has_no_label or not upper[0] or (len(names) > 1 and "number" not in line.kinds)
    if has_no_label or not names:
        return bool(names)
    if not upper[0]:
        return names_periods(names) or len(set(names)) < len(names) or any(map(names_amount, names))
    is_translation = is_chinese(line.text) != is_chinese(tiers[-1].text) and line.filled == tiers[-1].filled
    return is_translation and len(names) == len(figures) and any(map(names_amount, names))


def column_names(tiers: Sequence[Line], width: int) -> list[str]:
    parts: list[list[str]] = [[] for _ in range(width)]
    for depth, tier in enumerate(tiers):
        lower = [" ".join(filter(None, (each.shown(at) for each in tiers[depth + 1 :]))) for at in range(width)]
        for names, name in zip(parts, _spread(tier, parts, lower), strict=True):
            if name and name not in names and not (depth and _DASHES.fullmatch(name)):
                names.append(name)
    return [" ".join(names) for names in parts]


def _spread(tier: Line, upper: list[list[str]], lower: list[str]) -> list[str]:
    """Each name, over every column that it stands for. Where cells are not merged, the blanks beside it are those."""
    names = [tier.shown(at) for at in range(len(lower))]
    if any(len(merge.columns) > 1 for merge in tier.merges.values()):
        return names
    if not any(lower):
        is_paired = len(names) > 4 and len(names) % 2 and all(names[1::2]) and not any(names[2::2])
        return [names[at - 1] if at and is_paired and not name else name for at, name in enumerate(names)]
    if tier.is_lone and not names[0] and (spread := _by_meaning(tier.text, tier.filled[0], lower)):
        return spread
    if grouped := _by_repeats(names, lower):
        return grouped
    for at in range(1, len(names)):
        if not names[at] and lower[at] and lower[at - 1] and upper[at] == upper[at - 1]:
            names[at] = names[at - 1]
    # A name that is centred over periods also stands for those to its left.
    for at in range(len(names) - 2, 0, -1):
        if not names[at] and names_periods(lower[at : at + 1]) and names_periods(lower[at + 1 : at + 2]):
            names[at] = names[at + 1]
    return names


def _by_meaning(name: str, place: int, lower: list[str]) -> list[str]:
    """A printed table centres a name over its columns, so its place does not say where they begin."""
    if _CHANGE.search(name):
        periods = [at for at, each in enumerate(lower) if not at or (at != place and names_periods([each]))]
        start = max(at for at in periods if at < place) + 1
        end = min((at for at in periods if at > place), default=len(lower))
        return [name if start <= at < end else "" for at in range(len(lower))]
    return ["", *[name] * (len(lower) - 1)] if _WHEN.search(name) else []


def _by_repeats(names: list[str], lower: list[str]) -> list[str]:
    """Where the lower names repeat, as `H1, H2, H1, H2`, each round has the one name that is anywhere over it."""
    start = next((at for at, name in enumerate(lower) if name and name in lower[at + 1 :]), None)
    if start is None:
        return []
    size = lower.index(lower[start], start + 1) - start
    spread, at = list(names), start
    while lower[at : at + size] == lower[start : start + size]:
        if len(over := set(names[at : at + size]) - {""}) != 1:
            return []
        spread[at : at + size] = [*over] * size
        at += size
    for rest in range(at + 1, len(names)):
        if not spread[rest] and lower[rest] and lower[rest - 1]:
            spread[rest] = spread[rest - 1]
    return spread if at > start + size else []
