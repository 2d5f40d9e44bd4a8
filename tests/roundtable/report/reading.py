"""Reads a report's files back, as their readers see them."""

from io import BytesIO

import docx
import lxml.html
from markdown_it import MarkdownIt

from roundtable.report.render.formats import FORMATS


def word_file(report):
    return docx.Document(BytesIO(FORMATS["docx"].render(report)))


def page_of(report):
    return lxml.html.document_fromstring(FORMATS["html"].render(report))


def text_in(report, suffix, view="full") -> str:
    content = FORMATS[suffix].render(report, view)
    return text_of(content if isinstance(content, bytes) else content.encode(), suffix)


def text_of(content: bytes, suffix: str) -> str:
    if suffix == "docx":
        paragraphs = docx.Document(BytesIO(content)).element.xpath("//w:p")
        return "\n".join(paragraph.text for paragraph in paragraphs)
    if suffix == "json":
        return content.decode()
    page = MarkdownIt("js-default").render(content.decode()) if suffix == "md" else content.decode()
    return lxml.html.document_fromstring(page).body.text_content()
