"""How much is read by OCR, and what the user is told of it."""

from collections.abc import Iterable
from itertools import groupby

from roundtable.documents.structure import Unread

MAX_OCR_PAGES = 200  # Of one file.
MAX_PIXELS = 120_000_000  # Of one picture.
READ_PIXELS = 9_000_000  # A larger one is shrunk to this.

CHECK_FIGURES = Unread(
    "Text on {pages} was read by OCR. Check its figures against the original.",
    "{pages}的文字由 OCR 识别，请对照原件核对其中的数字。",
)
ILLEGIBLE = Unread(
    "Some text on {pages} could not be made out, and is left out.", "{pages}有部分文字无法辨认，未被读取。"
)
PAST_LIMIT = Unread(
    f"OCR reads {MAX_OCR_PAGES} pages of a file at most, so the scans and pictures on {{pages}} were not read. "
    "Split the file.",
    f"每个文件最多用 OCR 识别 {MAX_OCR_PAGES} 页，{{pages}}的扫描内容和图片未被读取。请拆分文件。",
)


def on_pages(warning: Unread, numbers: Iterable[int]) -> Unread:
    """Fills in `{pages}`, as "pages 2, 5–9"."""
    pages = sorted(set(numbers))
    runs = [[page for _, page in run] for _, run in groupby(enumerate(pages), lambda each: each[1] - each[0])]
    ranges = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    english = f"page{'s' * (len(pages) > 1)} {', '.join(ranges)}"
    return Unread(warning.en.format(pages=english), warning.zh.format(pages=f"第 {'、'.join(ranges)} 页"))
