"""OpenDocument spreadsheets. Each cell holds both its value and the text that it shows."""

import re
from collections.abc import Iterator
from datetime import datetime
from io import BytesIO
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from roundtable.documents.formats import refusal
from roundtable.documents.readers.spreadsheet.formulas import Formula, compute_from_values
from roundtable.documents.readers.spreadsheet.number_formats import NumberFormat, clock, date_cell, general
from roundtable.documents.readers.spreadsheet.sheet import ERRORS, Area, Look, Sheet, marked
from roundtable.documents.structure import Cell
from roundtable.limits import MAX_UNPACKED_BYTES

_OFFICE, _TABLE, _TEXT, _STYLE, _DRAW, _NUMBER = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "table", "text", "style", "drawing", "datastyle")
)
_MAX_ROWS, _MAX_COLUMNS = 2**24, 2**14
_DURATION = re.compile(r"(-?)PT(\d+)H(\d+)M([\d.]+)S")
_MONTH = re.compile(r"[A-Za-z]{3,9}[- ]\d+|\d{4}[-/年]\d\d?月?")
_FORMULA_PART = re.compile(r'"[^"]*"|\[([^\]]*)\]|;')
_GENERAL = NumberFormat("General")


def sheets(content: bytes) -> list[Sheet]:
    archive, book = ZipFile(BytesIO(content)), _Workbook()
    if "styles.xml" in archive.namelist():
        styles = fromstring(archive.read("styles.xml"))
        for style in (*styles.iter(f"{_NUMBER}time-style"), *styles.iter(f"{_STYLE}style")):
            book.add_style(style)
    for event, element in iterparse(archive.open("content.xml"), ("start", "end")):
        if handle := book.handlers.get((event, element.tag)):
            handle(element)
    if book.unsaved:
        compute_from_values(book.sheets, book.unsaved)
    return book.sheets


class _Workbook:
    def __init__(self) -> None:
        self.sheets: list[Sheet] = []
        self.unsaved: list[Formula] = []
        self.handlers = {
            ("end", f"{_STYLE}style"): self.add_style,
            ("end", f"{_NUMBER}time-style"): self.add_style,
            ("start", f"{_TABLE}table"): self._begin_sheet,
            ("end", f"{_TABLE}table-column"): self._add_columns,
            ("end", f"{_TABLE}table-row"): self._add_rows,
            ("end", f"{_TABLE}shapes"): self._add_drawings,
            **{("start", f"{_TABLE}table-{each}-group"): self._enter_group for each in ("row", "column")},
            **{("end", f"{_TABLE}table-{each}-group"): self._leave_group for each in ("row", "column")},
        }
        self._fonts: dict[str, dict[str, bool]] = {}  # What each style says of a `Look`.
        self._hiding_styles: set[str] = set()
        self._elapsed_styles: set[str] = set()  # Those that show a duration, and not a time of day.
        self._column_styles: list[str] = []
        self._row = self._groups = self._size = 0

    def add_style(self, style: Element) -> None:
        name = style.get(f"{_STYLE}name", "")
        font = dict(self._fonts.get(style.get(f"{_STYLE}parent-style-name", ""), {}))
        for each in style:
            if line := each.get(f"{_STYLE}text-line-through-style") or each.get(f"{_STYLE}text-line-through-type"):
                font["is_struck"] = line != "none"
            if position := each.get(f"{_STYLE}text-position"):
                font["is_raised"] = bool(re.match("super|[1-9]", position))
            if each.get(f"{_TABLE}display") == "false":
                self._hiding_styles.add(name)
        self._fonts[name] = font
        if style.get(f"{_NUMBER}truncate-on-overflow") == "false" or (
            style.get(f"{_STYLE}data-style-name") in self._elapsed_styles
        ):
            self._elapsed_styles.add(name)

    def _begin_sheet(self, table: Element) -> None:
        self.sheets.append(
            Sheet(table.get(f"{_TABLE}name", ""), table.get(f"{_TABLE}style-name") in self._hiding_styles)
        )
        self._row, self._column_styles = 0, []

    def _enter_group(self, _: Element) -> None:
        self._groups += 1

    def _leave_group(self, _: Element) -> None:
        self._groups -= 1

    def _add_columns(self, element: Element) -> None:
        sheet, start = self.sheets[-1], len(self._column_styles)
        columns = range(start, min(start + int(element.get(f"{_TABLE}number-columns-repeated", 1)), _MAX_COLUMNS))
        self._column_styles += [element.get(f"{_TABLE}default-cell-style-name", "")] * len(columns)
        if element.get(f"{_TABLE}visibility", "visible") != "visible":
            (sheet.folded_columns if self._groups else sheet.hidden_columns).update(columns)

    def _add_rows(self, element: Element) -> None:
        sheet, count = self.sheets[-1], int(element.get(f"{_TABLE}number-rows-repeated", 1))
        rows, column = range(self._row, self._row + count), 0
        for each in element:
            repeats = int(each.get(f"{_TABLE}number-columns-repeated", 1))
            if (len(each) or len(each.attrib) > 1 or f"{_TABLE}formula" in each.attrib) and (
                cell := self._cell(each, column)
            ):
                # A few bytes can repeat a cell over the whole sheet.
                self._size += count * repeats * (len(cell if isinstance(cell, str) else cell.text) + 8)
                if self._size > MAX_UNPACKED_BYTES or rows.stop > _MAX_ROWS or column + repeats > _MAX_COLUMNS:
                    raise refusal("unpacks_too_large")
                for at in range(column, column + repeats):
                    sheet.put(rows.start, at, cell)
            column += repeats
        visibility = element.get(f"{_TABLE}visibility", "visible")
        if cells := sheet.rows.get(rows.start):
            sheet.rows.update({row: list(cells) for row in rows[1:]})
        if visibility != "visible" and (cells or count < 1000):
            (sheet.folded_rows if self._groups or visibility == "filter" else sheet.hidden_rows).update(rows)
        self._row = rows.stop
        element.clear()

    def _cell(self, element: Element, column: int) -> str | Cell:
        sheet, place = self.sheets[-1], (self._row, column)
        style = element.get(f"{_TABLE}style-name") or "".join(self._column_styles[column : column + 1])
        look = Look(**self._fonts.get(style, {}))
        text = self._paragraphs(element, look)
        if any(each.tag != f"{_TEXT}p" for each in element):
            for note in element.iterfind(f"{_OFFICE}annotation"):
                sheet.comments[place] = self._paragraphs(note, Look())
            self._add_drawings(element)
        height, width = (int(element.get(f"{_TABLE}number-{each}-spanned", 1)) for each in ("rows", "columns"))
        if height > 1 or width > 1:
            sheet.merged.append(
                Area(range(self._row, self._row + height), range(column, column + min(width, _MAX_COLUMNS)))
            )
        formula = element.get(f"{_TABLE}formula")
        if formula and (text in ERRORS or text.startswith("Err:")):
            sheet.errors.append(place)
        elif cell := _valued(element, text, style in self._elapsed_styles):
            return cell._replace(text=f"~~{cell.text.strip('~')}~~") if look.is_struck else cell
        elif formula and not len(element) and f"{_OFFICE}string-value" not in element.attrib:
            self.unsaved.append(Formula(sheet, *place, _as_excel(formula), _GENERAL, look))
        return text or element.get(f"{_OFFICE}string-value", "")

    def _add_drawings(self, holder: Element) -> None:
        sheet = self.sheets[-1]
        for drawing in holder:
            if drawing.tag.startswith(_DRAW):
                sheet.has_pictures |= any(each.tag in (f"{_DRAW}image", f"{_DRAW}object") for each in drawing.iter())
                lines = [marked(self._runs(each, Look())) for each in drawing.iter(f"{_TEXT}p")]
                sheet.text_boxes += filter(None, ["\n".join(lines).strip()])

    def _paragraphs(self, holder: Element, look: Look) -> str:
        if len(holder) == 1 and holder[0].tag == f"{_TEXT}p" and not len(holder[0]) and not any(look):
            return holder[0].text or ""
        return "\n".join(marked(self._runs(each, look)) for each in holder if each.tag == f"{_TEXT}p")

    def _runs(self, element: Element, look: Look) -> Iterator[tuple[str, Look]]:
        look = look._replace(**self._fonts.get(element.get(f"{_TEXT}style-name", ""), {}))
        is_space = element.tag in (f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break")
        yield " " if is_space else element.text or "", look
        for child in element:
            yield from self._runs(child, look)
            yield child.tail or "", look


def _valued(element: Element, text: str, is_elapsed: bool) -> Cell | None:
    kind = element.get(f"{_OFFICE}value-type")
    if kind in ("float", "percentage", "currency") and (stored := element.get(f"{_OFFICE}value")):
        number = float(stored)
        is_lost = not text or (number < 0 and not re.search(r"[-−(（△▲]", text))  # As where red alone is the sign.
        return Cell(f"-{text}" if text and is_lost else text or general(number), number)
    if kind == "date" and (stored := element.get(f"{_OFFICE}date-value")):
        cell = date_cell(datetime.fromisoformat(stored).replace(tzinfo=None), has_time=":" in text or not text)
        return cell._replace(text=cell.text[:7]) if _MONTH.fullmatch(text) else cell
    if kind == "boolean":
        truth = element.get(f"{_OFFICE}boolean-value") == "true"
        return Cell(str(truth).upper(), truth)
    if kind == "time" and (match := _DURATION.fullmatch(element.get(f"{_OFFICE}time-value", ""))):
        sign, hours, minutes, seconds = match.groups()
        days = (int(hours) + int(minutes) / 60 + float(seconds) / 3600) / (-24 if sign else 24)
        return Cell(
            clock(days if is_elapsed else days % 1, has_seconds=text.count(":") > 1), days if is_elapsed else None
        )
    return None


def _as_excel(formula: str) -> str:
    """`of:=SUM([Rent.B2:.B4];1)` is `SUM(Rent!B2:B4,1)`."""

    def rewritten(match: re.Match[str]) -> str:
        if match[1] is None:
            return "," if match[0] == ";" else match[0]
        if "#" in match[1]:  # It is in another file.
            return f"{match[0]}!"
        first, *rest = (each.rpartition(".") for each in match[1].split(":"))
        sheet = f"{first[0].removeprefix('$')}!" if first[0] else ""
        return sheet + ":".join(cell for _, _, cell in (first, *rest))

    return _FORMULA_PART.sub(rewritten, formula.partition("=")[2])
