"""Keeps what a model thinks aloud, in `<think>` tags, apart from what it says."""

import re

_OPEN, _CLOSE = "<think>", "</think>"
_TAG = re.compile(r"(?<!`)</?think>")  # After a backtick the tag is being talked about, not used.


class ThinkingSplitter:
    """Takes a reply piece by piece, wherever the pieces happen to be cut."""

    def __init__(self) -> None:
        self._said: list[str] = []
        self._thought: list[str] = []
        self._held = ""  # An ending that the next piece may complete to a tag.
        self._last_character = ""
        self._inside = False
        self._seen_tag = False

    @property
    def content(self) -> str:
        return "".join(self._said).strip()

    @property
    def reasoning(self) -> str:
        return "".join(self._thought).strip()

    def feed(self, piece: str) -> str:
        """Returns the new text that is fit to show."""
        text = self._last_character + self._held + piece
        position, shown = len(self._last_character), ""
        for tag in _TAG.finditer(text, position):
            shown += self._take(text[position : tag.start()])
            if tag[0] == _CLOSE and not self._seen_tag:
                # The chat template opened the tag, so all that came before was thought.
                self._thought, self._said, shown = self._said, [], ""
            self._inside, self._seen_tag, position = tag[0] == _OPEN, True, tag.end()
        end = _start_of_unfinished_tag(text, position)
        self._last_character, self._held = text[:end][-1:], text[end:]
        return shown + self._take(text[position:end])

    def flush(self) -> str:
        """Call at the end of the reply. Returns what was held back and proved to be no tag."""
        held, self._held = self._held, ""
        return self._take(held)

    def _take(self, text: str) -> str:
        if self._inside:
            self._thought.append(text)
            return ""
        text = text if self._said else text.lstrip()
        if text:
            self._said.append(text)
        return text


def _start_of_unfinished_tag(text: str, position: int) -> int:
    start = text.rfind("<", position)
    is_unfinished = start >= 0 and (_OPEN.startswith(text[start:]) or _CLOSE.startswith(text[start:]))
    return start if is_unfinished else len(text)
