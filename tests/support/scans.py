"""Makes scans and photos, whose text only OCR can read. They are drawn in Pillow's own font, which has no Chinese."""

import textwrap
from collections.abc import Sequence
from io import BytesIO
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

_A4 = 1654, 2339  # At 200 dots an inch.
_CLAUSES = (
    "The tenant shall keep the premises in good repair, and shall allow the landlord to inspect them on reasonable "
    "notice. Any alteration to the shop front needs written consent, which may not be withheld without good cause.",
    "The landlord insures the building against fire and flood, and pays for the lift, the common stairs and the car "
    "park. The tenant repays a fair share of the premium within thirty days of each demand.",
    "Either party may end this lease at the close of the third year by giving six months' notice in writing. The "
    "deposit is returned within fourteen days of the keys, less the cost of any damage beyond fair wear and tear.",
)


def rent_on(page: int) -> str:
    """The figure that only this page of `scanned_lease` has."""
    return f"{36_500 + 125 * page:,}"


def scanned_lease(pages: int = 1) -> bytes:
    """Full A4 pages of about 400 words, each with a heading and a ruled table: a little skewed, soft and grainy."""
    first, *rest = (_scanned(_lease_page(number), number) for number in range(1, pages + 1))
    return saved_picture(first, "PDF", save_all=True, append_images=rest, resolution=200, quality=60)


def picture_of(lines: Sequence[str], size: tuple[int, int] = (900, 300)) -> Image.Image:
    """A few lines, in black on white."""
    picture = Image.new("L", size, 255)
    for at, line in enumerate(lines):
        ImageDraw.Draw(picture).text((50, 40 + 60 * at), line, 0, ImageFont.load_default(32))
    return picture


def saved_picture(picture: Image.Image, file_format: str = "PNG", **options: Any) -> bytes:
    picture.save(file := BytesIO(), file_format, **options)
    return file.getvalue()


def _lease_page(number: int) -> Image.Image:
    page = Image.new("L", _A4, 245)
    draw, font = ImageDraw.Draw(page), ImageFont.load_default(30)
    draw.text((180, 170), f"Schedule {number}", 20, ImageFont.load_default(48))
    rows = [("Unit", "Rent", "Deposit"), (f"Shop {number}", rent_on(number), "77,200"), ("Yard", "", "4,100")]
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            left, top = 180 + 420 * column, 270 + 60 * row
            draw.rectangle((left, top, left + 420, top + 60), outline=20, width=2)
            draw.text((left + 20, top + 12), cell, 20, font)
    top = 500
    for clause in range(10):
        for line in textwrap.wrap(_CLAUSES[(number + clause) % len(_CLAUSES)], 92):
            draw.text((180, top), line, 20, font)
            top += 46
        top += 26
    draw.text((_A4[0] // 2, 2220), str(number), 20, font)
    return page


def _scanned(page: Image.Image, seed: int) -> Image.Image:
    chance = np.random.default_rng(seed)
    skewed = page.rotate(chance.uniform(-1, 1), Image.Resampling.BILINEAR, fillcolor=245)
    grain = chance.normal(0, 4, (page.height, page.width))
    return Image.fromarray((np.asarray(skewed.filter(ImageFilter.GaussianBlur(0.7))) + grain).clip(0, 255).astype("u1"))
