"""Puts a paragraph's text together from its runs, with what their formatting means and the notes on them."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from roundtable.documents.readers.richtext.parts import DELETED, HIDDEN, Part, flattened, labelled
from roundtable.documents.readers.richtext.symbols import in_unicode
from roundtable.documents.structure import Heading, Item, Paragraph

Script = Literal["", "super", "sub"]
NoteKind = Literal["footnote", "endnote"]

_SCRIPTS = {
    "super": ("^", dict(zip("0123456789+-−–=()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿⁱ", strict=True))),
    "sub": ("_", dict(zip("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎", strict=True))),
}
_SAME_WHEN_LEVEL = re.compile(r"st|nd|rd|th|[®™©°*†‡′″①-⑳²³¹]*|\[[^\]]*\]")
_SENTENCE_END = re.compile(r"(?:[。！？；][”’」）]*|[.!?][\"”’)]*(?=\s))(?:~~)?|(?=\n)|\Z")
_BETWEEN_SENTENCES = re.compile(r"([。！？；]+|[.!?]\s+|\n)")
_LONG_STRIKE = 200
_CONTENTS_ENTRY = re.compile(r"[\t .…](?:\d+|[ivxIVX]+)[\s-]*\Z")
_NOTE_NAMES = {"footnote": ("Footnote", "脚注"), "endnote": ("Endnote", "尾注")}


class Look(NamedTuple):
    struck: bool = False
    script: Script = ""
    hidden: bool = False
    deleted: bool = False  # By a tracked change.
    font: str = ""


PLAIN = Look()


class _Note(NamedTuple):
    mark: str
    text: str


class Line:
    def __init__(self) -> None:
        self.attached: list[Part] = []  # What is anchored here and follows the paragraph, such as a text box.
        self._runs: list[tuple[str, Look] | _Note] = []

    @property
    def has_text(self) -> bool:
        return bool(self._runs)

    def add(self, text: str, look: Look = PLAIN) -> None:
        if look.hidden or look.deleted:
            if text.strip():
                self.attached.append(DELETED if look.deleted else HIDDEN)
        elif text:
            self._runs.append((in_unicode(text, look.font), look))

    def add_note(self, kind: NoteKind, mark: str, parts: Iterable[Part]) -> None:
        en, zh = _NOTE_NAMES[kind]
        self._add_note(f"[^{mark}]" if mark else "", f"{en} {mark}".strip(), f"{zh} {mark}".strip(), parts)

    def add_comment(self, author: str, parts: Iterable[Part]) -> None:
        self._add_note(
            "", f"Comment by {author}" if author else "Comment", f"批注（{author}）" if author else "批注", parts
        )

    def _add_note(self, mark: str, en: str, zh: str, parts: Iterable[Part]) -> None:
        text, rest = flattened(parts)
        self.attached += rest
        if text:
            self._runs.append(_Note(mark, f"[{labelled(en, zh, ' '.join(text.split()))}]"))

    def parts(self, level: int = 0, marker: str = "", depth: int = 0, in_contents: bool = False) -> Iterator[Part]:
        """With a `level` it is a heading. An entry in a table of contents only repeats one, and is left out."""
        text, notes = self._text()
        if level and text.strip():
            yield Heading(f"{marker if marker != '-' else ''} {text.strip()}".strip(), level)
            if notes:
                yield Paragraph(" ".join(note.text for _, note in notes))
        elif (text := _with_notes(text, notes).strip()) and not (in_contents and _CONTENTS_ENTRY.search(text)):
            yield Item(text, marker, depth) if marker else Paragraph(text)
        elif not text and marker not in ("", "-"):
            yield Paragraph(marker)
        yield from self.attached

    def _text(self) -> tuple[str, list[tuple[int, _Note]]]:
        pieces: list[str] = []
        notes: list[tuple[int, _Note]] = []
        length = 0
        for struck, group in groupby(self._runs, lambda run: None if isinstance(run, _Note) else run[1].struck):
            runs = list(group)
            notes += [(length, run) for run in runs if isinstance(run, _Note)]
            by_script = groupby((run for run in runs if not isinstance(run, _Note)), lambda run: run[1].script)
            text = "".join(scripted("".join(run[0] for run in same), script) for script, same in by_script)
            pieces.append(_struck(text) if struck else text)
            length += len(pieces[-1])
        return "".join(pieces), notes


def scripted(text: str, script: Script) -> str:
    if not script or _SAME_WHEN_LEVEL.fullmatch(core := text.strip()):
        return text
    sign, letters = _SCRIPTS[script]
    shown = "".join(letters[each] for each in core) if set(core) <= letters.keys() else f"{sign}({core})"
    return text.replace(core, shown, 1)


def _struck(text: str) -> str:
    """A long stretch is marked sentence by sentence, since it may be cut between passages."""
    pieces = _BETWEEN_SENTENCES.split(text) if len(text) > _LONG_STRIKE else [text]
    pieces[::2] = [each.replace(core, f"~~{core}~~", 1) if (core := each.strip()) else each for each in pieces[::2]]
    return "".join(pieces)


def _with_notes(text: str, notes: list[tuple[int, _Note]]) -> str:
    """Each note ends its sentence: there it breaks no phrase, and stays in the passage of what it qualifies."""
    inserts: list[tuple[int, str]] = []
    end = -1
    for position, note in notes:
        if end < position and (found := _SENTENCE_END.search(text, max(position - 1, 0))):
            end = max(found.end(), position)
        inserts += [(position, note.mark if end - position > 1 else ""), (end, f" {note.text}")]
    pieces, start = [], 0
    for position, insert in sorted(inserts, key=lambda each: each[0]):
        pieces += [text[start:position], insert]
        start = position
    return "".join(pieces) + text[start:]
