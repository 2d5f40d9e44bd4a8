"""Makes real files for the knowledge base. Each function returns the file's bytes.

pdf("First page", "第二页")
docx(Heading("Leave"), "Ask a week ahead.", [["Grade", "Days"], ["Junior", 10]])
xlsx({"Prices": [["Item", "Price"], ["Tea", 4.5]]})
pptx(["Title", "Text", [["A", "Table"], [1, 2]]], ["The second slide"])
"""

import textwrap
from collections.abc import Mapping, Sequence
from io import BytesIO
from typing import Any

from docx import Document
from openpyxl import Workbook
from pptx import Presentation
from pptx.util import Inches
from pypdf import PdfReader, PdfWriter

Table = Sequence[Sequence[Any]]

_TITLE_ONLY = 5  # Among python-pptx's layouts.
# One of the fonts that PDF viewers bring themselves. It has Latin and Chinese, and takes UTF-16.
_FONT = (
    "<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font"
    "/Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>"
    "/W[1 95 500]/FontDescriptor<</Type/FontDescriptor/FontName/STSong-Light/Flags 6/FontBBox[0 -200 1000 900]"
    "/ItalicAngle 0/Ascent 880/Descent -120/CapHeight 880/StemV 80>>>>]>>"
)


class Heading(str):
    """A paragraph of `docx` in a heading's style."""


def pdf(*pages: str, password: str | None = None) -> bytes:
    """Long lines wrap, as they do in print. With the password "", it is encrypted yet opens."""
    content = _pdf_of([_printed(page) for page in pages])
    if password is None:
        return content
    writer = PdfWriter(clone_from=PdfReader(BytesIO(content)))
    writer.encrypt(password, "the owner's", algorithm="AES-128")
    writer.write(file := BytesIO())
    return file.getvalue()


def docx(*parts: str | Table) -> bytes:
    document = Document()
    for part in parts:
        if isinstance(part, str):
            document.add_paragraph(part, "Heading 1" if isinstance(part, Heading) else None)
        else:
            _fill(document.add_table(len(part), len(part[0])), part)
    return saved(document)


def xlsx(sheets: Mapping[str, Table]) -> bytes:
    workbook = Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(workbook)


def pptx(*slides: Sequence[str | Table]) -> bytes:
    """Each slide is its title, then its text boxes and tables."""
    deck, box = Presentation(), (Inches(1), Inches(2), Inches(8), Inches(1))
    for title, *parts in slides:
        shapes = deck.slides.add_slide(deck.slide_layouts[_TITLE_ONLY]).shapes
        shapes.title.text = title
        for part in parts:
            if isinstance(part, str):
                shapes.add_textbox(*box).text = part
            else:
                _fill(shapes.add_table(len(part), len(part[0]), *box).table, part)
    return saved(deck)


def saved(document: Any) -> bytes:
    """Of python-docx, python-pptx or openpyxl."""
    document.save(file := BytesIO())
    return file.getvalue()


def _fill(table: Any, rows: Table) -> None:
    for at, row in enumerate(rows):
        for column, value in enumerate(row):
            table.cell(at, column).text = str(value)


def _printed(text: str) -> str:
    lines = [line for each in text.splitlines() for line in textwrap.wrap(each, 90 if each.isascii() else 45) or [""]]
    shown = " ".join(f"<{line.encode('utf-16-be').hex()}> Tj T*" for line in lines)
    return f"BT /F1 11 Tf 14 TL 50 790 Td {shown} ET"


def _pdf_of(drawings: Sequence[str]) -> bytes:
    numbers = range(4, 4 + 2 * len(drawings), 2)
    kids = " ".join(f"{number} 0 R" for number in numbers)
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(drawings)}>>", _FONT]
    for number, drawing in zip(numbers, drawings, strict=True):
        page = "/Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F1 3 0 R>>>>"
        objects += [
            f"<<{page}/Contents {number + 1} 0 R>>",
            f"<</Length {len(drawing)}>>\nstream\n{drawing}\nendstream",
        ]
    body, places = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        places += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    size = len(objects) + 1
    return (
        f"{body}xref\n0 {size}\n{places}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n".encode()
    )
