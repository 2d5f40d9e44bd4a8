"""Charts that Word draws itself, in the reader's own fonts, and whose data can be opened.

A chart in Word is the same XML as in Excel, so XlsxWriter makes it, along with the workbook that holds its data.
"""

from datetime import UTC, datetime
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from docx.shared import Mm
from lxml import etree
from xlsxwriter import Workbook

from roundtable.report.prose import printable
from roundtable.report.render.templating import environment
from roundtable.report.render.word.markup import Element
from roundtable.report.render.word.plots import Plot

_SHEET = "Data"
_FONT = {"name": "Calibri", "size": 8.5, "color": "#1D2529"}
_AXIS = {"color": "#59656B"}
_LABELS_ON_A_HISTOGRAM = 5
_TEMPLATES = environment(autoescape=True)


def chart_run(document: Part, plot: Plot, number: int) -> Element:
    """Adds the chart's parts to the document, and gives the run that shows it."""
    workbook, package = _workbook(plot), document.package
    space = etree.fromstring(ZipFile(BytesIO(workbook)).read("xl/charts/chart1.xml"))
    # The schema wants it before the print settings, which come last.
    space.find(qn("c:printSettings")).addprevious(etree.Element(qn("c:externalData"), {qn("r:id"): "rId1"}))
    for text in space.iterfind(f".//{qn('c:dLbls')}//{qn('a:bodyPr')}"):
        text.set("wrap", "none")  # Or LibreOffice breaks a figure in the middle.
    xml = etree.tostring(space, xml_declaration=True, encoding="UTF-8", standalone=True)
    chart = Part(PackURI(f"/word/charts/chart{number}.xml"), CONTENT_TYPE.DML_CHART, xml, package)
    data = Part(PackURI(f"/word/embeddings/data{number}.xlsx"), CONTENT_TYPE.SML_SHEET, workbook, package)
    chart.relate_to(data, RELATIONSHIP_TYPE.PACKAGE)
    bars = len(plot.labels) * (3 + 4 * len(plot.series)) + 6 * len(plot.series)
    run = _TEMPLATES.get_template("word/chart.xml.jinja").render(
        number=number,
        title=printable(plot.title),
        relationship=document.relate_to(chart, RELATIONSHIP_TYPE.CHART),
        width=int(Mm(168)),
        height=int(Mm(bars if plot.kind == "bar" else 50)),
    )
    return parse_xml(run)


def _workbook(plot: Plot) -> bytes:
    with Workbook(
        file := BytesIO(), {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    ) as book:
        book.set_properties({"created": datetime(2000, 1, 1, tzinfo=UTC)})  # So that the same report is the same file.
        sheet = book.add_worksheet(_SHEET)
        for row, label in enumerate(plot.labels, start=1):
            sheet.write_string(row, 0, printable(label))
        for column, series in enumerate(plot.series, start=1):
            sheet.write_string(0, column, printable(series.name))
            sheet.write_column(1, column, series.values)
        sheet.insert_chart(0, len(plot.series) + 2, _chart(book, plot))
    return file.getvalue()


def _chart(book: Any, plot: Plot) -> Any:
    chart, last = book.add_chart({"type": "column" if plot.kind == "histogram" else plot.kind}), len(plot.labels)
    for column, series in enumerate(plot.series, start=1):
        colour = {"color": series.colour}
        look = {
            "bar": {"fill": colour, "gap": 45},
            "histogram": {"fill": colour, "gap": 8, "overlap": 100},
            "line": {"line": colour | {"width": 1.75}, "marker": {"type": "circle", "fill": colour, "border": colour}},
        }[plot.kind]
        # XlsxWriter would take a text with a "!" in it for a reference to a cell.
        texts = [{"value": printable(text).replace("!", "ǃ"), "font": _FONT} for text in series.texts]
        place = "above" if plot.kind == "line" else "outside_end"
        chart.add_series(
            {
                "name": [_SHEET, 0, column],
                "categories": [_SHEET, 1, 0, last, 0],
                "values": [_SHEET, 1, column, last, column],
                **(
                    {"data_labels": {"value": True, "position": place, "font": _FONT, "custom": texts}} if texts else {}
                ),
                **look,
            }
        )
    values = [0, *(value for series in plot.series for value in series.values)]
    margin = (max(values) - min(values) or 1) * (0.2 if plot.kind == "bar" else 0.12)  # For the texts.
    span = {"min": min(values) and min(values) - margin, "max": max(values) + margin}
    labels: dict[str, Any] = {"label_position": "low", "num_font": _FONT, "line": _AXIS, "major_tick_mark": "none"}
    labels |= {"reverse": True} if plot.kind == "bar" else {}
    labels |= {"interval_unit": max(1, last // _LABELS_ON_A_HISTOGRAM)} if plot.kind == "histogram" else {}
    scale = {"visible": False, "major_gridlines": {"visible": False}, **span}
    chart.set_x_axis(scale if plot.kind == "bar" else labels)
    chart.set_y_axis(labels if plot.kind == "bar" else scale)
    chart.set_title({"none": True})
    chart.set_legend({"position": "bottom", "font": _FONT} if len(plot.series) > 1 else {"none": True})
    chart.set_chartarea({"border": {"none": True}})
    return chart
