"""PPTX, from its XML: python-pptx shows no numbers, strikes, equations, SmartArt or comments."""

import re
from collections.abc import Iterator

from roundtable.documents.formats import refusal
from roundtable.documents.readers.richtext.equations import omml
from roundtable.documents.readers.richtext.graphics import graphic
from roundtable.documents.readers.richtext.line import Line, Look
from roundtable.documents.readers.richtext.numbering import SlideNumbering
from roundtable.documents.readers.richtext.package import Node, Package, integer, value
from roundtable.documents.readers.richtext.parts import HIDDEN, OBJECT, Part, finished, margins
from roundtable.documents.readers.richtext.slide import Shape, hidden_slides, in_order, slide
from roundtable.documents.readers.richtext.symbols import bullet
from roundtable.documents.readers.richtext.tables import Box, table
from roundtable.documents.structure import Element

_TRUE = ("1", "true")
_TITLES = ("title", "ctrTitle")
_PRIVATE = re.compile("[\uf020-\uf0ff]")


def elements(content: bytes) -> Iterator[Element]:
    return finished(_parts(Package(content)))


def _parts(package: Package) -> Iterator[Part]:
    main = package.related("", "officeDocument") or "ppt/presentation.xml"
    if package.tree(main).tag != "presentation":
        raise refusal("damaged_file")
    people = (each for kind in ("commentAuthors", "authors") for each in package.tree(package.related(main, kind)))
    authors = {person.get("id"): person.get("name", "") for person in people}
    parts: list[Part] = []
    footers: list[Part] = []
    hidden: list[int] = []
    for number, entry in enumerate(package.tree(main).iterfind("sldIdLst/sldId"), 1):
        name = package.target(main, entry.get("rid"))
        if package.tree(name).get("show") in ("0", "false"):
            hidden.append(number)
            continue
        page, notes = _Page(package, name), _Page(package, package.related(name, "notesSlide"))
        comments = [
            (authors.get(each.get("authorId"), ""), " ".join(each.xpath("text/text() | txBody//t/text()")))
            for each in package.tree(package.related(name, "comments")).iter("cm", "reply")
        ]
        parts += slide(number, page.shapes(), in_order(notes.shapes()), comments)
        footers += page.footers
    yield from (*margins([], footers), *parts, *hidden_slides(hidden))


class _Page:
    def __init__(self, package: Package, name: str) -> None:
        self.footers: list[Part] = []
        self._package, self._name = package, name
        layout = package.related(name, "slideLayout")
        self._layout, self._master = package.tree(layout), package.tree(package.related(layout, "slideMaster"))

    def shapes(self) -> list[Shape]:
        tree = self._package.tree(self._name)
        for template in (self._layout, self._master):  # Text that is typed on these shows on each slide.
            if tree.get("showMasterSp") not in ("0", "false"):
                for body in template.xpath("cSld/spTree//sp[not(nvSpPr/nvPr/ph)]/txBody"):
                    self.footers += _text(body, [])
        return [shape for group in tree.iterfind("cSld/spTree") for shape in self._in_group(group)]

    def _in_group(self, group: Node) -> Iterator[Shape]:
        for node in group:
            if node.tag == "AlternateContent":
                yield from (shape for choice in node[:1] for shape in self._in_group(choice))
            elif node.tag in ("sp", "grpSp", "graphicFrame", "pic"):
                yield from self._shape(node)

    def _shape(self, node: Node) -> Iterator[Shape]:
        kind = value(node, "*/nvPr/ph", "type")
        lineage = [node, *self._placeholders(node, kind)]
        if value(node, "*/cNvPr", "hidden") in _TRUE:
            yield Shape([HIDDEN])
        elif kind == "ftr":
            self.footers += self._content(node, lineage, kind)
        elif kind not in ("sldNum", "dt", "sldImg", "hdr"):
            frame = next((found for each in lineage for found in each.xpath("xfrm | spPr/xfrm | grpSpPr/xfrm")), None)
            left, top, width, height = (
                integer(value(frame, *name)) for name in (("off", "x"), ("off", "y"), ("ext", "cx"), ("ext", "cy"))
            )
            yield Shape(list(self._content(node, lineage, kind)), left, top, width, height, kind in _TITLES)

    def _placeholders(self, node: Node, kind: str | None) -> list[Node]:
        """Those of the layout and the master from which it takes its place and its bullets."""
        if kind is None:
            return []
        index = value(node, "*/nvPr/ph", "idx") or "0"
        path = "cSld/spTree/sp[nvSpPr/nvPr/ph[{}]]"
        own = self._layout.xpath(path.format("@idx = $index or (not(@idx) and $index = '0')"), index=index)
        general = self._master.xpath(path.format("@type = $kind"), kind="title" if kind in _TITLES else kind or "body")
        return [*own[:1], *general[:1]]

    def _content(self, node: Node, lineage: list[Node], kind: str | None) -> Iterator[Part]:
        if node.tag == "grpSp":
            yield from in_order(list(self._in_group(node)))
        elif (body := node.find("txBody")) is not None:
            styles = [style for each in lineage for style in each.findall("txBody/lstStyle")]
            inherits = kind in ("", "body", "obj")
            yield from _text(body, styles + (self._master.findall("txStyles/bodyStyle") if inherits else []))
        elif (grid := node.find("graphic/graphicData/tbl")) is not None:
            rows = [[_box(cell) for cell in row.findall("tc") if not _is_covered(cell)] for row in grid.findall("tr")]
            yield from table(rows)
        elif node.find(".//oleObj") is not None:
            yield OBJECT
        else:
            yield from (part for each in node.iter() for part in graphic(self._package, self._name, each))


def _is_covered(cell: Node) -> bool:
    return cell.get("hMerge") in _TRUE or cell.get("vMerge") in _TRUE


def _box(cell: Node) -> Box:
    parts = [part for body in cell.findall("txBody") for part in _text(body, [])]
    return Box(parts, integer(cell.get("rowSpan")), integer(cell.get("gridSpan")))


def _text(body: Node, styles: list[Node]) -> Iterator[Part]:
    numbering = SlideNumbering()
    for paragraph in body.findall("p"):
        depth = min(integer(value(paragraph, "pPr", "lvl")), 8)
        settings = [*paragraph.findall("pPr"), *(each for s in styles for each in s.findall(f"lvl{depth + 1}pPr"))]
        defaults = [each for setting in settings for each in setting.findall("defRPr")]
        line = Line()
        for run in paragraph:
            _add(line, run, defaults)
        if line.has_text:
            yield from line.parts(marker=_marker(settings, depth, numbering), depth=depth)


def _add(line: Line, run: Node, defaults: list[Node]) -> None:
    if run.tag == "br":
        line.add("\n")
    elif run.tag == "r" or (run.tag == "fld" and run.get("type") != "slidenum"):
        text, properties = run.findtext("t", ""), run.find("rPr")
        given = {key: each for node in reversed([*run.findall("rPr"), *defaults]) for key, each in node.items()}
        raised = integer(given.get("baseline", "").rstrip("%"))
        look = Look(given.get("strike", "noStrike") != "noStrike", "super" if raised > 0 else "sub" if raised else "")
        for piece in re.split(f"({_PRIVATE.pattern})", text):
            font = value(properties, "sym" if _PRIVATE.match(piece) else "latin", "typeface")
            line.add(piece, look._replace(font=font or ""))
    else:
        line.add(" ".join(map(omml, run.iter("oMath"))))


def _marker(settings: list[Node], depth: int, numbering: SlideNumbering) -> str:
    sign = next((each for setting in settings for each in setting.xpath("buNone | buAutoNum | buChar | buBlip")), None)
    if sign is not None and sign.tag == "buAutoNum":
        return numbering.advance(depth, sign.get("type", ""), integer(sign.get("startAt"), 1))
    numbering.interrupt(depth)
    if sign is None or sign.tag == "buNone":
        return ""
    return bullet(sign.get("char", ""), value(sign.getparent(), "buFont", "typeface") or "")
