"""The Word file: its styles, page and properties around the body."""

from collections.abc import Mapping
from datetime import UTC, date, datetime, time
from io import BytesIO
from itertools import count
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import docx
import lxml.html
from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.shared import Mm

from roundtable.language import Language
from roundtable.report.prose import printable
from roundtable.report.render.drawing.odds import MOST_BARS
from roundtable.report.render.html import render_html
from roundtable.report.render.references import References
from roundtable.report.render.templating import environment
from roundtable.report.render.word.body import Body
from roundtable.report.render.word.charts import chart_run
from roundtable.report.render.word.inline import Relate
from roundtable.report.render.word.markup import element, text_run
from roundtable.report.render.word.plots import Plot, plot_of_chart, plot_of_distribution, plot_of_swings
from roundtable.report.render.worksheet import sheet_view
from roundtable.report.report import Report

_TEMPLATES = environment(autoescape=True)


def render_docx(report: Report) -> bytes:
    marks, charts = References(report).in_content, report.content.charts if report.content else ()
    plots = {f"chart-{index}": plot_of_chart(chart, marks) for index, chart in enumerate(charts)}
    if (sheet := sheet_view(report)) and sheet.swings:
        plots["swings"] = plot_of_swings(sheet, MOST_BARS)
        if sheet.worksheet.analysis and sheet.worksheet.analysis.histogram:
            plots["distribution"] = plot_of_distribution(sheet)
    return word_file(render_html(report), plots, report.title, report.language, report.written_on)


def word_file(
    page: str, plots: Mapping[str, Plot], title: str, language: Language, written_on: date, *, is_compact: bool = False
) -> bytes:
    """`plots` are by the `data-plot` of their places on the page."""
    document, numbers = docx.Document(), count(1)
    numbering = document.part.numbering_part.element
    for part, name in (
        (document.styles.element, "styles"),
        (numbering, "numbering"),
        (document.settings.element, "settings"),
    ):
        template = _TEMPLATES.get_template(f"word/{name}.xml.jinja")
        part[:] = parse_xml(template.render(language=language, is_compact=is_compact))
    _set_page(document, is_compact)
    _set_properties(document, title, written_on)
    main = lxml.html.document_fromstring(page, lxml.html.HTMLParser(huge_tree=True)).find("body/main")
    body = document.element.body
    page_settings = body[-1]
    writer = Body(numbering, _relating(document), lambda name: chart_run(document.part, plots[name], next(numbers)))
    writer.write(main, body)
    body.append(page_settings)  # They must come last.
    return _saved(document)


def _set_page(document: Document, is_compact: bool) -> None:
    section = document.sections[0]
    section.page_width, section.page_height = Mm(210), Mm(297)
    section.left_margin = section.right_margin = Mm(20)
    section.top_margin = section.bottom_margin = Mm(15 if is_compact else 20)
    section.footer_distance = Mm(8 if is_compact else 10)
    section.footer.paragraphs[0]._p.append(element("fldSimple", text_run("1"), instr="PAGE"))


def _set_properties(document: Document, title: str, written_on: date) -> None:
    properties = document.core_properties
    properties.title, properties.comments = printable(title), ""
    properties.author = properties.last_modified_by = "Roundtable"
    properties.created = properties.modified = datetime.combine(written_on, time(), UTC)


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
