"""The ZIP of XML parts that an Office or OpenDocument file is."""

import posixpath
from io import BytesIO
from urllib.parse import unquote
from zipfile import ZipFile

from lxml.etree import Element as Node
from lxml.etree import Entity, XMLParser, fromstring, strip_elements

__all__ = ["Node", "Package", "integer", "value"]


class Package:
    def __init__(self, content: bytes) -> None:
        self._archive = ZipFile(BytesIO(content))
        self._names = {name.lower(): name for name in self._archive.namelist()}
        self._contents: dict[str, bytes] = {}
        self._trees: dict[str, Node] = {}
        self._links: dict[str, dict[str, tuple[str, str]]] = {}

    def read(self, name: str) -> bytes:
        """Empty if there is no such part."""
        if name not in self._contents:
            stored = self._names.get(name.lower())
            self._contents[name] = self._archive.read(stored) if stored else b""
        return self._contents[name]

    def tree(self, name: str) -> Node:
        """Without namespaces, which differ between editions of a format. `r:id` is `rid`, apart from `id`."""
        if name not in self._trees:
            stored = self._names.get(name.lower())
            self._trees[name] = _parsed(self._archive.read(stored)) if stored else Node("missing")
        return self._trees[name]

    def target(self, source: str, link: str | None) -> str:
        return self._links_of(source).get(link or "", ("", ""))[1]

    def related(self, source: str, kind: str) -> str:
        return next((name for each, name in self._links_of(source).values() if each == kind), "")

    def _links_of(self, source: str) -> dict[str, tuple[str, str]]:
        if source not in self._links:
            folder, name = posixpath.split(source)
            self._links[source] = {
                link.get("Id"): (
                    link.get("Type", "").rpartition("/")[2],
                    posixpath.normpath(posixpath.join(folder, unquote(link.get("Target", "")))).lstrip("/"),
                )
                for link in self.tree(posixpath.join(folder, "_rels", f"{name}.rels"))
            }
        return self._links[source]


def value(parent: Node | None, path: str, attribute: str = "val") -> str | None:
    found = None if parent is None else parent.find(path)
    return None if found is None else str(found.get(attribute, ""))


def integer(text: str | None, default: int = 0) -> int:
    try:
        return int(text or "")
    except ValueError:
        return default


def _parsed(content: bytes) -> Node:
    parser = XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    root = fromstring(content.lstrip(), parser)
    strip_elements(root, Entity, with_tail=False)
    for node in root.iter():
        node.tag = node.tag.rpartition("}")[2]
        if pairs := node.items():
            node.attrib.clear()
            for key, text in pairs:
                space, _, name = key.rpartition("}")
                node.set(f"r{name}" if space.endswith("relationships") else name, text)
    return root
