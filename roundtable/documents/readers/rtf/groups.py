"""Parses RTF into its groups, of control words, text and other groups."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|((?:\\'[0-9a-fA-F]{2})++)|\\(.)|([{}])|([^\\{}\r\n]+)", re.DOTALL
)
_SYMBOLS = {b"~": "\xa0", b"_": "-", b"-": "", b"|": "", b":": ""}


class Word(NamedTuple):
    name: str
    number: int | None = None


@dataclass(slots=True)
class Group:
    """Its text is `bytearray` where it is in the font's code page."""

    items: list["Word | str | bytearray | Group"] = field(default_factory=list)
    is_optional: bool = False  # To be skipped by a reader that does not know its name.
    binary: bytes = b""

    @property
    def name(self) -> str:
        return self.items[0].name if self.items and isinstance(self.items[0], Word) else ""

    def words(self) -> dict[str, int | None]:
        return dict(item for item in self.items if isinstance(item, Word))

    def groups(self) -> list["Group"]:
        return [item for item in self.items if isinstance(item, Group)]

    def find(self, *names: str) -> Iterator["Group"]:
        for group in self.groups():
            yield from [group] if group.name in names else group.find(*names)

    def text(self, encoding: str) -> str:
        """Of the group itself, without those within it."""
        return "".join(decoded(item, encoding) for item in self.items if isinstance(item, str | bytearray))


def decoded(text: str | bytearray, encoding: str) -> str:
    return text if isinstance(text, str) else text.decode(encoding, "replace")


def parse(content: bytes) -> Group:
    stack = [(Group(), 1)]  # Each with how many characters follow a Unicode one, for older programs.
    position, skip = content.index(b"{") + 1, 0
    while token := _TOKEN.search(content, position):
        (group, substitutes), position = stack[-1], token.end()
        name, digits, hexadecimal, symbol, brace, plain = token.groups()
        if hexadecimal or plain or symbol in (b"\\", b"{", b"}"):
            text = bytes.fromhex(hexadecimal.replace(b"\\'", b"").decode()) if hexadecimal else plain or symbol
            _add_bytes(group, text[skip:])
            skip = max(skip - len(text), 0)
            continue
        skip, number = 0, int(digits) if digits else None
        if brace == b"{":
            stack.append((Group(), substitutes))
            group.items.append(stack[-1][0])
        elif brace and len(stack) == 1:
            break
        elif brace:
            stack.pop()
        elif name == b"u":
            _add_unit(group, (number or 0) % 0x10000)
            skip = substitutes
        elif name == b"uc":
            stack[-1] = group, max(number or 0, 0)
        elif name == b"bin":
            group.binary = content[position : (position := position + max(number or 0, 0))]
        else:
            _add_control(group, name or symbol, number)
    return stack[0][0]


def _add_control(group: Group, name: bytes, number: int | None) -> None:
    if name == b"*":
        group.is_optional = group.is_optional or not group.items
    else:
        group.items.append(_SYMBOLS.get(name, Word("par" if name in b"\r\n" else name.decode("latin-1"), number)))


def _add_bytes(group: Group, text: bytes) -> None:
    """The two bytes of a Chinese character may be written in different ways, or on two lines."""
    if group.items and isinstance(group.items[-1], bytearray):
        group.items[-1] += text
    elif text:
        group.items.append(bytearray(text))


def _add_unit(group: Group, unit: int) -> None:
    last = group.items[-1] if group.items else None
    if 0xDC00 <= unit < 0xE000 and isinstance(last, str) and "\ud800" <= last < "\udc00":
        group.items[-1] = (last + chr(unit)).encode("utf-16", "surrogatepass").decode("utf-16")
    else:
        group.items.append(chr(unit))
