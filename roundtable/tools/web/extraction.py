"""The title and the main text of a downloaded page."""

import codecs
from contextlib import suppress

from charset_normalizer.utils import any_specified_encoding

from roundtable.documents.excerpts import markdown_of
from roundtable.documents.isolation import read_apart
from roundtable.errors import InvalidInput
from roundtable.files import decode
from roundtable.tools.web.download import MAX_PDF_BYTES, Download

_TEXT_TYPES = ("json", "xml", "yaml", "javascript")
_AS_BROWSERS_READ = {"gb2312": "gb18030", "gbk": "gb18030", "iso8859-1": "cp1252", "utf-8": "utf-8-sig"}


def title_and_text(page: Download) -> tuple[str, str]:
    if page.body.startswith(b"%PDF-"):
        title, text = "", _from_pdf(page)
    elif "html" in page.content_type or page.body.lstrip()[:14].lower().startswith((b"<!doctype html", b"<html")):
        title, text = _from_html(_decoded(page))
    elif page.content_type.startswith("text/") or page.content_type.endswith(_TEXT_TYPES):
        title, text = "", _decoded(page)
    else:
        raise InvalidInput(f"That address holds {page.content_type}. Only web pages, PDFs and text can be read.")
    if not text.strip():
        raise InvalidInput("The page has no text. It may need JavaScript or a sign-in.")
    return title or page.url, text.strip()


def _from_html(html: str) -> tuple[str, str]:
    import trafilatura  # Here, so that the slow import is made in the extraction's thread.

    tree = trafilatura.load_html(html) if "<html" in html.lower() else trafilatura.load_html(f"<html>{html}</html>")
    if tree is None:
        return "", ""
    title = " ".join((tree.findtext(".//title") or "").split())
    # On a short page it would keep the menus.
    text = trafilatura.extract(tree, output_format="markdown", include_comments=False, fast=True, prune_xpath="//nav")
    return title, text or trafilatura.html2txt(html)


def _from_pdf(page: Download) -> str:
    if page.cut:
        raise InvalidInput(f"The PDF is too large. At most {MAX_PDF_BYTES} bytes are fetched.")
    return markdown_of(passage for batch in read_apart("page.pdf", page.body).batches for passage in batch.passages())


def _decoded(page: Download) -> str:
    if declared := page.charset or any_specified_encoding(page.body):
        with suppress(LookupError):
            name = codecs.lookup(declared).name
            return page.body.decode(_AS_BROWSERS_READ.get(name, name), errors="replace")
    # A page that was cut inside a character would be taken for another encoding.
    return page.body.decode(errors="replace") if page.cut else decode(page.body) or ""
