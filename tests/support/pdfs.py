"""Draws PDFs stroke by stroke. Places are in points from the top left corner of an A4 page; `y` is a baseline.

drawn(text(50, 100, "Rent", bold=True) + rule(50, 110, 300, 110), text(50, 100, "第二页"))
"""

from collections.abc import Mapping, Sequence
from io import BytesIO
from typing import Any

from PIL import Image
from pypdf import PdfReader, PdfWriter

WIDTH, HEIGHT = 595, 842

# Fonts that viewers bring themselves. Courier makes widths easy to tell: 0.6 of the size.
_FONTS = (
    "/R<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>"
    "/B<</Type/Font/Subtype/Type1/BaseFont/Courier-Bold/Encoding/WinAnsiEncoding>>"
    "/G<</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode 3 0 R>>"
    "/C<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font"
    "/Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>"
    "/W[1 95 500]/FontDescriptor<</Type/FontDescriptor/FontName/STSong-Light/Flags 6/FontBBox[0 -200 1000 900]"
    "/ItalicAngle 0/Ascent 880/Descent -120/CapHeight 880/StemV 80>>>>]>>"
)
_TO_PRIVATE_USE = "1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfrange <21> <7e> <e021> endbfrange"


def text(x: float, y: float, words: str, size: float = 10, bold: bool = False, state: str = "") -> str:
    """`state` is operators that set how it is painted."""
    font, encoding = ("C", "utf-16-be") if max(words) > "\xff" else ("B" if bold else "R", "latin-1")
    return f"q BT /{font} {size} Tf {state} {x} {HEIGHT - y} Td <{words.encode(encoding).hex()}> Tj ET Q\n"


def lines(x: float, y: float, *wrapped: str) -> str:
    return "".join(text(x, y + 13 * at, line) for at, line in enumerate(wrapped) if line)


def cells(xs: Sequence[float], y: float, *rows: Sequence[str], pitch: float = 20) -> str:
    placed = ((x, y + pitch * at, cell) for at, row in enumerate(rows) for x, cell in zip(xs, row, strict=True))
    return "".join(lines(x, top, *cell.split("\n")) for x, top, cell in placed)


def rule(x: float, y: float, to_x: float, to_y: float) -> str:
    return f"{x} {HEIGHT - y} m {to_x} {HEIGHT - to_y} l S\n"


def ruled(xs: Sequence[float], y: float, *rows: Sequence[str]) -> str:
    """`xs` are the columns' edges, and `y` is the top."""
    across = "".join(rule(xs[0], y + 20 * at, xs[-1], y + 20 * at) for at in range(len(rows) + 1))
    down = "".join(rule(x, y, x, y + 20 * len(rows)) for x in xs)
    return across + down + cells([x + 4 for x in xs[:-1]], y + 14, *rows)


def fill(x: float, y: float, width: float, height: float, grey: float) -> str:
    return f"q {grey} g {x} {HEIGHT - y - height} {width} {height} re f Q\n"


def picture(x: float, y: float, width: float, height: float, image: Image.Image) -> str:
    head = f"/W {image.width} /H {image.height} /CS /G /BPC 8 /F /AHx"
    return f"q {width} 0 0 {height} {x} {HEIGHT - y - height} cm BI {head} ID {image.tobytes().hex()}> EI Q\n"


def annotation(kind: str, x: float, y: float, width: float, height: float, entries: str) -> str:
    return f"<</Type/Annot/Subtype/{kind}/Rect[{x} {HEIGHT - y - height} {x + width} {HEIGHT - y}]{entries}>>"


def drawn(*pages: str, annotations: Sequence[str] = (), has_form: bool = True, rotation: int = 0) -> bytes:
    """The annotations are on the first page."""
    marks = " ".join(f"{4 + at} 0 R" for at in range(len(annotations)))
    first = 4 + len(annotations)
    kids = " ".join(f"{first + 2 * at} 0 R" for at in range(len(pages)))
    form = f"/AcroForm<</Fields[{marks}]>>" if has_form and any("/Widget" in each for each in annotations) else ""
    shared = f"/MediaBox[0 0 {WIDTH} {HEIGHT}]/Rotate {rotation}/Resources<</Font<<{_FONTS}>>>>"
    objects = [f"<</Type/Catalog/Pages 2 0 R{form}>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}{shared}>>"]
    objects += [_stream(_TO_PRIVATE_USE), *annotations]
    for at, page in enumerate(pages):
        objects += [f"<</Type/Page/Parent 2 0 R/Contents {len(objects) + 2} 0 R/Annots[{marks * (at == 0)}]>>"]
        objects += [_stream(page)]
    body, places = "%PDF-1.7\n", "0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        places += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    trailer = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {len(objects) + 1}\n{places}{trailer}".encode()


def bookmarked(content: bytes, outline: Mapping[tuple[str, int], Any]) -> bytes:
    """Each title and page, from 1, has the outline below it."""
    writer = PdfWriter(clone_from=PdfReader(BytesIO(content)))

    def add(entries: Mapping[tuple[str, int], Any], parent: Any) -> None:
        for (title, page), below in entries.items():
            add(below, writer.add_outline_item(title=title, page_number=page - 1, parent=parent))

    add(outline, None)
    writer.write(file := BytesIO())
    return file.getvalue()


def _stream(data: str) -> str:
    return f"<</Length {len(data)}>>\nstream\n{data}\nendstream"
