"""Walks the stories of an RTF file: its body, and each header, footer, note, comment and text box."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from lxml.etree import SubElement

from roundtable.documents.readers.richtext.equations import omml
from roundtable.documents.readers.richtext.fields import Fields
from roundtable.documents.readers.richtext.line import PLAIN, Line, Look, NoteKind, Script
from roundtable.documents.readers.richtext.nesting import Edges, Nesting
from roundtable.documents.readers.richtext.numbering import numeral
from roundtable.documents.readers.richtext.package import Node
from roundtable.documents.readers.richtext.parts import OBJECT, PICTURE, Part, Picture, flattened, margins
from roundtable.documents.readers.richtext.symbols import box, bullet
from roundtable.documents.readers.rtf.definitions import Definitions
from roundtable.documents.readers.rtf.groups import Group, Word, decoded
from roundtable.documents.structure import Paragraph, Unread

_SIGNS = {"tab": "\t", "line": "\n", "emdash": "—", "endash": "–", "bullet": "•", "emspace": " ", "enspace": " "}
_SIGNS |= {"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”"}
_SWITCHES = {"strike": "struck", "striked": "struck", "v": "hidden", "deleted": "deleted", "mvf": "deleted"}
_SCRIPTS: dict[str, Script] = {"super": "super", "sub": "sub", "nosupersub": ""}
_NOT_TEXT = {"fonttbl", "colortbl", "stylesheet", "info", "nonesttables", "nonshppict", "xe", "tc", "pn", "shprslt"}
_NOT_TEXT |= {"listtable", "listoverridetable", "revtbl", "filetbl"}
_KNOWN = {"fldinst", "shppict", "nesttableprops", "ud"}  # Of the optional groups, those that are read as any other.
_MARGINS = {f"{kind}{pages}": kind for kind in ("header", "footer") for pages in ("", "l", "r", "f")}
_UNSET = 25  # As a form field's result: its default holds.
_NO_NUMBERS = Unread("The numbers of a list could not be read.", "有列表的编号无法读取。")


class Document:
    def __init__(self, root: Group) -> None:
        self.definitions, self._root = Definitions(root), root
        self.margins: dict[str, list[Part]] = {"header": [], "footer": []}
        self.counts = Counter[NoteKind]()

    def parts(self) -> list[Part]:
        body = _Story(self).parts(self._root)
        return [*margins(self.margins["header"], self.margins["footer"]), *body]


@dataclass
class _State:
    """What a group's end restores."""

    look: Look = PLAIN
    font: int | None = None
    paragraph: dict[str, int] = field(default_factory=dict)  # Never changed in place.
    is_nested_row: bool = False


@dataclass
class _Row:
    edges: list[Edges] = field(default_factory=list)
    words: dict[str, int] = field(default_factory=dict)


class _Story:
    def __init__(self, document: Document) -> None:
        self._document, self._definitions = document, document.definitions
        self._fields, self._nesting, self._line = Fields(), Nesting(), Line()
        self._rows = {False: _Row(), True: _Row()}  # By whether it is of a nested table.
        self._marker: str | None = None
        self._author = ""

    def parts(self, group: Group, font: int | None = None) -> list[Part]:
        self._walk(group, state := _State(font=font))
        if self._line.has_text or self._line.attached:
            self._end_paragraph(state, 0)
        return self._nesting.parts()

    def _walk(self, group: Group, state: _State) -> None:
        for item in group.items:
            if isinstance(item, Word):
                self._word(item, state)
            elif isinstance(item, Group):
                self._group(item, replace(state))
            else:
                look = state.look._replace(font=self._definitions.font(state.font).name)
                self._line.add(self._fields.shown(self._definitions.text(item, state.font)), look)

    def _word(self, word: Word, state: _State) -> None:
        name, number = word.name, 1 if word.number is None else word.number
        if name in _SIGNS:
            self._line.add(self._fields.shown(_SIGNS[name]), state.look)
        elif name in _SWITCHES:
            state.look = _switched(state.look, _SWITCHES[name], bool(number))
        elif name in _SCRIPTS:
            state.look = state.look._replace(script=_SCRIPTS[name])
        elif name == "plain":
            state.look, state.font = PLAIN, None
        elif name == "f":
            state.font = number
        elif name in ("pard", "s", "intbl", "itap", "ilvl", "ls", "outlinelevel"):
            state.paragraph = {} if name == "pard" else {**state.paragraph, name: number}
        elif name in ("par", "sect"):
            if not (state.look.deleted or (state.look.hidden and not self._line.has_text)):
                self._end_paragraph(state, state.paragraph.get("itap") or state.paragraph.get("intbl", 0))
            self._marker = None
        else:
            self._table_word(name, number, state)

    def _table_word(self, name: str, number: int, state: _State) -> None:
        row = self._rows[state.is_nested_row]
        depth = max(state.paragraph.get("itap", 2), 2) if name.startswith("nest") else 1
        if name == "trowd":
            self._rows[state.is_nested_row] = _Row()
        elif name in ("trleft", "trhdr", "clvmrg", "clmrg"):
            row.words[name] = number
        elif name == "cellx":
            left = row.edges[-1].right if row.edges else row.words.get("trleft", 0)
            row.edges.append(Edges(left, number, bool(row.words.pop("clvmrg", 0)), bool(row.words.pop("clmrg", 0))))
        elif name in ("cell", "nestcell"):
            self._end_paragraph(state, depth)
            self._nesting.end_cell(depth)
        elif name in ("row", "nestrow"):
            self._nesting.end_row(depth, row.edges, "trhdr" in row.words)

    def _end_paragraph(self, state: _State, depth: int) -> None:
        style, outline = state.paragraph.get("s"), state.paragraph.get("outlinelevel")
        level = self._definitions.levels.get(style, 0) if outline is None else (outline + 1) % 10
        if self._marker is None and state.paragraph.get("ls") and self._line.has_text:
            self._line.attached.append(_NO_NUMBERS)
        indent, in_contents = min(state.paragraph.get("ilvl", 0), 8), style in self._definitions.contents
        self._nesting.add(depth, self._line.parts(level, self._marker or "", indent, in_contents))
        self._line, self._marker = Line(), None

    def _group(self, group: Group, state: _State) -> None:
        name = group.name
        if name == "field":
            self._fields.begin()
            self._walk(group, state)
            self._fields.end(self._line, state.look)
        elif name == "formfield":
            self._fields.choose(_form_choice(group, self._definitions.encoding))
        elif name in ("listtext", "pntext"):  # The number as it showed when the file was saved.
            text = flattened(_Story(self._document).parts(group, state.font))[0]
            is_bullet = text == "o" or (text and not any(map(str.isalnum, text)))
            self._marker = bullet(text, "") if is_bullet else text
        elif name in ("mmath", "moMath", "moMathPara"):
            self._line.add(omml(_equation(group, Node("math"), self._definitions.encoding)), state.look)
        elif name == "upr":  # The same text twice; the second is in Unicode.
            self._walk(Group(list(group.find("ud"))), state)
        elif not self._add_apart(group, state) and name not in _NOT_TEXT and (name in _KNOWN or not group.is_optional):
            if name == "fldrslt":
                self._fields.separate()
            state.is_nested_row |= name == "nesttableprops"
            self._walk(group, state)

    def _add_apart(self, group: Group, state: _State) -> bool:
        """Whether it is something that stands apart from the line."""
        name, document = group.name, self._document
        if name in _MARGINS:
            document.margins[_MARGINS[name]] += _Story(document).parts(group)
        elif name == "atnauthor":
            self._author = flattened(_Story(document).parts(group, state.font))[0]
        elif name == "annotation":
            self._line.add_comment(self._author, _Story(document).parts(group))
        elif name not in ("footnote", "pict", "object", "shp", "shpgrp", "do"):
            return False
        elif state.look.hidden or state.look.deleted:
            self._line.add(name, state.look)
        elif name == "footnote":
            kind: NoteKind = "endnote" if "ftnalt" in group.words() else "footnote"
            document.counts[kind] += 1
            mark = numeral(document.counts[kind], "decimal" if kind == "footnote" else "lowerRoman")
            self._line.add_note(kind, mark, _Story(document).parts(group))
        else:
            self._line.attached += self._drawing(group)
        return True

    def _drawing(self, group: Group) -> Iterator[Part]:
        if group.name == "object":
            yield OBJECT
        elif group.name == "pict":
            yield _picture(group)
        elif group.name in ("shptxt", "dptxbxtext"):
            yield from _Story(self._document).parts(group)
        elif _is_property(group, "gtextUNICODE"):
            yield from (Paragraph(each.text(self._definitions.encoding)) for each in group.find("sv"))  # A watermark.
        elif group.name != "shprslt":
            has_picture = any(_is_property(each, "pib") for each in group.groups())
            for each in group.groups():
                if not (has_picture and _is_property(each, "fillBlip")):  # It may be stored again, as the fill.
                    yield from self._drawing(each)


def _is_property(group: Group, name: str) -> bool:
    return group.name == "sp" and any(each.text("ascii").strip() == name for each in group.find("sn"))


def _switched(look: Look, name: str, is_on: bool) -> Look:
    if name == "struck":
        return look._replace(struck=is_on)
    return look._replace(hidden=is_on) if name == "hidden" else look._replace(deleted=is_on)


def _picture(group: Group) -> Part:
    try:
        content = group.binary or bytes.fromhex("".join(group.text("ascii").split()))
    except ValueError:
        return PICTURE
    return Picture(content) if content and group.words().keys() & {"pngblip", "jpegblip"} else PICTURE


def _form_choice(group: Group, encoding: str) -> str | None:
    words = {name: number for each in (group, *group.groups()) for name, number in each.words().items()}
    result = (words.get("ffdefres") if words.get("ffres", _UNSET) == _UNSET else words["ffres"]) or 0
    if words.get("fftype") == 2:
        return dict(enumerate(entry.text(encoding) for entry in group.find("ffl"))).get(result, "")
    return box(bool(result)) if words.get("fftype") == 1 else None


def _equation(group: Group, parent: Node, encoding: str) -> Node:
    """RTF spells out OMML: each element is a group, with an `m` before its name."""
    if group.name in ("mmathPict", "nonshppict"):
        return parent
    node = SubElement(parent, group.name[1:]) if group.name.startswith("m") and group.name[1:] else parent
    node.set("val", group.text(encoding))
    for item in group.items:
        if isinstance(item, Group):
            _equation(item, node, encoding)
        elif not isinstance(item, Word):
            SubElement(node, "t").text = decoded(item, encoding)
    return parent
