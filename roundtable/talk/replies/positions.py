"""Takes the POSITION line off what a seat said."""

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
_OWN_ATTRIBUTION = re.compile(r"\bI (?:\w++ ){0,2}with:$|我(?:想|要)?(?:说|表示)[:：]$|that said:$", re.IGNORECASE)
_LABELLED_REASON = re.compile(r"[\s*_>-]*+(?:reason|理由|原因)[*_]*+[:：]", re.IGNORECASE)
_BARE_STANCE = re.compile(rf"[\s*_`]*+(?:I |我)?(?:{_ANY_STANCE})[*_`]*+ ?(?:$|[-–—.。:：\n])", re.IGNORECASE)
# A stance is read from its first word, and what follows may turn it: 支持不了, "agree to disagree", 同意反方的意见.
_TURNED: dict[Stance, re.Pattern[str]] = {
    "agree": re.compile(
        r"^(?:不[了起来]|与否|[^\s，,。:：—-]{1,12}的(?:意见|观点|看法|判断|担忧)|\s++to disagree"
        r"|\s++with (?!(?:the |this |that )?(?:leader|proposal|plan|summing|recommendation|it\b|this\b|that\b)))"
        r"|^\s*+\w[^\n]*?(?:反对|不同意|\b(?:oppose|object|disagree)\b)"
        r"|我(?:目前|仍然?|还是)?反对|\bI (?:oppose|object)\b",
        re.IGNORECASE,
    ),
    "object": re.compile(r"^\s*+(?:withdrawn|lifted|(?:意见)?已?(?:撤回|撤销))", re.IGNORECASE),
}
_CONDITION = re.compile(
    r"[\W_]*+(?:(?:but|however|only if|provided|on (?:the )?condition|subject to|as long as)\b"
    r"|但|不过|前提|条件是|只要)"
    r"|\s++if\b",
    re.IGNORECASE,
)
_RULE = " \t\r-*_=—─`>"
_OPENING_MARKS = " \t*_`[【(（"
_MOST_CANDIDATES = 40  # Each costs a pass over the text.


def split_position(text: str) -> tuple[str, Position | None]:
    """The text without its position line, and the position. With no such line the text is left as it is.

    The line counts wherever it stands, unless it is quoted, and the last one wins. One that contradicts itself
    states nothing, and an agreement on a condition is a reservation.
    """
    body = _without_trailing_rules(text)
    stated = (line for line in list(_LINE.finditer(body))[-_MOST_CANDIDATES:] if _is_stated(body, line))

    def rank(line: re.Match[str]) -> tuple[bool, int, int]:
        """A reason may name a position too, so of those on one line the first counts."""
        return not _is_set_off(body[: line.start()]), body.rfind("\n", 0, line.start()), -line.start()

    line = max(stated, key=rank, default=None)
    if line is None:
        return text, None
    reason, rest = _split_reason(body[line.end() :])
    stance = next(stance for stance in _STANCES if line[stance])
    same_line = body[line.end() :].partition("\n")[0]
    if stance in _TURNED and _TURNED[stance].search(same_line):
        return text, None
    position = Position(
        stance="reserve" if stance == "agree" and _CONDITION.match(same_line) else stance, reason=reason
    )
    before = body[: line.start()]
    if before.count("```") % 2:  # The fence that the line stood in goes with it.
        rest = rest.lstrip().removeprefix("```")
    if rest.strip():
        rest += text[len(body) :]
    left = "\n\n".join(filter(None, (_text_before(before), rest.strip())))
    return left or reason or text.strip(), position


def read_position(text: str) -> Position | None:
    """For a reply that is to be the position alone, and so may leave the label out."""
    return split_position(text)[1] or (split_position(f"POSITION: {text}")[1] if _BARE_STANCE.match(text) else None)


def _is_stated(body: str, line: re.Match[str]) -> bool:
    before, after = body[: line.start()], body[line.end() :]
    # Some models set their own last line off as a quotation. One that is followed by more is another's.
    is_quotation = _is_set_off(before) and bool(_split_reason(after)[1].strip())
    return not (is_quotation or _ECHO.match(after)) and _is_own(before, line["label"])


def _is_set_off(before: str) -> bool:
    return before.rpartition("\n")[2].lstrip().startswith(">")


def _is_own(before: str, label: str) -> bool:
    """It opens a line or a sentence, and is not another seat's line, quoted."""
    lead = before.rpartition("\n")[2]
    introduction = before.rstrip(_OPENING_MARKS + ">\r\n")[-40:]
    if _ATTRIBUTION.search(introduction) and not _OWN_ATTRIBUTION.search(introduction):
        return False
    if lead.count('"') % 2 or lead.count("“") > lead.count("”") or lead.count("「") > lead.count("」"):
        return False
    if _LINE_OPENING.fullmatch(lead):
        return True
    is_in_code = lead.count("`") % 2
    lead = lead.rstrip(_OPENING_MARKS)
    if lead.endswith(tuple('.!?。！？…)）"”—')) or label.lower().startswith(("my", "我的")):
        return True
    return label == "POSITION" and not is_in_code and not lead.endswith(("'s", "’s", ":", "：", "的", "said", "wrote"))


def _split_reason(after: str) -> tuple[str, str]:
    """The reason, and the lines that follow it. It is on the same line, or else directly beneath or labelled."""
    same_line, _, later = after.partition("\n")
    next_line, _, rest = later.lstrip("\r\n").partition("\n")
    is_beneath = not later.startswith(("\n", "\r")) and next_line.strip(_RULE) and not _LINE.search(next_line)
    if not _reason(same_line) and (is_beneath or _LABELLED_REASON.match(next_line)):
        return _reason(f"{same_line}\n{next_line}"), rest
    return _reason(same_line), later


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
    while lines and lines[-1].strip() != keep and not lines[-1].strip(_RULE):
        lines.pop()
    return "\n".join(lines)
