"""Tells the rest of a wrapped label from a row of its own, in a table whose lines no rule divides."""

import re
from collections.abc import Sequence
from itertools import pairwise

from roundtable.documents.pages.page import Text, is_figure, is_wide
from roundtable.documents.pages.spans import MARKER

Row = Sequence[Text]

_breaks_off = re.compile(r"(?:[,/&–，、-]|[(（][^()（）]*| (?:and|or|of|for|to|in|on|by|from|with|the|at|per))$").search
_is_item = re.compile(rf"(?!—\w)(?:{MARKER}) ?[^\W\d]").match
_CLOSER = 0.1  # In ems.
_FULL_LINE = 6  # In Chinese characters.


def wrapped_labels(rows: Sequence[Row]) -> set[int]:
    """The rows whose first span carries on that of the row above."""
    pairs = {at: pair for at, pair in enumerate(pairwise(rows), 1) if _may_wrap(*pair)}
    if not pairs:
        return set()
    least = min((_gap(*pair) for pair in pairwise(rows) if all(map(_has_figures, pair))), default=None)
    found = {
        at
        for at, (above, row) in pairs.items()
        if _reads_on(above[0].text, row[0].text) or (least is not None and _gap(above, row) < least - _CLOSER)
    }
    # Where some labels do wrap, so does one that has no room for the next word. Its figures stand as theirs do.
    on_top, below = (any(_has_figures(pairs[at][side]) for at in found) for side in (0, 1))
    edge = _right_edge(rows)
    for at, (above, row) in pairs.items():
        is_spaced = bool(found) and _gap(above, row) > max(_gap(*pairs[each]) for each in found) + _CLOSER
        # Chinese breaks anywhere, so its words seldom show which labels do.
        is_full = is_wide(above[0].text[-1]) and len(above[0].text) >= _FULL_LINE and not below
        may_wrap = ((on_top or is_full) and not _has_figures(row)) or (below and not _has_figures(above))
        if may_wrap and not is_spaced and above[0].right + _first_word(row[0]) > edge:
            found.add(at)
    return found


def _may_wrap(above: Row, row: Row) -> bool:
    line, rest = above[0], row[0]
    return (
        -0.5 * line.size < rest.left - line.left < 2.5 * line.size
        and _gap(above, row) < 0.6
        and line.is_bold == rest.is_bold
        and not (_has_figures(above) and _has_figures(row))
        and not (rest if _has_figures(above) else line).text.endswith((":", "："))  # That names a section.
        and not _is_item(rest.text)
    )


def _reads_on(line: str, rest: str) -> bool:
    return bool(_breaks_off(line)) or rest[0].islower() or rest[0] in "(（"


def _right_edge(rows: Sequence[Row]) -> float:
    """Of the labels, without the header's."""
    left = min(row[0].left for row in rows)
    firsts = (row[0] for row in rows if _has_figures(row) or len(row) == 1)
    return max((span.right for span in firsts if span.left < left + 4 * span.size), default=0)


def _has_figures(row: Row) -> bool:
    return any(is_figure(span.text) for span in row[1:])


def _gap(above: Row, row: Row) -> float:
    """In ems."""
    return (row[0].top - above[0].bottom) / row[0].size


def _first_word(line: Text) -> float:
    """About how wide it is, with the space before it."""
    if is_wide(line.text):
        return 0.9 * line.size
    return line.width * (len(line.text.split()[0]) + 1) / len(line.text)
