"""Makes a table of the lines under a header: its sections, its merged cells, its totals and its typed columns."""

import re
from collections.abc import Iterator, Sequence

from roundtable.documents.layout.columns import Cells, typed_columns
from roundtable.documents.layout.lines import Line, column_kinds, is_chinese
from roundtable.documents.layout.literals import Kind, kind_of, live
from roundtable.documents.layout.totals import claim_of, claims_in, has_total_label, leading_totals, total_rows
from roundtable.documents.layout.units import Unit
from roundtable.documents.structure import Column, Row, Table, Unread, Value

_PART = re.compile(r"(?i)其中|[-– ]*(?:of which|thereof)\b")


def table_of(names: Sequence[str], body: list[Line], caption: str, unit: Unit) -> Iterator[Table | Unread]:
    kinds = column_kinds(body)
    lines, sections = _without_sections(body, kinds)
    in_chinese = is_chinese("".join([*names, *lines[0].texts]))
    shown, shared = _unmerged(lines, kinds)
    labels = [at for at in range(len(names)) if kinds.get(at) in ("text", "date") or (not at and len(names) > 1)]
    claims = claims_in(shown, labels)
    if not labels:
        claims = {}  # Nothing would set a total apart from 1, 2, 3.
    if _is_grouped(lines, kinds):
        _fill_groups(shown, [at for at, claim in claims.items() if claim == "sure"])
        yield Unread(
            f"In the column “{names[0]}”, each blank cell was read as repeating the one above it.",
            f"“{names[0]}”列的空白单元格已按与上一格相同读取。",
        )
    cells = [Cells(name, [row[at] for row in shown], _stored(lines, at)) for at, name in enumerate(names)]
    typed = typed_columns(cells, unit, [at for at, claim in claims.items() if claim in ("sure", "likely")])
    totals = total_rows(claims, [each.column for each in typed], list(sections))
    part = next((text for line in lines for text in line.texts[:2] if _PART.match(text)), None)
    if labels and not part and not sections:
        totals |= leading_totals([each.column for each in typed], totals)
    for at, column in shared:
        shown[at][column] = lines[at].shown(column) + ("（合并单元格）" if in_chinese else " (merged)")
    columns = [each.column for each in typed]
    added = [(at + 1, each.units) for at, each in enumerate(typed) if each.units]
    if sections:
        added.insert(
            0, (0, Column("分组" if in_chinese else "Section", values=_section_names(shown, sections, totals)))
        )
    for at, extra in reversed(added):
        shown = [[*row[:at], str(value or ""), *row[at:]] for row, value in zip(shown, extra.values, strict=True)]
        columns.insert(at, Column(extra.name, values=[live(str(value or "")) or None for value in extra.values]))
    rows = [Row(row, line.spot, at in totals) for at, (row, line) in enumerate(zip(shown, lines, strict=True))]
    yield Table(columns, rows, caption)
    for each in typed:
        yield from each.doubts
    if part:
        yield Unread(
            f"Rows such as “{part[:40]}” are part of the row above them, so a sum of all rows counts them twice.",
            f"“{part[:40]}”这样的行是上一行的一部分，对所有行求和会重复计算。",
        )


def _without_sections(body: list[Line], kinds: dict[int, Kind]) -> tuple[list[Line], dict[int, str]]:
    """The rows of data, and the name of the section that begins at each."""
    lone = [at for at, line in enumerate(body) if line.is_lone and _may_name_section(line, kinds)]
    last = len(body) - 1
    while lone and lone[-1] == last:  # With nothing under it, it is a row.
        last = lone.pop() - 1
    # Else they are rows of which only the name is filled in.
    is_wide = len(body[0].texts) > 2
    leads = lone[:1] == [0] and len(lone) * 2 <= len(body) and (is_wide or (len(lone) > 1 and kinds.get(1) == "number"))
    if not leads and not any(_is_set_off(body[at], body[at - 1] if at else None) for at in lone):
        return body, {}
    lines: list[Line] = []
    sections: dict[int, str] = {}
    naming = set(lone)
    for at, line in enumerate(body):
        if at in naming:
            sections[len(lines)] = " / ".join(filter(None, (sections.get(len(lines)), line.text.rstrip(":： ")))) or ":"
        else:
            lines.append(line)
    return lines, sections


def _may_name_section(line: Line, kinds: dict[int, Kind]) -> bool:
    if len(line.texts) == 1 or kind_of(line.text) in ("number", "null") or has_total_label(line.texts):
        return False
    at = line.filled[0]
    if kind_of(line.text) != "text":
        return bool(line.merges) or (kinds.get(at) != kind_of(line.text) and (not at or kinds.get(0) == "text"))
    return not at or bool(line.merges) or kinds.get(at) != "text"


def _is_set_off(line: Line, before: Line | None) -> bool:
    if line.merges or line.text[-1] in ":：":
        return True
    return before is not None and (line.gap > 0 or has_total_label(before.texts))


def _section_names(rows: list[list[str]], sections: dict[int, str], totals: set[int]) -> list[Value]:
    names: list[Value] = []
    name, has_subtotals = None, any(at + 1 in sections for at in totals)
    for at, row in enumerate(rows):
        name = sections.get(at, name)
        is_grand = at == len(rows) - 1 and at in totals and len(sections) > 1 and not has_subtotals
        names.append(None if is_grand and at not in sections and claim_of(row) == "sure" else name)
        if at in totals and at not in sections:  # A section's total ends it.
            name = None
    return names


def _unmerged(lines: list[Line], kinds: dict[int, Kind]) -> tuple[list[list[str]], list[tuple[int, int]]]:
    """A cell merged downwards is in each of its rows. An amount is not, or sums would repeat it: those are listed."""
    shown, shared = [line.texts for line in lines], []
    for at, line in enumerate(lines):
        for column, merge in line.merges.items():
            if column >= len(line.texts) or line.texts[column] or line.merges.get(column - 1) is merge:
                continue
            if column and kinds.get(column) == "number" and kind_of(merge.text) in ("number", "year"):
                shared.append((at, column))
            elif merge.number < line.number:
                shown[at] = [*shown[at][:column], merge.text, *shown[at][column + 1 :]]
    return shown, shared


def _stored(lines: list[Line], at: int) -> list[Value]:
    stored = [line.values[at] if line.values else None for line in lines]
    for number, line in enumerate(lines):
        if at in line.merges and kind_of(line.merges[at].text) == "date" and line.merges.get(at - 1) is None:
            stored[number] = line.merges[at].value
    return stored


def _is_grouped(lines: list[Line], kinds: dict[int, Kind]) -> bool:
    """As merged cells are left in a CSV: a group is named in its first row alone, and each row has its own name."""
    if len(lines[0].texts) < 3 or not lines[0].texts[0] or (kinds.get(0), kinds.get(1)) != ("text", "text"):
        return False
    rows = [line for line in lines if not (line.texts[0] and line.texts[1] == "" and has_total_label(line.texts))]
    groups = [line.texts[0] for line in rows if line.texts[0]]
    if not 1 < len(set(groups)) == len(groups) <= len(rows) * 0.6:
        return False
    if all(line.texts[0] for line in rows[: len(groups)]):  # Only the rows at its foot lack a name.
        return False
    return all(line.texts[1] and not line.merges for line in rows)


def _fill_groups(rows: list[list[str]], totals: Sequence[int]) -> None:
    for at in range(1, len(rows)):
        if not rows[at][0] and not (at == len(rows) - 1 and at in totals):
            rows[at] = [rows[at - 1][0], *rows[at][1:]]
