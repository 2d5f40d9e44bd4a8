"""Labels with a value beside each, as on a form or a summary. Its first row is no header."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from roundtable.documents.layout.headers import is_header, names_column
from roundtable.documents.layout.lines import Line
from roundtable.documents.layout.literals import kind_of, number_in
from roundtable.documents.layout.totals import has_total_label
from roundtable.documents.layout.units import unit_in
from roundtable.documents.structure import Value

_MAX_FIELDS = 100
_MAX_LIKE_FIELDS = 12  # More labels than this, each with a plain number, are a list.
_FIELD_NAME = re.compile(
    r"(?i)\b(?:name|tenant|landlord|address|phone|tel|e-?mail|contact|date|term|company|client|customer|supplier|owner|"
    r"rent|deposit|premises|status|author|by|no)\b|"
    r"(?:[租甲乙买卖]方|名称|姓名|地址|电话|邮箱|日期|[系请责表办]人|编号|性别|期限|租期|方式|租金|押金|部门|职务)(?:[(（].*)?$"
)
_PROPER_NAME = re.compile(r"(?:公司|集团|\b(?:Ltd|Limited|Inc|LLC|GmbH|plc)\.?)$")


class Field(NamedTuple):
    label: str
    text: str
    value: Value


def fields_of(lines: Sequence[Line]) -> list[Field]:
    """Empty if these lines are no form."""
    if len(lines) > _MAX_FIELDS or len(lines[0].texts) < 2:
        return []
    rows = [_pairs(line) for line in lines]
    fields = [field for row in rows for field in row]
    if any(kind_of(field.label) != "text" for field in fields) or max(map(len, rows)) > 4:
        return []
    given = [field for field in fields if field.text]
    has_colons = sum(field.label[-1] in ":：" for field in given) * 2 > len(given)
    if not given or not (has_colons or _reads_as_form(lines, rows, given)):
        return []
    return [field._replace(label=field.label.rstrip(":： ")) for field in fields]


def _pairs(line: Line) -> list[Field]:
    places = [at for at in range(len(line.texts)) if line.texts[at] or at not in line.merges]
    cells = [(line.texts[at], line.value(at)) for at in places] + [("", None)]
    fields = (Field(label, *cell) for (label, _), cell in zip(cells[::2], cells[1::2], strict=False))
    return [field for field in fields if field.label or field.text]


def _reads_as_form(lines: Sequence[Line], rows: list[list[Field]], given: list[Field]) -> bool:
    labels = [field.label for field in given]
    if len(set(labels)) < len(labels) or (len(lines[0].texts) % 2 and not any(line.merges for line in lines)):
        return False
    if len(given) * 2 < sum(map(len, rows)):
        return False
    are_known = sum(bool(_FIELD_NAME.search(label) or unit_in(label).name) for label in labels) * 2 > len(labels)
    is_wide = max(map(len, rows)) > 1
    if not is_header(lines[0], lines[1:]):
        if is_wide:
            return len(lines) < 3 or are_known or _are_mixed(rows)
        return _are_mixed(rows) or (len(given) <= _MAX_LIKE_FIELDS and not has_total_label(labels[-1:]))
    if len(lines) == 1 or any(
        (names_column(field.text) and not _PROPER_NAME.search(field.text)) or unit_in(field.text).name
        for field in rows[0]
    ):
        return False
    if any(kind_of(field.text) == "year" for field in rows[0]):
        return False
    if kind_of(given[0].text) == "date" and re.search(r"(?i)date|start|from|as of|日|时间", labels[0]):
        return True
    return are_known or _are_mixed(rows[1:]) or any(_PROPER_NAME.search(field.text) for field in rows[0])


def _are_mixed(rows: list[list[Field]]) -> bool:
    """Whether the values under one another are of unlike sorts, which those of a table's column are not."""
    for at in range(max(map(len, rows))):
        texts = [row[at].text for row in rows if at < len(row) and kind_of(row[at].text) not in ("blank", "null")]
        sorts = [_sort(text) for text in texts]
        if sorts and max(map(sorts.count, sorts)) * 4 <= len(sorts) * 3:
            return True
    return False


def _sort(text: str) -> str:
    number = number_in(text)
    return ("measure" if number.affixes.unit.isalpha() else "number") if number else kind_of(text)
