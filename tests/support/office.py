"""Word files and slides with one of each thing that a plain reading gets wrong."""

import struct
from io import BytesIO
from zipfile import ZipFile

from lxml.etree import fromstring
from PIL import Image
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches

from tests.support.documents import saved

_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_DRAWING = "http://schemas.openxmlformats.org/drawingml/2006"
SPACES = (
    f'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="{_OFFICE}/relationships" '
    f'xmlns:m="{_OFFICE}/math" xmlns:v="urn:schemas-microsoft-com:vml" xmlns:a="{_DRAWING}/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)
_ROOTS = {"header": "hdr", "footer": "ftr"}


def zipped(members: dict[str, str | bytes]) -> bytes:
    with ZipFile(file := BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def compound_file(streams: dict[str, bytes]) -> bytes:
    """Of a few streams, each under 4096 bytes, at the root or one folder down."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF
    paths = ["", *dict.fromkeys(each for path in streams for each in (path.partition("/")[0], path))]
    small, chain, entries = b"", [], []
    for at, path in enumerate(paths):
        content, start = streams.get(path, b""), len(chain)
        if count := -(-len(content) // 64):
            small += content.ljust(64 * count, b"\0")
            chain += [*range(start + 1, start + count), end]
        folders = [(other, each.rpartition("/")[0]) for other, each in enumerate(paths) if other > at]
        sibling = next((other for other, folder in folders if at and folder == path.rpartition("/")[0]), free)
        child = next((other for other, folder in folders if folder == path), free)
        name = f"{path.rpartition('/')[2] or 'Root Entry'}\0".encode("utf-16-le")
        kind = 2 if path in streams else 1 if at else 5
        entries.append([name, len(name), kind, 1, free, sibling, child, start if count else end, len(content)])
    entries[0][-2:] = 16, len(small)
    directory = b"".join(struct.pack("<64sHBBIII36xIQ", *entry) for entry in entries)
    sectors = [0xFFFFFFFD, *range(2, 12), end, 13, 14, 15, end, *range(17, 128), end]
    header = struct.pack(
        "<8s16x5H10x8I", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", 62, 3, 0xFFFE, 9, 6, 1, 1, 0, 4096, 12, 4, end, 0
    )
    return (
        (header + bytes(4)).ljust(512, b"\xff")
        + struct.pack("<128I", *sectors)
        + directory.ljust(11 * 512, b"\0")
        + struct.pack(f"<{len(chain)}I", *chain).ljust(4 * 512, b"\xff")
        + small.ljust(112 * 512, b"\0")
    )


def png(side: int = 400, shade: int = 255) -> bytes:
    Image.new("L", (side, side), shade).save(file := BytesIO(), "PNG")
    return file.getvalue()


def word_file(body: str, files: dict[str, str | bytes] | None = None, **parts: str) -> bytes:
    """Each of `parts`, such as `styles`, is the XML within its root. A link's id is the name of what it leads to."""
    members = {f"{kind}.xml": _xml(_ROOTS.get(kind, kind), inner) for kind, inner in parts.items()}
    links = [(kind, kind, f"{kind}.xml") for kind in parts] + [(name, "image", name) for name in files or {}]
    kind_of = "application/vnd.openxmlformats-officedocument.wordprocessingml.{}+xml".format
    types = [f'<Override PartName="/word/{kind}.xml" ContentType="{kind_of(kind)}"/>' for kind in parts]
    return zipped(
        {
            "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types">{"".join(types)}'
            '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            '<Default Extension="png" ContentType="image/png"/>'
            f'<Override PartName="/word/document.xml" ContentType="{kind_of("document.main")}"/></Types>',
            "_rels/.rels": _links([("main", "officeDocument", "word/document.xml")]),
            "word/_rels/document.xml.rels": _links(links),
            "word/document.xml": _xml("document", f"<w:body>{body}</w:body>"),
            **{f"word/{name}": content for name, content in (members | (files or {})).items()},
        }
    )


def run(text: str, properties: str = "") -> str:
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs: str, style: str = "", properties: str = "") -> str:
    content = "".join(each if each.startswith("<") else run(each) for each in runs)
    return f"<w:p><w:pPr>{setting('pStyle', style) if style else ''}{properties}</w:pPr>{content}</w:p>"


def setting(name: str, value: object) -> str:
    return f'<w:{name} w:val="{value}"/>'


def numbered(number: int, depth: int = 0) -> str:
    return f"<w:numPr>{setting('ilvl', depth)}{setting('numId', number)}</w:numPr>"


def level(depth: int, style: str, text: str, more: str = "") -> str:
    settings = setting("start", 1) + setting("numFmt", style) + more + setting("lvlText", text)
    return f'<w:lvl w:ilvl="{depth}">{settings}</w:lvl>'


def field(code: str, result: str = "", data: str = "") -> str:
    step = '<w:r><w:fldChar w:fldCharType="{}">{}</w:fldChar></w:r>'.format
    shown = step("separate", "") + run(result) if result else ""
    return f"{step('begin', data)}<w:r><w:instrText>{code}</w:instrText></w:r>{shown}{step('end', '')}"


def picture(name: str) -> str:
    shape = f'<v:shape type="#_x0000_t75" style="width:99pt;height:99pt"><v:imagedata r:id="{name}"/></v:shape>'
    return f"<w:r><w:pict>{shape}</w:pict></w:r>"


def lease() -> bytes:
    raised, lowered = setting("vertAlign", "superscript"), setting("vertAlign", "subscript")
    tick = '<w:ffData><w:name w:val="b"/><w:checkBox><w:sizeAuto/><w:default w:val="0"/>{}</w:checkBox></w:ffData>'
    entries = setting("result", 1) + setting("listEntry", "cash") + setting("listEntry", "transfer")
    rates = _table([_cell("Van"), _cell("Day"), _cell("Night")], [_cell("Cold"), _cell(""), _cell("260")])
    body = [
        paragraph("Lease", style="T"),
        paragraph("Rent", "<w:r><w:tab/></w:r>", "2", style="C"),
        paragraph("Rent", style="H"),
        paragraph("It is ", run("900", "<w:strike/>"), " ", run("850", setting("rStyle", "S")), " 800 😀."),
        paragraph(
            "Due in ", f'<w:del w:id="8" w:author="Mei">{run("ten").replace("w:t", "w:delText")}</w:del>', "five days."
        ),
        paragraph(
            "Keys", run(" under the mat", "<w:vanish/>"), " for 10", run("6", raised), " turns, CO", run("2", lowered)
        ),
        paragraph("Free months", '<w:r><w:footnoteReference w:id="2"/></w:r>', " are three. Then it is due."),
        paragraph("涨幅不超过三成。", '<w:r><w:commentReference w:id="0"/></w:r>'),
        paragraph("Repairs", style="H"),
        *(paragraph(text, properties=numbered(2, depth)) for text, depth in (("Roof", 0), ("Tiles", 1), ("Door", 0))),
        paragraph("Between."),
        paragraph("Lock", properties=numbered(2)),
        paragraph("Bolt", properties=numbered(2, 1)),
        paragraph("Anew", properties=numbered(3)),
        paragraph("Choices", style="H"),
        paragraph(
            field("FORMCHECKBOX", data=tick.format("")),
            "monthly ",
            field("FORMCHECKBOX", data=tick.format("<w:checked/>")),
            "yearly",
        ),
        paragraph("By ", field("FORMDROPDOWN", data=f"<w:ffData><w:ddList>{entries}</w:ddList></w:ffData>")),
        paragraph(
            '<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>',
            "insured, see ",
            field('HYPERLINK "terms.html"', "the terms"),
        ),
        paragraph(
            "Beside",
            '<w:r><w:pict><v:rect style="position:absolute;width:99pt;height:40pt"><v:textbox>'
            f"<w:txbxContent>{paragraph('Boxed')}</w:txbxContent></v:textbox></v:rect></w:pict></w:r>",
        ),
        paragraph(picture("scan.png")),
        paragraph("Fees", style="H"),
        _table(
            [_cell("Region"), _cell("City"), _cell("Fee")],
            [_cell("West", setting("vMerge", "restart")), _cell("Chengdu"), _cell("12")],
            [_cell("", "<w:vMerge/>"), _cell("Lhasa"), _cell("14")],
            [_cell("North"), _cell("Harbin"), f"<w:tc>{rates}<w:p/></w:tc>"],
        ),
        paragraph("End."),
        '<w:sectPr><w:headerReference w:type="default" r:id="header"/>'
        '<w:footerReference w:type="default" r:id="footer"/></w:sectPr>',
    ]
    restart = f'<w:lvlOverride w:ilvl="0">{setting("startOverride", 7)}</w:lvlOverride>'
    return word_file(
        "".join(body),
        {"scan.png": png()},
        styles=_style("T", "Title", "")
        + _style("C", "toc 1", "")
        + _style("H", "heading 2", f"<w:pPr>{numbered(1)}{setting('outlineLvl', 1)}</w:pPr>")
        + _style("S", "Void", "<w:rPr><w:dstrike/></w:rPr>", "character"),
        numbering=f'<w:abstractNum w:abstractNumId="1">{level(0, "chineseCounting", "第%1条")}</w:abstractNum>'
        f'<w:abstractNum w:abstractNumId="2">{level(0, "decimal", "%1.")}'
        f"{level(1, 'lowerLetter', '%1(%2)')}</w:abstractNum>"
        + "".join(
            f'<w:num w:numId="{number}">{setting("abstractNumId", shared)}{more}</w:num>'
            for number, shared, more in ((1, 1, ""), (2, 2, ""), (3, 2, restart))
        ),
        footnotes='<w:footnote w:id="0" w:type="separator"><w:p/></w:footnote>'
        '<w:footnote w:id="1" w:type="continuationSeparator"><w:p/></w:footnote>'
        f'<w:footnote w:id="2">{paragraph("If open by June.")}</w:footnote>',
        comments=f'<w:comment w:id="0" w:author="李梅">{paragraph("房东不同意。")}</w:comment>',
        header=paragraph("Draft 2"),
        footer=paragraph("Page ", field("PAGE", "1"), " of ", field("NUMPAGES", "3")),
    )


def deck() -> bytes:
    slides = Presentation()
    steps, hidden, owners, margins = (slides.slides.add_slide(slides.slide_layouts[each]) for each in (1, 5, 5, 5))
    for slide, title in ((steps, "Steps"), (hidden, "Secret"), (owners, "Owners"), (margins, "Margins")):
        slide.shapes.title.text = title
    frame = steps.placeholders[1].text_frame
    frame.text = "Sign\nFit out\nOpen"
    for each in frame.paragraphs:
        number = f'<a:buAutoNum {SPACES} type="arabicPeriod" startAt="4"/>'
        each.font._element.addprevious(fromstring(number))
    for text, name, value in ((" in May", "strike", "sngStrike"), (" 90 m", "b", "0"), ("2", "baseline", "30000")):
        added = frame.paragraphs[2].add_run()
        added.text = text
        added.font._element.set(name, value)
    steps.notes_slide.notes_text_frame.text = "Speak slowly."
    hidden.element.set("show", "0")
    for text, left, top in (("Costly", 6, 6.1), ("For", 1, 5.5), ("Against", 6, 5.5), ("Quick", 1, 6.1)):
        owners.shapes.add_textbox(Inches(left), Inches(top), Inches(2), Inches(0.5)).text = text
    table = owners.shapes.add_table(3, 2, Inches(1), Inches(1.7), Inches(8), Inches(1.2)).table
    for at, text in enumerate(("Team", "Project", "Digital", "Tills", "", "App")):
        table.cell(*divmod(at, 2)).text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    figures = CategoryChartData(number_format="0.0%")
    figures.categories = ["Tea", "Cake"]
    figures.add_series("Margin", [0.62, 0.185])
    chart = margins.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, 0, Inches(2), Inches(6), Inches(4), figures).chart
    chart.has_title = False
    return saved(slides)


def _xml(root: str, inner: str) -> str:
    return f"<w:{root} {SPACES}>{inner}</w:{root}>"


def _links(links: list[tuple[str, str, str]]) -> str:
    each = (
        f'<Relationship Id="{key}" Type="{_OFFICE}/relationships/{kind}" Target="{to}"/>' for key, kind, to in links
    )
    return f'<Relationships xmlns="{_PACKAGE}/relationships">{"".join(each)}</Relationships>'


def _style(key: str, name: str, inner: str, kind: str = "paragraph") -> str:
    return f'<w:style w:type="{kind}" w:styleId="{key}">{setting("name", name)}{inner}</w:style>'


def _cell(text: str, properties: str = "") -> str:
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{paragraph(text)}</w:tc>"


def _table(*rows: list[str]) -> str:
    grid = "<w:tblGrid>" + '<w:gridCol w:w="2400"/>' * len(rows[0]) + "</w:tblGrid>"
    return f"<w:tbl><w:tblPr/>{grid}{''.join(f'<w:tr>{cells}</w:tr>' for cells in map(''.join, rows))}</w:tbl>"
