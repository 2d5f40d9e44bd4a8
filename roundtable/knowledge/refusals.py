"""Why a file cannot join the knowledge base, and what to do about it."""

from roundtable.errors import InvalidInput
from roundtable.limits import MAX_READING_BYTES, MAX_READING_SECONDS, MAX_UNPACKED_BYTES

_REASONS = {
    "empty_file": "The file holds no text.",
    "scanned_pdf": "This PDF is scanned: its pages are pictures with no text. Run it through OCR first.",
    "locked_file": "The file is locked with a password. Save a copy without one.",
    "old_format": "This is the old Office format (.doc, .xls, .ppt or WPS). Save it as .docx, .xlsx or .pptx.",
    "unknown_format": "This kind of file cannot be read. Use PDF, DOCX, PPTX, XLSX, CSV, Markdown, HTML or text.",
    "not_text": "This is not text in UTF-8, UTF-16 or GBK. Save it as UTF-8.",
    "damaged_file": "The file is damaged, or is not what its name says. Open it and save it again.",
    "unpacks_too_large": f"A file is {MAX_UNPACKED_BYTES // 2**20} MB at most once unpacked. Split it.",
    "too_complex": (
        f"Reading a file may take {MAX_READING_SECONDS} seconds and {MAX_READING_BYTES // 2**30} GB of memory "
        "at most. Split it."
    ),
}


def refusal(code: str) -> InvalidInput:
    return InvalidInput(_REASONS[code], code=code)
