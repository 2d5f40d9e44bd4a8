"""Finds the seat that a model means by a name."""

import re
import unicodedata
from collections.abc import Sequence

from roundtable.agents.agent import Agent

_LABEL = re.compile(r"^\W*+(?:role|agent|seat|name|id|agent_name|角色|席位|专家|智能体)\W{0,3}?[:=]")
_FILLER = re.compile(r"^\W*+the\s|\s(?:agent|seat)\W*+$")
_BRACKET = re.compile(r"[()]")
_NOT_SPELLING = re.compile(r"[^\w+#]|_|(?<!\w)#")  # C++ and C# are different experts.


def find_seat(seats: Sequence[Agent], written: str) -> Agent | None:
    """An exact id wins. A name that fits several seats finds none: better to ask again than to guess."""
    if exact := next((seat for seat in seats if seat.id == written.strip()), None):
        return exact
    whole = _fold(written)
    bare = _FILLER.sub("", _LABEL.sub("", whole))
    for spellings in ([whole], [bare], _BRACKET.split(bare)):
        keys = {_key(spelling) for spelling in spellings} - {""}
        if found := {seat.id: seat for seat in seats if keys & _keys_of(seat)}:
            return found.popitem()[1] if len(found) == 1 else None
    return None


def _keys_of(seat: Agent) -> set[str]:
    return {_key(_fold(name)) for name in (seat.id, seat.name, *seat.aliases)}


def _fold(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _key(folded: str) -> str:
    return _NOT_SPELLING.sub("", folded)
