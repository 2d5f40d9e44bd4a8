"""Makes WordprocessingML elements. python-docx's own helpers search the whole document for each one."""

from typing import Any

from docx.oxml import OxmlElement
from docx.oxml.ns import qn

Element = Any  # lxml has no types.


def element(tag: str, *children: Element | None, **attributes: object) -> Element:
    made = OxmlElement(f"w:{tag}", {qn(f"w:{name}"): str(value) for name, value in attributes.items()})
    made.extend(child for child in children if child is not None)
    return made


def text_run(text: str, *properties: Element) -> Element:
    words = element("t")
    words.text = text
    words.set(qn("xml:space"), "preserve")
    return element("r", element("rPr", *properties) if properties else None, words)
