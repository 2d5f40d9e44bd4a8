"""Turns PDF's coordinates into those of the page as it is held to be read."""

from collections import Counter
from dataclasses import dataclass
from math import atan2, degrees

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from roundtable.documents.pages.page import Box

_SAMPLES = 60


@dataclass(frozen=True, slots=True)
class Frame:
    crop: tuple[float, float, float, float]  # Left, bottom, right and top.
    angle: int  # Of the text, anticlockwise: 0, 90, 180 or 270.

    @classmethod
    def of(cls, page: pdfium.PdfPage, text: pdfium.PdfTextPage) -> "Frame":
        """Most of its text is upright, whatever the page says of its own rotation."""
        count, matrix = text.count_chars(), raw.FS_MATRIX()
        angles = Counter(
            angle_of(matrix)
            for at in range(0, count, count // _SAMPLES + 1)
            if not raw.FPDFText_IsGenerated(text, at) and raw.FPDFText_GetMatrix(text, at, matrix)
        )
        square = (angle for angle, _ in angles.most_common() if angle % 90 == 0)
        return cls(page.get_bbox(), next(square, page.get_rotation()))

    @property
    def page(self) -> Box:
        return self.box(*self.crop)

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        west, south, east, north = self.crop
        if self.angle == 0:
            return Box(left - west, north - top, right - west, north - bottom)
        if self.angle == 90:
            return Box(bottom - south, left - west, top - south, right - west)
        if self.angle == 180:
            return Box(east - right, bottom - south, east - left, top - south)
        return Box(north - top, east - right, north - bottom, east - left)

    def render(self, page: pdfium.PdfPage, scale: float, region: Box | None = None) -> pdfium.PdfBitmap:
        """In grey, without annotations, which are read by themselves."""
        whole = self.page
        region = region or whole
        crop = region.left, whole.bottom - region.bottom, whole.right - region.right, region.top
        rotation = (self.angle - page.get_rotation()) % 360
        return page.render(scale, rotation, crop, may_draw_forms=False, draw_annots=False, grayscale=True)


def angle_of(matrix: raw.FS_MATRIX) -> int:
    """A scan's own text layer is as skewed as the scan, so a few degrees count as none."""
    return round(degrees(atan2(matrix.b, matrix.a)) / 15) * 15 % 360
