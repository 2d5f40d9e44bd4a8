"""Word's fields, in all its formats: a code that nobody sees, then a result, with other fields within either."""

import re
from dataclasses import dataclass, field

from roundtable.documents.readers.richtext.line import Line, Look, Script, scripted
from roundtable.documents.structure import Unread

_PAGE_COUNTS = ("PAGE", "NUMPAGES", "SECTIONPAGES")
_SYMBOL = re.compile(r'(0x[0-9a-f]{1,4}|\d{1,4})(?:.*?\\f\s*"([^"]*)")?', re.IGNORECASE)
_SWITCH = re.compile(r"((?:\\[a-z]+\d*\s*)+)\(([^()]*)\)", re.IGNORECASE)
_DEEPEST = 20  # Word's own limit.
_NO_CHOICE = Unread(
    "The file does not say what is chosen in a check box or a drop-down.", "文件里没有记下复选框或下拉框的选择。"
)


@dataclass
class _Field:
    in_hiding: bool
    code: list[str] = field(default_factory=list)
    has_result: bool = False
    hides: bool = True
    choice: str | None = None


class Fields:
    def __init__(self) -> None:
        self._open: list[_Field] = []

    def begin(self) -> None:
        self._open.append(_Field(bool(self._open) and self._open[-1].hides))

    def choose(self, choice: str | None) -> None:
        """What a check box or a drop-down shows, in place of any result."""
        if self._open and choice is not None:
            self._open[-1].choice = choice

    def separate(self) -> None:
        if self._open:
            last = self._open[-1]
            last.has_result = True
            last.hides = last.in_hiding or last.choice is not None or _split(last)[0] in (*_PAGE_COUNTS, "EQ", "SYMBOL")

    def end(self, line: Line, look: Look) -> None:
        """Adds what the field shows that is not in its result."""
        if not self._open or (last := self._open.pop()).in_hiding:
            return
        name, rest = _split(last)
        if last.choice is not None:
            line.add(last.choice, look._replace(font=""))
        elif name == "SYMBOL" and (found := _SYMBOL.match(rest)):
            line.add(chr(int(found[1], 16 if "x" in found[1].lower() else 10)), look._replace(font=found[2] or ""))
        elif name == "EQ":
            line.add(_equation(rest), look)
        elif name == "MACROBUTTON" and not last.has_result:
            line.add(rest.partition(" ")[2], look)
        elif name in ("FORMCHECKBOX", "FORMDROPDOWN"):
            line.attached.append(_NO_CHOICE)

    def shown(self, text: str) -> str:
        """All text passes through here; that of a code is kept back."""
        if not self._open or not self._open[-1].hides:
            return text
        if not self._open[-1].has_result:
            self._open[-1].code.append(text)
        return ""


def _split(each: _Field) -> tuple[str, str]:
    name, _, rest = "".join(each.code).strip().partition(" ")
    return name.upper(), rest.strip()


def _equation(code: str) -> str:
    """The old way to set a fraction, a root, a sign in a circle or a box, or pinyin over a word."""

    def drawn(found: re.Match[str]) -> str:
        switch, terms = found[1].lower(), re.split("[,;]", found[2])
        if switch.startswith("\\f"):
            return "/".join(term if term.isalnum() else f"\x02{term}\x03" for term in terms)
        if switch.startswith("\\r"):
            return f"{scripted(''.join(terms[:-1]), 'super')}√\x02{terms[-1]}\x03"
        if switch.startswith("\\o"):
            return {"□": "☑" if terms[-1] in "√✓" else "☒", "○": f"\x02{terms[-1]}\x03"}.get(terms[0], terms[-1])
        script: Script = "super" if "\\up" in switch else "sub" if "\\do" in switch else ""
        return scripted(found[2], script).replace("(", "\x02").replace(")", "\x03")

    code = re.sub(r'\\\* *(?:"[^"]*"|\w+) *', "", code)
    for _ in range(_DEEPEST):
        code = _SWITCH.sub(drawn, code)
    return code.replace("\x02", "(").replace("\x03", ")")
