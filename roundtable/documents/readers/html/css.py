"""The few CSS properties that change what a page says, by selectors of tags, classes and ids."""

import re
from collections import defaultdict
from collections.abc import Iterator

from roundtable.documents.readers.richtext.package import Node

Style = dict[str, str]

_PROPERTIES = {"display", "visibility", "text-decoration", "vertical-align", "list-style-type", "font-family"}
_ALIASES = {"text-decoration-line": "text-decoration", "list-style": "list-style-type"}
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_COMPOUND = re.compile(r"[\w-]*+(?:[.#][\w-]++)*+")
_NAME = re.compile(r"[.#]?[\w-]+")
_WIDE_SCREEN = re.compile(r"@media(?!.*(?:print|max-|prefers|\bnot\b))|@layer|@supports", re.DOTALL)
_MOST_RULES = 100  # For one tag, class or id, so that an element costs the same however long the sheet is.


class Sheet:
    def __init__(self, text: str) -> None:
        self._rules = defaultdict[str, list[tuple[tuple[int, ...], list[set[str]], Style]]](list)
        for order, (selectors, block) in enumerate(_rules(_COMMENT.sub("", text))):
            for selector in selectors.split(",") if (style := _declarations(block)) else ():
                steps = selector.replace(">", " > ").split()
                if steps and steps[-1] != ">" and all(step == ">" or _COMPOUND.fullmatch(step) for step in steps):
                    names = [{n if n[0] in ".#" else n.lower() for n in _NAME.findall(step)} for step in steps]
                    rank = (selector.count("#"), selector.count("."), len(names), order)
                    self._rules[min(names[-1])].append((rank, names, style))

    def style(self, node: Node) -> Style:
        rules = [rule for name in _names(node) for rule in self._rules.get(name, [])[-_MOST_RULES:]]
        matched = (style for _, steps, style in sorted(rules, key=lambda rule: rule[0]) if _matches(node, steps))
        return {key: each for style in (*matched, _declarations(node.get("style", ""))) for key, each in style.items()}


def _rules(text: str) -> Iterator[tuple[str, str]]:
    heads: list[tuple[str, bool]] = []  # Of each open block, with whether the rules in it apply.
    pieces = re.split("([{}])", text)
    for before, brace in zip(pieces[::2], pieces[1::2], strict=False):
        if brace == "{":
            head = before.rpartition(";")[2].strip()
            heads.append((head, (not heads or heads[-1][1]) and bool(_WIDE_SCREEN.match(head))))
        elif heads:
            head = heads.pop()[0]
            if not heads or heads[-1][1]:
                yield head, before


def _declarations(block: str) -> Style:
    pairs = (each.partition(":") for each in block.lower().replace("!important", "").split(";"))
    named = ((_ALIASES.get(name.strip(), name.strip()), text.strip()) for name, _, text in pairs)
    return {name: text for name, text in named if name in _PROPERTIES}


def _names(node: Node) -> set[str]:
    return {node.tag, f"#{node.get('id', '')}", *(f".{name}" for name in node.get("class", "").split())}


def _matches(node: Node, steps: list[set[str]]) -> bool:
    """An empty step stands for `>`."""
    if not steps[-1] <= _names(node):
        return False
    ancestors, is_child = node.iterancestors(), False
    for step in reversed(steps[:-1]):
        candidates = filter(lambda each: each is not None, [next(ancestors, None)]) if is_child and step else ancestors
        if step and not any(step <= _names(each) for each in candidates):
            return False
        is_child = not step
    return True
