"""Walks the stories of a DOCX: its body, and each header, footer, note, comment and text box."""

from collections import Counter
from collections.abc import Iterator

from roundtable.documents.formats import refusal
from roundtable.documents.readers.richtext.attachments import Attachments
from roundtable.documents.readers.richtext.equations import omml
from roundtable.documents.readers.richtext.fields import Fields
from roundtable.documents.readers.richtext.graphics import graphic
from roundtable.documents.readers.richtext.line import Line, Look, NoteKind
from roundtable.documents.readers.richtext.numbering import numeral
from roundtable.documents.readers.richtext.package import Node, Package, integer, value
from roundtable.documents.readers.richtext.parts import DELETED, HIDDEN, OBJECT, Part, margins
from roundtable.documents.readers.richtext.symbols import box
from roundtable.documents.readers.richtext.tables import Box, table
from roundtable.documents.readers.word.styles import Lists, Styles, is_on
from roundtable.documents.structure import Paragraph

_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOTES: dict[str, NoteKind] = {"footnoteReference": "footnote", "endnoteReference": "endnote"}


class Document:
    def __init__(self, package: Package) -> None:
        self.package, self.attachments = package, Attachments()
        self._main = package.related("", "officeDocument") or "word/document.xml"
        self.styles = Styles(package.tree(self._name_of("styles")))
        self.lists = Lists(package.tree(self._name_of("numbering")), self.styles)
        self._notes = {
            (kind, note.get("id")): note
            for kind in ("footnote", "endnote", "comment")
            for note in package.tree(self._name_of(f"{kind}s"))
        }
        self._counts = Counter[str]()
        self._marks = {kind: self._note_numbers(kind) for kind in ("footnote", "endnote")}

    def parts(self) -> Iterator[Part]:
        if (body := self.package.tree(self._main).find("body")) is None:
            raise refusal("damaged_file")
        yield from margins(self._margin(body, "header"), self._margin(body, "footer"))
        yield from _Story(self, self._main).blocks(body)
        line = Line()
        for kind, key in list(self._notes):
            if kind == "comment":  # Some programs anchor no reply.
                self.add_comment(line, key)
        yield from line.parts()

    def add_note(self, line: Line, kind: NoteKind, reference: Node) -> None:
        if (note := self._notes.pop((kind, reference.get("id")), None)) is None:
            return
        mark = ""
        if not is_on(reference.get("customMarkFollows")):
            style, start = self._marks[kind]
            mark = numeral(start + self._counts[kind], style)
            self._counts[kind] += 1
        line.add_note(kind, mark, _Story(self, self._name_of(f"{kind}s")).blocks(note))

    def add_comment(self, line: Line, key: str) -> None:
        if (note := self._notes.pop(("comment", key), None)) is not None:
            line.add_comment(note.get("author", ""), _Story(self, self._name_of("comments")).blocks(note))

    def _note_numbers(self, kind: str) -> tuple[str, int]:
        settings = self.package.tree(self._main).find(f"body/sectPr/{kind}Pr")
        style = value(settings, "numFmt") or ("decimal" if kind == "footnote" else "lowerRoman")
        return style, integer(value(settings, "numStart"), 1)

    def _margin(self, body: Node, kind: str) -> Iterator[Part]:
        has_even = is_on(value(self.package.tree(self._name_of("settings")), "evenAndOddHeaders"))
        has_first = any(is_on(value(section, "titlePg")) for section in body.iter("sectPr"))
        shows = {"even": has_even, "first": has_first}
        links = (each.get("rid") for each in body.iter(f"{kind}Reference") if shows.get(each.get("type"), True))
        for name in dict.fromkeys(self.package.target(self._main, link) for link in links):
            yield from _Story(self, name).blocks(self.package.tree(name))

    def _name_of(self, kind: str) -> str:
        return self.package.related(self._main, kind) or f"word/{kind}.xml"


class _Story:
    def __init__(self, document: Document, name: str) -> None:
        self._document, self._name, self._fields = document, name, Fields()

    def blocks(self, parent: Node) -> Iterator[Part]:
        styles, line = self._document.styles, Line()
        for node in _outermost(parent, "p", "tbl", "altChunk", "oMathPara"):
            if node.tag == "p":
                style = styles.of(node)
                self._inline(node, line, styles.look(style))
                mark = styles.run_look(node.find("pPr/rPr"), styles.look(style))
                if mark.deleted or (mark.hidden and not line.has_text):  # It runs on into the next, and has no number.
                    continue
                marker, depth = self._document.lists.marker(node, style)
                yield from line.parts(styles.level(node, style), marker, depth, styles.is_contents(style))
            elif node.tag == "oMathPara":
                yield from (*line.parts(), Paragraph(omml(node)))
            else:
                yield from line.parts()
                yield from self._table(node) if node.tag == "tbl" else self._chunk(node)
            line = Line()
        yield from line.parts()

    def _chunk(self, node: Node) -> Iterator[Part]:
        """A file of another format, which Word shows in this place."""
        name = self._document.package.target(self._name, node.get("rid"))
        return self._document.attachments.in_place(name.rpartition("/")[2], self._document.package.read(name))

    def _table(self, node: Node) -> Iterator[Part]:
        rows: list[list[Box]] = []
        header_rows = 0
        for row in _outermost(node, "tr"):
            if row.find("trPr/del") is not None or is_on(value(row, "trPr/hidden")):
                yield HIDDEN if row.find("trPr/del") is None else DELETED
                continue
            header_rows += header_rows == len(rows) and is_on(value(row, "trPr/tblHeader"))
            skipped = integer(value(row, "trPr/gridBefore"))
            rows.append(boxes := [Box(columns=skipped)] if skipped else [])
            for cell in _outermost(row, "tc"):
                columns = integer(value(cell, "tcPr/gridSpan"), 1)
                if boxes and value(cell, "tcPr/hMerge") in ("", "continue"):
                    boxes[-1].columns += columns
                    boxes[-1].parts += self.blocks(cell)
                else:
                    boxes.append(
                        Box(list(self.blocks(cell)), 1, columns, value(cell, "tcPr/vMerge") in ("", "continue"))
                    )
        yield from table(rows, header_rows)

    def _inline(self, parent: Node, line: Line, look: Look) -> None:
        for node in parent:
            if node.tag == "r":
                self._run(node, line, self._document.styles.run_look(node.find("rPr"), look))
            elif node.tag in ("oMath", "oMathPara"):
                line.add(omml(node), look)
            elif node.tag in ("del", "moveFrom"):
                self._inline(node, line, look._replace(deleted=True))
            elif node.tag == "fldSimple":
                self._fields.begin()
                self._fields.shown(node.get("instr", ""))
                self._fields.separate()
                self._inline(node, line, look)
                self._fields.end(line, look)
            elif node.tag == "sdt" and (choice := _control_choice(node)) is not None:
                line.add(choice, look)
            elif not node.tag.endswith("Pr"):
                self._inline(_chosen(node), line, look)

    def _run(self, run: Node, line: Line, look: Look) -> None:
        for node in run:
            if node.tag in ("t", "delText") or node.tag in _SIGNS:
                line.add(self._fields.shown(_SIGNS.get(node.tag, node.text or "")), look)
            elif node.tag == "instrText":
                self._fields.shown(node.text or "")
            elif node.tag == "sym":
                line.add(
                    self._fields.shown(chr(int(node.get("char", "20"), 16))), look._replace(font=node.get("font", ""))
                )
            elif node.tag == "fldChar":
                self._field(node, line, look)
            elif node.tag == "ruby":
                self._inline(node[-1], line, look)
            elif node.tag != "rPr" and not look.deleted:
                self._anchored(node, line, look)

    def _anchored(self, node: Node, line: Line, look: Look) -> None:
        if node.tag == "commentReference":
            self._document.add_comment(line, node.get("id"))
        elif look.hidden:
            line.attached.append(HIDDEN)
        elif node.tag in _NOTES:
            self._document.add_note(line, _NOTES[node.tag], node)
        else:
            line.attached += self._drawing(node)

    def _field(self, node: Node, line: Line, look: Look) -> None:
        step = node.get("fldCharType")
        if step == "begin":
            self._fields.begin()
            self._fields.choose(_form_choice(node))
        elif step == "separate":
            self._fields.separate()
        else:
            self._fields.end(line, look)

    def _drawing(self, node: Node) -> Iterator[Part]:
        if node.tag == "object":
            yield OBJECT
        elif node.tag == "txbxContent":
            yield from _Story(self._document, self._name).blocks(node)
        elif node.tag == "textpath":  # A watermark, or other WordArt.
            yield Paragraph(node.get("string", ""))
        else:
            yield from graphic(self._document.package, self._name, node)
            for child in _chosen(node):
                yield from self._drawing(child)


def _outermost(parent: Node, *tags: str) -> Iterator[Node]:
    for child in _chosen(parent):
        yield from [child] if child.tag in tags else _outermost(child, *tags)


def _chosen(node: Node) -> Node:
    """The other alternatives say the same for older programs."""
    return node[0] if node.tag == "AlternateContent" and len(node) else node


def _control_choice(control: Node) -> str | None:
    if control.find("sdtPr/checkbox") is not None:
        return box(is_on(value(control, "sdtPr/checkbox/checked")))
    return None


def _form_choice(start: Node) -> str | None:
    if (check := start.find("ffData/checkBox")) is not None:
        return box(is_on(value(check, "default") if check.find("checked") is None else value(check, "checked")))
    if (choices := start.find("ffData/ddList")) is not None:
        entries = dict(enumerate(str(entry.get("val", "")) for entry in choices.findall("listEntry")))
        return entries.get(integer(value(choices, "result") or value(choices, "default")), "")
    return None
