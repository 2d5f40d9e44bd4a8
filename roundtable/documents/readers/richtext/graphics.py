"""The pictures, charts and SmartArt that DOCX and PPTX hold in the same way."""

from collections import defaultdict
from collections.abc import Iterator

from roundtable.documents.readers.richtext.charts import chart
from roundtable.documents.readers.richtext.package import Node, Package, integer
from roundtable.documents.readers.richtext.parts import PICTURE, Part, Picture
from roundtable.documents.structure import Item


def graphic(package: Package, source: str, node: Node) -> Iterator[Part]:
    """What this node of the part `source` refers to, if anything."""
    if node.tag in ("blip", "imagedata") and (link := node.get("rembed") or node.get("rlink") or node.get("rid")):
        content = package.read(package.target(source, link))
        yield Picture(content) if content else PICTURE
    elif node.tag == "chart":
        yield from chart(package.tree(package.target(source, node.get("rid"))))
    elif node.tag == "relIds":
        yield from _smart_art(package.tree(package.target(source, node.get("rdm"))))


def _smart_art(model: Node) -> Iterator[Item]:
    """As the outline that its author typed."""
    points = {point.get("modelId"): point for point in model.iterfind("ptLst/pt")}
    children = defaultdict[str, list[str]](list)
    for link in sorted(model.iterfind("cxnLst/cxn"), key=lambda each: integer(each.get("srcOrd"))):
        if link.get("type", "parOf") == "parOf":
            children[link.get("srcId")] += [link.get("parTransId"), link.get("destId")]
    waiting = [(key, 0) for key in reversed(points)]
    waiting += [(key, 0) for key, point in points.items() if point.get("type") == "doc"]
    while waiting:
        key, depth = waiting.pop()
        if (point := points.pop(key, None)) is not None:
            if text := " ".join("".join(each.itertext("t")) for each in point.iterfind("t/p")).strip():
                yield Item(text, depth=min(depth, 8))
            waiting += [(child, depth + bool(text)) for child in reversed(children[key])]
