"""XLSX and XLSM, from their XML: no library gives formats, hidden rows and merged cells at the speed that is needed."""

import posixpath
import re
from collections.abc import Iterator
from datetime import datetime
from functools import cache
from io import BytesIO
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from roundtable.documents.formats import refusal
from roundtable.documents.readers.spreadsheet.formulas import Formula, compute_in_xlsx
from roundtable.documents.readers.spreadsheet.number_formats import BUILT_IN, NumberFormat, date_cell
from roundtable.documents.readers.spreadsheet.sheet import Area, Look, Sheet, marked
from roundtable.documents.structure import Cell

_MAX_ROWS, _MAX_COLUMNS = 2**20, 2**14
_REMEMBERED_CELLS = 100_000
_TRUE = ("1", "true")
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")


class _Style(NamedTuple):
    number_format: NumberFormat
    look: Look


_Runs = list[tuple[str, Look | None]]  # A run with no font of its own has the cell's.
_PLAIN = _Style(NumberFormat("General"), Look())


def sheets(content: bytes) -> list[Sheet]:
    book = _Workbook(ZipFile(BytesIO(content)))
    found = list(book.sheets())
    if book.unsaved:
        compute_in_xlsx(content, book.unsaved, book.saved)
    return found


class _Workbook:
    def __init__(self, archive: ZipFile) -> None:
        self.unsaved: list[Formula] = []
        self.saved: list[Formula] = []
        self._archive = archive
        self._members = {name.lower(): name for name in archive.namelist()}
        path = next(iter(self._related("", "officeDocument").values()), "xl/workbook.xml")
        self._path, self._root = path, self._xml(path)
        self._namespace = self._root.tag.removesuffix("workbook")  # The strict form has another.
        is_1904 = any(each.get("date1904") in _TRUE for each in self._root.iterfind("{*}workbookPr"))
        # Programs that cannot compute a formula save 0 for it, and ask for this.
        self._doubts_zeros = any(each.get("fullCalcOnLoad") in _TRUE for each in self._root.iterfind("{*}calcPr"))
        self._styles = {
            str(number): style
            for part in self._related(path, "styles").values()
            for number, style in enumerate(_styles(self._xml(part), is_1904))
        }
        self._strings = [text for part in self._related(path, "sharedStrings").values() for text in self._shared(part)]
        self._cells: dict[tuple[str, str, str], str | Cell] = {}

    def sheets(self) -> Iterator[Sheet]:
        parts, charts = self._related(self._path, "worksheet"), self._related(self._path, "chartsheet")
        for entry in self._root.iterfind("{*}sheets/{*}sheet"):
            sheet = Sheet(entry.get("name", ""), entry.get("state", "visible") != "visible")
            key = next((value for name, value in entry.items() if name.endswith("}id")), "")
            sheet.has_pictures = key in charts
            if key in parts:
                self._read(sheet, parts[key])
                self._add_notes(sheet, parts[key])
            yield sheet

    def _xml(self, path: str) -> Element:
        return fromstring(self._archive.read(path))

    def _related(self, path: str, kind: str) -> dict[str, str]:
        """The parts of this kind that a part refers to, by the key that it uses."""
        folder, name = posixpath.split(path)
        if not (listing := self._members.get(posixpath.join(folder, "_rels", f"{name}.rels").lower())):
            return {}
        targets = {
            each.get("Id", ""): posixpath.normpath(posixpath.join(folder, each.get("Target", ""))).lstrip("/").lower()
            for each in self._xml(listing)
            if each.get("Type", "").endswith(f"/{kind}")
        }
        if kind == "worksheet":  # Without one of these the file is damaged.
            return {key: self._members[target] for key, target in targets.items()}
        return {key: self._members[target] for key, target in targets.items() if target in self._members}

    def _shared(self, path: str) -> Iterator[str | _Runs]:
        tag = f"{self._namespace}si"
        for _, element in iterparse(self._archive.open(path)):
            if element.tag == tag:
                yield _string(element)
                element.clear()

    def _read(self, sheet: Sheet, path: str) -> None:
        row_tag, row = f"{self._namespace}row", -1
        parser = iterparse(self._archive.open(path))
        for _, element in parser:
            if element.tag == row_tag:
                row = int(element.get("r") or row + 2) - 1
                if row >= _MAX_ROWS * 4:
                    raise refusal("damaged_file")  # No sheet has so many rows.
                self._read_row(sheet, row, element)
                if element.get("hidden") in _TRUE or element.get("ht") == "0":
                    (sheet.hidden_rows if element.get("outlineLevel", "0") == "0" else sheet.folded_rows).add(row)
                element.clear()
        root = element  # It is the last to end.
        sheet.merged = [_area(each.get("ref", "")) for each in root.iterfind("{*}mergeCells/{*}mergeCell")]
        for each in root.iterfind("{*}cols/{*}col"):
            if each.get("hidden") in _TRUE or each.get("width") == "0":
                columns = range(int(each.get("min", 1)) - 1, min(int(each.get("max", 1)), _MAX_COLUMNS))
                (sheet.hidden_columns if each.get("outlineLevel", "0") == "0" else sheet.folded_columns).update(columns)
        for holder in (root, *map(self._xml, self._related(path, "table").values())):
            for each in holder.iterfind("{*}autoFilter[@ref]"):
                if each.find("{*}filterColumn/*") is not None:
                    rows = _area(each.get("ref", "")).rows
                    sheet.folded_rows.update(row for row in sheet.hidden_rows if row in rows)
        sheet.hidden_rows -= sheet.folded_rows

    def _read_row(self, sheet: Sheet, row: int, element: Element) -> None:
        value_tag, formula_tag = f"{self._namespace}v", f"{self._namespace}f"
        cells: list[str | Cell] = []
        column = -1
        for each in element:
            column = _column(address.rstrip("0123456789")) if (address := each.get("r")) else column + 1
            if not len(each):
                continue
            kind, style, stored = each.get("t", "n"), each.get("s", "0"), each.findtext(value_tag)
            if (formula := each.findtext(formula_tag)) is not None:
                is_unsaved = (stored == "0" and self._doubts_zeros) if stored else (stored is None or kind != "str")
                formulas = self.unsaved if is_unsaved else self.saved
                formulas.append(Formula(sheet, row, column, formula, *self._style(style)))
                if is_unsaved:
                    continue
            if stored:
                cell = self._cells.get((kind, style, stored)) or self._remembered(kind, style, stored)
            else:
                inline = each.find(f"{self._namespace}is")
                cell = "" if inline is None else _shown(_string(inline), self._style(style).look)
            if kind == "e":
                sheet.errors.append((row, column))
            if column == len(cells):
                cells.append(cell)
            else:
                cells += [""] * (column + 1 - len(cells))
                cells[column] = cell
        if any(cells):
            sheet.rows[row] = cells

    def _style(self, number: str) -> _Style:
        return self._styles.get(number, _PLAIN)

    def _remembered(self, kind: str, style: str, stored: str) -> str | Cell:
        """Most cells of a long sheet repeat another."""
        cell = self._cell(kind, self._style(style), stored)
        if len(self._cells) < _REMEMBERED_CELLS:
            self._cells[kind, style, stored] = cell
        return cell

    def _cell(self, kind: str, style: _Style, stored: str) -> str | Cell:
        if kind == "s":
            return _shown(self._strings[int(stored)], style.look)
        if kind == "n":
            cell = style.number_format.cell(float(stored))
        elif kind == "b":
            cell = Cell(str(stored in _TRUE).upper(), stored in _TRUE)
        elif kind == "d" and "-" in stored:
            cell = date_cell(datetime.fromisoformat(stored).replace(tzinfo=None), has_time=True)
        else:
            return _shown(_unescaped(stored), style.look)
        return cell._replace(text=f"~~{cell.text}~~") if style.look.is_struck else cell

    def _add_notes(self, sheet: Sheet, path: str) -> None:
        for part in self._related(path, "comments").values():
            for each in self._xml(part).iterfind("{*}commentList/{*}comment"):
                texts = (_shown(_string(text), Look()) for text in each.iterfind("{*}text"))
                sheet.comments[_place(each.get("ref", ""))] = "".join(texts)
        for part in self._related(path, "threadedComment").values():
            threads: dict[tuple[int, int], list[str]] = {}
            for each in self._xml(part).iterfind("{*}threadedComment[@ref]"):
                threads.setdefault(_place(each.get("ref", "")), []).append(each.findtext("{*}text", ""))
            sheet.comments.update({place: "\n".join(texts) for place, texts in threads.items()})
        for part in self._related(path, "drawing").values():
            drawing = self._xml(part)
            sheet.has_pictures |= any(drawing.find(f".//{{*}}{tag}") is not None for tag in ("pic", "graphicFrame"))
            sheet.text_boxes += dict.fromkeys(filter(None, map(_box_text, drawing.iterfind(".//{*}sp"))))


def _styles(root: Element, is_1904: bool) -> Iterator[_Style]:
    stated = {int(each.get("numFmtId", 0)): each.get("formatCode", "") for each in root.iterfind("{*}numFmts/*")}
    codes, looks = BUILT_IN | stated, dict(enumerate(map(_look, root.iterfind("{*}fonts/*"))))
    formats: dict[int, NumberFormat] = {}
    for each in root.iterfind("{*}cellXfs/*"):
        if (number := int(each.get("numFmtId", 0))) not in formats:
            formats[number] = NumberFormat(codes.get(number, "General"), is_1904=is_1904)
        yield _Style(formats[number], looks.get(int(each.get("fontId", 0)), Look()))


def _look(font: Element) -> Look:
    is_struck = any(each.get("val", "1") in _TRUE for each in font.iterfind("{*}strike"))
    return Look(is_struck, font.find("{*}vertAlign[@val='superscript']") is not None)


def _string(element: Element) -> str | _Runs:
    if len(element) == 1 and not len(element[0]):
        return _unescaped(element[0].text or "")
    runs: _Runs = [(_unescaped(element.findtext("{*}t", "")), None)]
    for run in element.iterfind("{*}r"):
        font = run.find("{*}rPr")
        runs.append((_unescaped(run.findtext("{*}t", "")), None if font is None else _look(font)))
    return runs


def _shown(string: str | _Runs, look: Look) -> str:
    if isinstance(string, str):
        return marked([(string, look)]) if any(look) else string
    return marked((text, own or look) for text, own in string)


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text) if "_x" in text else text


def _box_text(shape: Element) -> str:
    if any(each.get("hidden") in _TRUE for each in shape.iterfind(".//{*}cNvPr")):
        return ""
    return "\n".join(marked(map(_box_run, paragraph)) for paragraph in shape.iterfind("{*}txBody/{*}p")).strip()


def _box_run(run: Element) -> tuple[str, Look]:
    font = next((each.attrib for each in run.iterfind("{*}rPr")), {})
    look = Look(font.get("strike", "noStrike") != "noStrike", font.get("baseline", "0")[0] not in "0-")
    return "\n" if run.tag.endswith("}br") else run.findtext("{*}t", ""), look


@cache
def _column(letters: str) -> int:
    if not re.fullmatch("[A-Za-z]{1,3}", letters):
        raise refusal("damaged_file")  # No sheet has such a column.
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters.upper()))) - 1


def _place(address: str) -> tuple[int, int]:
    area = _area(address)
    return area.rows.start, area.columns.start


def _area(reference: str) -> Area:
    rows = [int(number) - 1 for number in re.findall(r"\d+", reference)] or [0, _MAX_ROWS]
    columns = [_column(letters) for letters in re.findall("[A-Za-z]+", reference)] or [0, _MAX_COLUMNS]
    return Area(range(min(rows), max(rows) + 1), range(min(columns), max(columns) + 1))
