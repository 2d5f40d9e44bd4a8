"""Takes the ledger's lines off what the leader said."""

import re
from collections.abc import Sequence

from roundtable.talk.turns import Ledger, Turn

_MOST_ENTRIES = 12
_BULLET = r"\s*+(?:[-*•]|\d++[.、)])\s++"
_LABELLED = re.compile(
    rf"(?:{_BULLET})?[\s*_#【]*+(?:(?P<settled>settled|已定|已确定|已解决)|(?P<open>open|待定|未决|待解决)"
    r"|(?P<proposal>(?:(?:final|current|revised) )?proposal|(?:最终|当前)?提案))"
    r"(?:[*_ ]*+[:：]|】)[\s*_]*+(?P<entry>.*)",
    re.IGNORECASE,
)
_LISTED = re.compile(rf"{_BULLET}(?P<entry>.+)")
_NOTHING = re.compile(r"\W*+(?:none|nothing|n/a|暂?无)?(?: yet)?\W*+", re.IGNORECASE)


def split_ledger(text: str) -> tuple[str, Ledger | None]:
    """An entry follows its label, or stands in a list under it."""
    entries: dict[str, list[str]] = {}
    prose, listing = [], None
    for line in text.split("\n"):
        if labelled := _LABELLED.fullmatch(line):
            name = next(name for name in Ledger.model_fields if labelled[name])
            if name == "proposal":  # The last one counts.
                entries.pop(name, None)
            kind = entries.setdefault(name, [])
            kind.append(labelled["entry"])
            listing = None if labelled["entry"] else kind
        elif listing is not None and (listed := _LISTED.fullmatch(line)):
            listing.append(listed["entry"])
        elif listing == [""] and listing is entries.get("proposal") and line.strip():
            listing.append(line)
            listing = None
        else:
            prose.append(line)
            listing = None if line.strip() else listing
    if not entries:
        return text, None
    ledger = Ledger(
        settled=_kept(entries.get("settled", []))[:_MOST_ENTRIES],
        open=_kept(entries.get("open", []))[:_MOST_ENTRIES],
        proposal="; ".join(_kept(entries.get("proposal", []))) or None,
    )
    return "\n".join(prose).strip(), ledger


def latest_ledger(turns: Sequence[Turn]) -> Ledger | None:
    """A proposal alone does not take back what was settled."""
    ledgers = (turn.ledger for turn in reversed(turns) if turn.ledger)
    return next((each for each in ledgers if each.settled or each.open or not each.proposal), None)


def _kept(entries: list[str]) -> tuple[str, ...]:
    said = (entry.strip(" \t\r*_") for entry in entries if not _NOTHING.fullmatch(entry))
    return tuple(dict.fromkeys(said))
