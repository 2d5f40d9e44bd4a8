"""Makes what a tool gave back fit to store and to show: no secret, no unstorable character, and not too long."""

from collections.abc import Callable, Iterable, Sequence

from roundtable.errors import InvalidInput
from roundtable.limits import MAX_TOOL_OUTPUT_CHARS
from roundtable.record import storable
from roundtable.sources import Find
from roundtable.tools.tool import Outcome

PAGE_CHARS = MAX_TOOL_OUTPUT_CHARS - 1000  # Leaves room for a title and a note.

_CUT_NOTE = f"\n[Cut short: a tool's output is limited to {MAX_TOOL_OUTPUT_CHARS} characters.]"
_TITLE_CHARS = 255
_SHORTEST_SECRET = 8  # Striking `1` or `true` would spoil every text.


def presentable(outcome: Outcome, secrets: Sequence[str]) -> Outcome:
    def clean(text: str) -> str:
        return storable(without(secrets, text))

    finds = tuple(_cleaned(find, clean) for find in outcome.finds)
    return _capped(outcome.model_copy(update={"text": clean(outcome.text), "finds": finds}))


def without(secrets: Iterable[str], text: str) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, "***")
    return text


def page_of(text: str, start: int, length: int = PAGE_CHARS) -> tuple[str, str]:
    """A part of a long text, and a note on how to read on, which is empty at the end."""
    if start < 0 or (start and start >= len(text)):
        raise InvalidInput(f"The offset is outside the text, which has {len(text)} characters.")
    end = start + length
    note = f"[Characters {start} to {end} of {len(text)}. To read on, call again with offset {end}.]"
    return text[start:end], note if end < len(text) else ""


def paged(text: str, start: int) -> str:
    return "\n".join(filter(None, page_of(text, start)))


def _cleaned(find: Find, clean: Callable[[str], str]) -> Find:
    texts = {name: clean(value) for name, value in find if isinstance(value, str)}
    return find.model_copy(update=texts | {"title": texts["title"][:_TITLE_CHARS]})


def _capped(outcome: Outcome) -> Outcome:
    finds = list(outcome.finds)
    if len(outcome.text) + sum(_label_chars(find) + len(find.passage) for find in finds) <= MAX_TOOL_OUTPUT_CHARS:
        return outcome
    while sum(map(_label_chars, finds)) > MAX_TOOL_OUTPUT_CHARS // 2:
        finds.pop()
    room = MAX_TOOL_OUTPUT_CHARS - len(_CUT_NOTE) - sum(map(_label_chars, finds))
    share = _fair_share([len(outcome.text), *(len(find.passage) for find in finds)], room)
    cut = tuple(find.model_copy(update={"passage": find.passage[:share]}) for find in finds)
    return outcome.model_copy(update={"text": (outcome.text[:share] + _CUT_NOTE).lstrip("\n"), "finds": cut})


def _label_chars(find: Find) -> int:
    return len(find.title) + len(find.url or "")


def _fair_share(lengths: list[int], room: int) -> int:
    """The greatest length to which all may be cut, so that one long text does not crowd out the others."""
    for shorter, length in enumerate(sorted(lengths)):
        share = room // (len(lengths) - shorter)
        if length > share:
            return share
        room -= length
    return max(lengths)
