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
_OF_OTHERS = re.compile(r"reject|earlier|previous|withdraw|dropped|否决|此前|之前|撤回|放弃", re.IGNORECASE)
_NOTHING = re.compile(r"\W*+(?:none|nothing|n/a|暂?无)?(?: yet)?\W*+", re.IGNORECASE)


def split_ledger(text: str) -> tuple[str, Ledger | None]:
    """An entry follows its label, or stands in a list under it. A proposal also goes on in a list under it."""
    lines = text.split("\n")
    entries: dict[str, list[str]] = {}
    prose, listing, proposal_at = [], None, _line_of_proposal(lines)
    for number, line in enumerate(lines):
        labelled = _LABELLED.fullmatch(line)
        is_announced = listing is not None and listing is entries.get("proposal") and _announces(listing[-1])
        if labelled and (number == proposal_at or not labelled["proposal"]):
            kind = entries.setdefault(next(name for name in Ledger.model_fields if labelled[name]), [])
            kind.append(labelled["entry"])
            listing = kind if labelled["proposal"] or not labelled["entry"] else None
        elif listing is not None and not labelled and (listed := _LISTED.fullmatch(line)):
            listing.append(listed["entry"])
        elif listing is not None and is_announced and line.strip():
            listing.append(line)
        else:
            prose.append(line)
            is_over = line.strip() or (listing is entries.get("proposal") and not is_announced)
            listing = None if is_over else listing
    if not entries:
        return text, None
    parts = _kept(entries.get("proposal", []))
    ledger = Ledger(
        settled=_kept(entries.get("settled", []))[:_MOST_ENTRIES],
        open=_kept(entries.get("open", []))[:_MOST_ENTRIES],
        proposal="".join(part + (" " if _announces(part) else "; ") for part in parts).strip("; ") or None,
    )
    return "\n".join(prose).strip(), ledger


def latest_ledger(turns: Sequence[Turn]) -> Ledger | None:
    """A proposal alone does not take back what was settled."""
    ledgers = (turn.ledger for turn in reversed(turns) if turn.ledger)
    return next((each for each in ledgers if each.settled or each.open or not each.proposal), None)


def _line_of_proposal(lines: Sequence[str]) -> int | None:
    """The last that is written as asked, else the last at all. One in a list of others is not the leader's own."""
    ranked, heading = [], ""
    for number, line in enumerate(lines):
        labelled, is_listed = _LABELLED.fullmatch(line), bool(_LISTED.fullmatch(line))
        if labelled and (label := labelled["proposal"]) and not (is_listed and _OF_OTHERS.search(heading)):
            ranked.append((not is_listed, label == label.upper(), number))
        heading = heading if is_listed or not line.strip() else line
    return max(ranked)[-1] if ranked else None


def _announces(entry: str) -> bool:
    return entry.rstrip(" \t\r*_")[-1:] in ("", ":", "：")


def _kept(entries: list[str]) -> tuple[str, ...]:
    said = (entry.strip(" \t\r*_") for entry in entries if not _NOTHING.fullmatch(entry))
    return tuple(dict.fromkeys(said))
