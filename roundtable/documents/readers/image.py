"""Photos and scans, by OCR."""

import re
from collections.abc import Iterator
from io import BytesIO

import numpy as np
from PIL import Image, ImageOps

from roundtable.documents.ocr.limits import (
    CHECK_FIGURES,
    ILLEGIBLE,
    MAX_OCR_PAGES,
    MAX_PIXELS,
    PAST_LIMIT,
    READ_PIXELS,
    on_pages,
)
from roundtable.documents.pages.flow import flow
from roundtable.documents.structure import Element, Progress, Unread
from roundtable.errors import InvalidInput

_FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "GIF", "BMP", "AVIF")  # Some others are opened by running a program.
_HEIC = re.compile(rb"....ftyp(?:hei[cxms]|hev[cx]|m[is]f1(?!.{0,32}avif))", re.DOTALL)
_CHECK_FIGURES = Unread(
    "The picture's text was read by OCR. Check its figures against the original.",
    "图片中的文字由 OCR 识别，请对照原图核对其中的数字。",
)
_ILLEGIBLE = Unread(
    "Some text in the picture could not be made out, and is left out.", "图片中有部分文字无法辨认，未被读取。"
)

Image.MAX_IMAGE_PIXELS = None  # Ours is checked once a JPEG has been asked for at a smaller size.


def elements(content: bytes) -> Iterator[Element]:
    """A picture with no text yields only `Progress`."""
    from roundtable.documents.ocr.scan import scan

    if _HEIC.match(content):
        raise InvalidInput("HEIC photos cannot be read. Export this one as JPEG or PNG.", code="heic_picture")
    image = Image.open(BytesIO(content), formats=_FORMATS)
    count: int = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1  # Others' frames are no pages.
    total = min(count, MAX_OCR_PAGES)
    pages, illegible = [], []
    yield Progress(0, total)
    for number in range(1, total + 1):
        image.seek(number - 1)
        page, is_partial = scan(np.array(_grey(image)))
        if page:
            page.number = number if count > 1 else None
            pages.append(page)
        if is_partial or not page:
            illegible.append(number)
        yield Progress(number, total)
    if not pages:
        return
    yield from flow(pages)
    yield on_pages(CHECK_FIGURES, (page.number or 1 for page in pages)) if count > 1 else _CHECK_FIGURES
    if illegible:
        yield on_pages(ILLEGIBLE, illegible) if count > 1 else _ILLEGIBLE
    if count > total:
        yield on_pages(PAST_LIMIT, range(total + 1, count + 1))


def _grey(image: Image.Image) -> Image.Image:
    """Upright, opaque, and no larger than is read."""
    image.draft("L", _shrunk(image.width, image.height))
    if image.width * image.height > MAX_PIXELS:
        message = f"A picture has {MAX_PIXELS // 10**6} million pixels at most. Save it smaller."
        raise InvalidInput(message, code="picture_too_large")
    if image.mode.startswith(("I", "F")):  # Pillow would clip these to 255.
        wide = image.convert("F")
        scale = 255 / max(float(np.asarray(wide).max()), 1)
        grey = wide.point(lambda value: value * scale).convert("L")
    elif image.has_transparency_data:
        ink, alpha = (image if image.mode in ("RGBA", "LA") else image.convert("RGBA")).convert("LA").split()
        shades = ink.histogram(alpha)
        is_light = sum(shades[:128]) * 50 < sum(shades)  # White lettering is meant for a dark ground.
        grey = Image.new("L", image.size, 0 if is_light else 255)
        grey.paste(ink, mask=alpha)
    else:
        grey = image.convert("L")
    across, down = image.info.get("dpi", (1, 1))
    stretch = float(across / down) if down and 1.5 < across / down < 2.5 else 1  # A fax has half as many rows.
    grey = grey.resize(_shrunk(grey.width, round(grey.height * stretch)), reducing_gap=2)
    return ImageOps.exif_transpose(grey)


def _shrunk(width: int, height: int) -> tuple[int, int]:
    scale = min(1, (READ_PIXELS / (width * height)) ** 0.5, 30_000 / max(width, height))  # OpenCV warps no longer.
    return max(1, round(width * scale)), max(1, round(height * scale))
