"""The Word file: its styles, page and properties around the body."""

from datetime import UTC, datetime, time
from io import BytesIO
from itertools import count
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import docx
import lxml.html
from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.shared import Mm

from roundtable.report.prose import printable
from roundtable.report.render.html import render_html
from roundtable.report.render.templating import environment
from roundtable.report.render.word.body import Body
from roundtable.report.render.word.inline import Relate
from roundtable.report.render.word.markup import element, text_run
from roundtable.report.report import Report

_TEMPLATES = environment(autoescape=True)


def render_docx(report: Report) -> bytes:
    document = docx.Document()
    numbering = document.part.numbering_part.element
    for part, name in (
        (document.styles.element, "styles"),
        (numbering, "numbering"),
        (document.settings.element, "settings"),
    ):
        part[:] = parse_xml(_TEMPLATES.get_template(f"word/{name}.xml.jinja").render(language=report.language))
    _set_page(document)
    _set_properties(document, report)
    page = lxml.html.document_fromstring(render_html(report), lxml.html.HTMLParser(huge_tree=True))
    body = document.element.body
    page_settings = body[-1]
    Body(numbering, _relating(document)).write(page.find("body/main"), body)
    body.append(page_settings)  # They must come last.
    return _saved(document)


def _set_page(document: Document) -> None:
    section = document.sections[0]
    section.page_width, section.page_height = Mm(210), Mm(297)
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Mm(20)
    section.footer_distance = Mm(10)
    section.footer.paragraphs[0]._p.append(element("fldSimple", text_run("1"), instr="PAGE"))


def _set_properties(document: Document, report: Report) -> None:
    properties = document.core_properties
    properties.title, properties.comments = printable(report.title), ""
    properties.author = properties.last_modified_by = "Roundtable"
    properties.created = properties.modified = datetime.combine(report.written_on, time(), UTC)


def _relating(document: Document) -> Relate:
    numbers = count(1)

    def relate(address: str) -> str:
        name = f"link{next(numbers)}"
        document.part.rels.add_relationship(RELATIONSHIP_TYPE.HYPERLINK, address, name, is_external=True)
        return name

    return relate


def _saved(document: Document) -> bytes:
    """Packed again without the time of day, so that the same report is the same file."""
    document.save(dated := BytesIO())
    with ZipFile(dated) as source, ZipFile(file := BytesIO(), "w") as target:
        for name in source.namelist():
            target.writestr(ZipInfo(name), source.read(name), ZIP_DEFLATED)
    return file.getvalue()
