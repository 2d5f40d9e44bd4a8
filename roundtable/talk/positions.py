"""Takes the closing POSITION line off what a seat said."""

import re

from roundtable.talk.turns import Position, Stance

# The longer readings come first: "agree with reservations" is no agreement, nor is 不同意.
_STANCES: dict[Stance, str] = {
    "reserve": (
        r"agreed?[\s,(*]{1,4}(?:but )?with (?:\w++ )?(?:reservations?|conditions?|caveats?)\)?"
        r"|(?:partial|part|conditional)(?:ly)? agree|agree (?:in part|partially|conditionally)"
        r"|reserv(?:e[ds]?|ations?)|有?(?:保留|条件)[地的]?(?:同意|赞成|支持)|部分同意"
        r"|同意[，,（(]?但?(?:有所?|持)保留(?:意见)?[）)]?|同意[，,]?但保留意见|[有持]?保留(?:意见|态度)?"
    ),
    "object": (
        r"(?:strongly )?(?:object(?:ion|s|ed)?|disagree[ds]?|opposed?)|(?:do not|don['’]t|cannot) agree"
        r"|(?:坚决|强烈)?反[对對]|不(?:同意|赞成|赞同|支持)"
    ),
    "agree": r"(?:fully |strongly )?agree[ds]?|(?:完全|基本)?(?:同意|赞成|赞同|支持)",
}
_ANY_STANCE = "|".join(_STANCES.values())
_LINE = re.compile(
    r"(?<![a-z])(?P<label>(?:my )?(?:final )?position|(?:我的)?(?:最终)?立[场場])[*_`】\] ]{0,4}"
    r"(?:[:：]|(?<=】)|(?=\r?\n))[\s*_`\[【<>\"“「]{0,12}(?:I |我)?"
    rf"(?:{'|'.join(f'(?P<{stance}>{words})' for stance, words in _STANCES.items())})(?!(?<=[a-z])[a-z])",
    re.IGNORECASE,
)
_ECHO = re.compile(
    rf"[\s*`]*+(?:(?:\\?[|｜/]|or|或)[\s*`]*+(?:{_ANY_STANCE})(?:\W|$)"
    rf"|[,，、]\s*+(?:{_ANY_STANCE})(?:\W|or|或){{1,6}}(?:{_ANY_STANCE}))",
    re.IGNORECASE,
)
_REASON_LEAD = re.compile(
    r"[*_`\]】>\"”」]*+[\s*_>]*+[-‐‑‒–—―－~,，:：;；.。!！|、]*+[\s*_>]*+"
    r"(?:(?:reason|理由|原因)[*_]*+[:：][\s*_]*+)?",
    re.IGNORECASE,
)
_LINE_OPENING = re.compile(r"[\W_]*+(?:\d++[.、)][\W_]*+)?")
_ATTRIBUTION = re.compile(r"(?:said|says|wrote|writes|stated|with|说|写道|表示)\W{0,3}[:：]$", re.IGNORECASE)
_OPENING_MARKS = " \t*_`[【(（"
_MOST_CANDIDATES = 8  # Each costs a pass over the text, and only the last few can be the closing line.


def split_position(text: str) -> tuple[str, Position | None]:
    """The text without its position line, and the position. With no such line the text is left as it is."""
    body = _without_trailing_rules(text)
    for line in list(_LINE.finditer(body))[-_MOST_CANDIDATES:]:
        before, after = body[: line.start()], body[line.end() :]
        if _ECHO.match(after) or not _is_own(before, line["label"]) or not _is_closing(before, after):
            continue
        stance = next(stance for stance in _STANCES if line[stance])
        position = Position(stance=stance, reason=_reason(after))
        return _text_before(before) or position.reason or text.strip(), position
    return text, None


def _is_own(before: str, label: str) -> bool:
    """It opens a line or a sentence, and is not another seat's line, quoted."""
    lead = before.rpartition("\n")[2]
    if _ATTRIBUTION.search(before.rstrip(_OPENING_MARKS + ">\r\n")[-20:]):
        return False
    if _LINE_OPENING.fullmatch(lead):
        return True
    if lead.count('"') % 2 or lead.count("“") > lead.count("”") or lead.count("「") > lead.count("」"):
        return False
    lead = lead.rstrip(_OPENING_MARKS)
    if lead.endswith(tuple('.!?。！？…)）"”—')) or label.lower().startswith(("my", "我的")):
        return True
    return label == "POSITION" and not lead.endswith(("'s", "’s", ":", "：", "的", "said", "wrote"))


def _is_closing(before: str, after: str) -> bool:
    """Nothing follows but the reason, on the same line or else on the next."""
    same_line, *later = after.split("\n")
    later = [line for line in later if line.strip()]
    if not later:
        return True
    leaves_a_quote = ">" in before.rpartition("\n")[2] and not later[0].lstrip().startswith(">")
    return len(later) == 1 and not _reason(same_line) and not leaves_a_quote and not _LINE.search(later[0])


def _reason(after: str) -> str:
    lead = _REASON_LEAD.match(after)
    reason = after[lead.end() if lead else 0 :].strip(" \t\r\n*_`")
    if reason.startswith(("(", "（")) and reason.endswith((")", "）")):
        return reason[1:-1]
    for opening, closing in ("[]", "【】", "()", "（）"):
        reason = reason if opening in reason else reason.removesuffix(closing)
    return reason


def _text_before(before: str) -> str:
    earlier, _, lead = before.rpartition("\n")
    if not _LINE_OPENING.fullmatch(lead):
        opening_marks = before[len(before.rstrip(_OPENING_MARKS + "—")) :]
        closing_marks = opening_marks.partition(" ")[0] if " " in opening_marks else ""
        return (before.removesuffix(opening_marks) + closing_marks).strip()
    text = _without_trailing_rules(earlier, keep="```")
    if text.count("```") % 2:  # The line had a fence of its own.
        text = text.rpartition("```")[0]
    return text.strip()


def _without_trailing_rules(text: str, keep: str | None = None) -> str:
    lines = text.split("\n")
    while lines and lines[-1].strip() != keep and not lines[-1].strip(" \t\r-*_=—─`>"):
        lines.pop()
    return "\n".join(lines)
