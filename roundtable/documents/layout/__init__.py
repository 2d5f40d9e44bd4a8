"""Finds the tables in a grid of cells, and the titles and notes around them. No cell's text is lost."""

import re
from collections.abc import Iterator, Sequence

from roundtable.documents.layout.columns import Cells, typed_columns
from roundtable.documents.layout.forms import Field, fields_of
from roundtable.documents.layout.headers import column_names, header_start, tier_count
from roundtable.documents.layout.lines import Line, lines_of
from roundtable.documents.layout.literals import FIGURES, kind_of
from roundtable.documents.layout.regions import regions
from roundtable.documents.layout.tables import table_of
from roundtable.documents.layout.totals import has_total_label
from roundtable.documents.layout.units import Unit, is_unit, unit_stated
from roundtable.documents.structure import Block, Grid, Paragraph, Row, Table, Unread

_TITLE_CHARS = 120
_LABELLED = re.compile(r"[^\d:：]{1,20}[:：](?!//)")  # As `制表：张三` or `Approved by:` is.
_NOTE = re.compile(
    r"(?i)(?:notes?|sources?|[备附]?[注註]|说明|(?:数据|资料)?来源) ?\d?[:：]"
    r"|[*※#†]|[(（]\w[)）]|.*\D[:：] ?\S|.{20,}[.。]$|.{60}"
)


def lay_out(grid: Grid) -> Iterator[Block | Unread]:
    caption, has_table = grid.caption, False
    for region in regions(lines_of(grid)):
        for block in _blocks(region, grid.header_rows, caption):
            has_table = has_table or isinstance(block, Table)
            yield block
    if caption and not has_table:
        yield Paragraph(caption, grid.spot)


def _blocks(lines: list[Line], header_rows: int, caption: str) -> Iterator[Block | Unread]:
    first = next((at for at, line in enumerate(lines) if not line.is_lone), None)
    if first is None:
        yield from _list(lines, caption)
        return
    end = max(_notes_start(lines), first + 1)
    is_headed = lines[first].number < header_rows
    if not is_headed and all(line.texts[0] or line.is_lone for line in lines[:first]):
        fields = fields_of(lines[first:end])
        if fields and not any(line.filled[0] and not unit_stated(line.text).name for line in lines[:first]):
            yield from _form(fields, lines[first], lines[:first], caption, lines[end:])
            yield from _prose(lines[end:])
            return
    start = header_start(lines[:end])
    start = min(start, first) if is_headed else start
    if end - start < 2:
        yield from _prose(lines)
        return
    stated = sum(line.number < header_rows for line in lines[start : start + header_rows])
    count = tier_count(lines[start:end], stated)
    yield from _table(lines[:start], lines[start : start + count], lines[start + count : end], lines[end:], caption)


def _list(lines: list[Line], caption: str) -> Iterator[Block | Unread]:
    """Of lines with one cell each, only figures under one another are a table."""
    start = next((at for at, line in enumerate(lines) if kind_of(line.text) in FIGURES), len(lines))
    figures = sum(kind_of(line.text) in FIGURES for line in lines[start:])
    if len(lines[0].texts) > 1 or figures < 2 or figures * 2 <= len(lines) - start:
        yield from _prose(lines)
    else:
        top = max(start - 1, 0)
        yield from _table(lines[:top], lines[top:start], lines[start:], [], caption)


def _table(
    above: list[Line], tiers: list[Line], body: list[Line], below: list[Line], caption: str
) -> Iterator[Block | Unread]:
    notes = [line for line in tiers if _states_unit_of_all(line, tiers)]
    repeats = [line.texts for line in tiers]
    rows = [line for line in body if line.texts not in repeats] or body
    names = column_names([line for line in tiers if line not in notes], len(body[0].texts))
    prose, caption, unit = _titled(above + notes, caption, below)
    if not unit.name and names[0] and kind_of(rows[-1].texts[0]) in ("text", "blank"):  # The corner often holds it.
        unit = unit_stated(names[0])
    yield from prose
    yield from table_of(names, rows, caption, unit)
    yield from _prose(below)


def _states_unit_of_all(line: Line, tiers: Sequence[Line]) -> bool:
    """`(in millions)` under one of several years is meant for them all, but `kg` under `Weight` is not."""
    if len(tiers) < 2 or not line.is_lone or not is_unit(line.text):
        return False
    return line is tiers[0] or not line.filled[0] or bool(re.search(r"(?i)\bin|[:：]", line.text))


def _form(
    fields: Sequence[Field], first: Line, above: list[Line], caption: str, below: list[Line]
) -> Iterator[Block | Unread]:
    prose, caption, unit = _titled(above, caption, below)
    typed = typed_columns([Cells(label, [text], [value]) for label, text, value in fields], unit)
    yield from prose
    yield Table([each.column for each in typed], [Row([field.text for field in fields], first.spot)], caption, True)
    for each in typed:
        yield from each.doubts


def _notes_start(lines: Sequence[Line]) -> int:
    """At the foot, a lone cell is a note if it is set off or reads like one. Else it is a row with little in it."""
    start = len(lines)
    for at in range(len(lines) - 1, 0, -1):
        line = lines[at]
        texts = list(filter(None, line.texts))
        is_signed = all(map(_LABELLED.match, texts)) and any(has_total_label(each.texts) for each in lines[-6:])
        if not (line.is_lone or is_signed) or kind_of(line.text) == "number":
            break
        if is_signed or line.gap or line.merges or _NOTE.match(line.text) or has_total_label(lines[at - 1].texts):
            start = at
    return start


def _titled(above: Sequence[Line], caption: str, below: Sequence[Line]) -> tuple[list[Paragraph], str, Unit]:
    """The prose before a table, its caption and its unit. The caption goes with each row, so it says the unit too."""
    lone = [line for line in above if line.is_lone and len(line.text) <= _TITLE_CHARS]
    titles = [line for line in lone if not is_unit(line.text)]
    titles = [line for line in titles if not _NOTE.match(line.text)] or titles[:1]
    taken = [line for line in lone if is_unit(line.text) or line in titles[-1:]]
    parts = [caption, *(line.text for line in taken)]
    notes = [text for line in (*reversed(above), *below) for text in line.texts if text]
    stated = next((text for text in (*reversed(parts), *notes) if unit_stated(text).name), "")
    caption = " ".join(dict.fromkeys(filter(None, [*parts, stated])))
    return list(_prose([line for line in above if line not in taken])), caption, unit_stated(stated)


def _prose(lines: Sequence[Line]) -> Iterator[Paragraph]:
    for line in lines:
        yield Paragraph(re.sub(r"(?<=[:：]) \|", "", line.text), line.spot)
