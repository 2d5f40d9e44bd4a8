"""OpenDocument text (.odt) and slides (.odp)."""

import re
from collections.abc import Iterator

from roundtable.documents.readers.opendocument.story import Story
from roundtable.documents.readers.opendocument.styles import Styles
from roundtable.documents.readers.richtext.package import Node, Package
from roundtable.documents.readers.richtext.parts import Part, finished, margins
from roundtable.documents.readers.richtext.slide import Shape, hidden_slides, in_order, slide
from roundtable.documents.structure import Element, Paragraph

_LENGTH = re.compile(r"(-?\d*\.?\d+)(cm|mm|in|pt|pc)")
_POINTS = {"cm": 28.35, "mm": 2.835, "in": 72, "pt": 1, "pc": 12}


def elements(content: bytes) -> Iterator[Element]:
    package = Package(content)
    body, shared = package.tree("content.xml"), package.tree("styles.xml")
    story = Story(package, Styles(shared, body))
    if (slides := body.find("body/presentation")) is not None:
        return finished(_slides(story, slides))
    masters = Story(package, Styles(shared))
    used = {"Standard", *body.xpath("//@master-page-name"), *shared.xpath("//@master-page-name | //@next-style-name")}
    pages = [page for at, page in enumerate(shared.iter("master-page")) if not at or page.get("name") in used]
    shown = [each for page in pages for each in page if each.get("display") != "false"]
    headers, footers = (
        [part for each in shown if each.tag.startswith(kind) for part in masters.blocks(each)]
        for kind in ("header", "footer")
    )
    parts = (part for text in body.findall("body/text") for part in story.blocks(text))
    return finished([*margins(headers, footers), *parts])


def _slides(story: Story, slides: Node) -> Iterator[Part]:
    footers: list[Part] = [Paragraph(each.text or "") for each in slides.findall("footer-decl")]
    for frame in slides.xpath("page/frame[@class = 'footer']"):
        footers += story.drawing(frame)
    yield from margins([], footers)
    hidden: list[int] = []
    for number, page in enumerate(slides.findall("page"), 1):
        if story.styles.setting("drawing-page", page.get("style-name"), "visibility") == "hidden":
            hidden.append(number)
            continue
        notes = [part for each in page.findall("notes") for part in in_order(list(_shapes(story, each)))]
        comments = [
            (each.findtext("creator", ""), " ".join(each.xpath("p//text()"))) for each in page.findall("annotation")
        ]
        yield from slide(number, list(_shapes(story, page)), notes, comments)
    yield from hidden_slides(hidden)


def _shapes(story: Story, parent: Node) -> Iterator[Shape]:
    for node in parent:
        kind = node.get("class")
        if node.tag in ("g", "a"):
            if inner := list(_shapes(story, node)):
                left, top = min(each.left for each in inner), min(each.top for each in inner)
                right, bottom = max(e.left + e.width for e in inner), max(e.top + e.height for e in inner)
                yield Shape(in_order(inner), left, top, right - left, bottom - top)
        elif node.tag not in ("notes", "annotation") and kind not in ("page-number", "date-time", "footer", "header"):
            left, top, width, height = (_points(node.get(name, "")) for name in ("x", "y", "width", "height"))
            yield Shape(list(story.drawing(node)), left, top, width, height, kind == "title")


def _points(length: str) -> float:
    return float(found[1]) * _POINTS[found[2]] if (found := _LENGTH.fullmatch(length)) else 0
