"""Joins words into spans, and spans into rows and lines."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import median_low
from unicodedata import normalize

from roundtable.documents.characters import clean
from roundtable.documents.pages.chains import chains_of, is_twin
from roundtable.documents.pages.page import (
    ASCENT,
    CHECKED,
    UNCHECKED,
    Box,
    Shelves,
    Text,
    around,
    is_figure,
    is_wide,
    usual_size,
)

BULLETS = "•◦▪▫■●○◆◇►▶➢‣·*–—-"
MARKER = (
    rf"[{BULLETS}]|\(?(?:\d{{1,3}}|[a-zA-Z]|[ivx]{{2,5}})[.)]"
    rf"|[1-9]\d?(?:\.\d{{1,2}})+\.?(?! ?[a-z\d%万亿元])|[①-⑳]|\d{{1,2}}、"
    r"|[(（][\d一二三四五六七八九十]{1,3}[)）]|[一二三四五六七八九十]{1,3}、|第[\d一二三四五六七八九十百零〇]+[条條章节節]"
)
_is_marker = re.compile(MARKER).fullmatch
_is_wide_stop = re.compile(r"[\u3001-\u303f\uff01-\uff0f\uff1a-\uff1f“”‘’]").match
_LEADER = re.compile(r" ?(?:[.·…] ?){7,}")
_ACCENTS = dict(zip("¨´ˆ˜", "\u0308\u0301\u0302\u0303", strict=True))
_LOOSE_ACCENT = re.compile(r"([¨´ˆ˜])([aeiouAEIOU])")  # TeX draws one over its letter.
_RAISED = dict(zip("0123456789+-−–=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ", strict=True))
_LOWERED = dict(zip("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎", strict=True))
_READS_WELL_FLAT = re.compile(r"st|nd|rd|th|TM|\W+|\[.*\]")


def spans_of(words: Iterable[Text]) -> list[Text]:
    return [span for chain in chains_of(words) if (span := _span(chain)).text]


def rows_of(spans: Iterable[Text]) -> list[list[Text]]:
    """From the top, each from the left."""
    rows: list[list[Text]] = []
    for span in sorted(spans, key=lambda each: each.y):
        if rows and span.y - rows[-1][0].y < 0.45 * max(span.size, rows[-1][0].size):
            rows[-1].append(span)
        else:
            rows.append([span])
    return [sorted(row, key=lambda each: each.left) for row in rows]


def line_of(row: Sequence[Text]) -> Text:
    if len(row) == 1:
        return row[0]
    is_spread = all(len(span.text) == 1 and is_wide(span.text) for span in row)  # As 合 同 is in a title.
    text = ("" if is_spread else " ").join(span.text for span in row).replace("~~ ~~", " ")
    name = next((span.field_name for span in row if span.field_name is not None), None)
    is_bold = all(span.is_bold for span in row if not _is_marker(span.text))
    return Text(*around(row).edges, text, usual_size(row), is_bold and row[-1].is_bold, field_name=name)


def with_markers_joined(spans: Iterable[Text]) -> list[Text]:
    """A list's markers, a form's check boxes and the currency signs of accounts stand apart, yet are no column."""
    joined: list[Text] = []
    for row in rows_of(spans):
        for at, span in enumerate(row):
            if at and _is_sign_of(joined[-1], span):
                joined[-1] = replace(line_of([joined[-1], span]), text=joined[-1].text + span.text)
            elif at and _marks(joined[-1], span, is_all=len(row) == 2):
                joined[-1] = line_of([joined[-1], span])
            else:
                joined.append(span)
    return joined


def with_rivers_closed(spans: Iterable[Text], widest: float) -> list[Text]:
    """A justified line's wide gaps, of up to `widest` ems, are told from a gutter by how few rows they run through."""
    rows, joined = rows_of(spans), []
    for at, row in enumerate(rows):
        joined.append(row[0])
        for before, span in pairwise(row):
            are_words = not any(is_wide(each.text) or is_figure(each.text) for each in (before, span))
            gap = Box(before.right, span.top, span.left, span.bottom)
            if (
                are_words
                and gap.width < widest * span.size
                and _is_river(gap, rows[max(0, at - 8) : at][::-1], rows[at + 1 : at + 9])
            ):
                joined[-1] = line_of([joined[-1], span])
            else:
                joined.append(span)
    return joined


def _is_river(gap: Box, above: Sequence[Sequence[Text]], below: Sequence[Sequence[Text]]) -> bool:
    em, ends, is_blocked = gap.height, [], False
    left, right = gap.left, gap.right
    for rows in (above, below):
        y = gap.y
        for row in (each for each in rows if any(span.overlap_across(gap) > -3 * em for span in each)):
            edges = [left, *(edge for span in row for edge in (span.left, span.right)), right]
            free = ((max(left, a), min(right, b)) for a, b in zip(edges[::2], edges[1::2], strict=True))
            start, end = max(free, key=lambda each: each[1] - each[0])
            if abs(row[0].y - y) > 3.5 * em:
                break
            if end - start < 0.6 * em:
                is_blocked |= abs(row[0].y - y) < 1.9 * em
                break
            left, right, y = start, end, row[0].y
        ends.append(y)
    return is_blocked and ends[1] - ends[0] < 2.2 * em


def strike(words: Sequence[Text], rules: Sequence[Box]) -> None:
    """Marks the words that a horizontal rule runs through. One that runs far past them is a chart's or a table's."""
    shelves: Shelves[Text] = Shelves()
    for word in words if rules else ():
        shelves.put(word.y, word)
    for rule in rules:
        crossed = [
            word
            for word in shelves.near(rule.y)
            if 0.27 < (rule.y - word.top) / word.size < 0.69 and rule.overlap_across(word) > 0.55 * word.width
        ]
        is_text = any(char.isalnum() and char != "一" for word in crossed for char in word.text)
        if is_text and around(crossed).width > 0.7 * rule.width - crossed[0].size:
            for word in crossed:
                word.is_struck = True


def _is_sign_of(before: Text, after: Text) -> bool:
    if before.text in tuple("$£€¥￥"):
        return is_figure(after.text) is not None and after.text[0] not in "$£€¥￥"
    return after.text in ("%", ")", ")%") and before.text[-1].isdigit() and after.left - before.right < 2 * after.size


def _marks(marker: Text, span: Text, is_all: bool) -> bool:
    if span.left - marker.right > 3.5 * span.size or not any(map(str.isalpha, span.text)):
        return False
    is_sign = marker.text in (CHECKED, UNCHECKED, *BULLETS[:-3])
    return is_sign or (is_all and _is_marker(marker.text) is not None)


def _span(chain: list[Text]) -> Text:
    words: list[Text] = []
    for word in sorted(chain, key=lambda each: each.left):
        if words and is_twin(words[-1], word):
            words[-1] = replace(words[-1], is_bold=True)
        else:
            words.append(word)
    size = usual_size(words)
    if (largest := max(word.size for word in words)) < 1.9 * size:  # Any larger is a drop capital.
        size = largest if largest > 1.15 * size else size
    main = next(word for word in words if word.size == size)
    text = _LOOSE_ACCENT.sub(_accented, _LEADER.sub(" … ", clean(_written(words, main)))).strip()
    is_bold = sum(len(word.text) for word in words if word.is_bold) > 0.9 * sum(len(word.text) for word in words)
    return Text(words[0].left, main.top, words[-1].right, main.bottom, text, size, is_bold, field_name=main.field_name)


def _accented(loose: re.Match[str]) -> str:
    return normalize("NFC", loose[2] + _ACCENTS[loose[1]])


def _written(words: Sequence[Text], main: Text) -> str:
    parts: list[str] = []
    last: Text | None = None
    tracking = _tracking(words)
    for (is_struck, shift), run in groupby(words, lambda word: (word.is_struck, _shift(word, main))):
        text = ""
        for word in run:
            text += f" {word.text}" if last and _is_apart(last, word, tracking) else word.text
            last = word
        bare = _scripted(text.lstrip(), shift) if shift else text.lstrip()
        parts.append(" " * text.startswith(" ") + (f"~~{bare}~~" if is_struck else bare))
    return "".join(parts).replace("~~~~", "")


def _is_apart(last: Text, word: Text, tracking: float) -> bool:
    gap = (word.left - last.right) / max(last.size, word.size)
    if word.is_spaced:
        return gap > 0.05
    if is_wide(last.text[-1]) or is_wide(word.text):
        return gap - tracking > 0.16 and not _is_wide_stop(last.text[-1]) and not _is_wide_stop(word.text)
    return gap > 0.16


def _tracking(words: Sequence[Text]) -> float:
    """Chinese is stretched to fill a line, or a title."""
    gaps = [(b.left - a.right) / b.size for a, b in pairwise(words) if is_wide(a.text) and is_wide(b.text)]
    return max(0, median_low(gaps)) if gaps else 0


def _shift(word: Text, main: Text) -> int:
    """1 for a superscript, and -1 for a subscript."""
    if word.top == main.top:
        return 0
    rise = (main.top + ASCENT * main.size - word.top - ASCENT * word.size) / main.size
    if word.size > 0.9 * main.size or is_wide(word.text):
        return 0
    return 1 if rise > 0.18 else -1 if rise < -0.07 else 0


def _scripted(text: str, shift: int) -> str:
    forms = _RAISED if shift > 0 else _LOWERED
    if set(text) <= {*forms, ",", " "}:
        return "".join(forms.get(char, char) for char in text)
    if _READS_WELL_FLAT.fullmatch(text):
        return text
    return ("^" if shift > 0 else "_") + (text if len(text) == 1 else f"({text})")
