"""Tells which words belong together on a line, and which are in different cells or columns."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from roundtable.documents.pages.page import Shelves, Text, around, is_figure, is_wide

Chain = list[Text]

_is_unit = re.compile(r"[元万亿千年月日天个人件次米吨平%]").match


def chains_of(words: Iterable[Text]) -> list[Chain]:
    """First in the order of drawing, which keeps columns apart, and then by place, as that order may be any."""
    lines: list[list[Chain]] = []
    for word in words:
        last = lines[-1][-1][-1] if lines else None
        if last and _follows(last, word):
            lines[-1][-1].append(word)
        elif last and word.left > last.right and abs(word.y - last.y) < 1:
            lines[-1].append([word])
        else:
            lines.append([[word]])
    joined: list[Chain] = []
    shelves: Shelves[Chain] = Shelves()
    for chain in sorted(_with_justified_whole(lines), key=lambda each: each[0].left):
        if host := next((each for each in shelves.near(chain[0].y) if _continues(each, chain[0])), None):
            host += chain
        else:
            joined.append(chain)
            shelves.put(chain[0].y, chain)
    return _with_cells_parted(_with_widest_parted(joined, shelves), shelves)


def is_twin(one: Text, other: Text) -> bool:
    """Drawn over itself, to look bold."""
    return one.text == other.text and abs(one.left - other.left) < min(0.15 * one.size, one.width / 2)


def _follows(last: Text, word: Text) -> bool:
    size = max(last.size, word.size)
    reach = 1.1 if word.is_spaced else 0.65
    return (
        -0.6 * size < word.left - last.right < reach * size
        and word.left > last.left - 0.1 * size
        and last.overlap_down(word) > 0.4 * min(last.size, word.size)
        and last.field_name is word.field_name is None
    )


def _continues(chain: Chain, word: Text) -> bool:
    """Or lies within it: in a gap that was left for it, or over its twin."""
    if _follows(chain[-1], word):
        return True
    if word.left > chain[-1].right or word.field_name is not None or abs(word.y - chain[0].y) > 0.4 * word.size:
        return False
    return all(each.overlap_across(word) < 0.3 * word.width or is_twin(each, word) for each in chain)


def _with_justified_whole(lines: Sequence[list[Chain]]) -> Iterator[Chain]:
    """A justified line has gaps as wide as a table's, but they are even, and it ends where the line beside it does."""
    for at, line in enumerate(lines):
        gaps = [after[0].left - before[-1].right for before, after in pairwise(line)]
        if gaps and max(gaps) - min(gaps) < 1 and not any(word.field_name is not None for word, *_ in line):
            last = line[-1][-1]
            are_words = all(b.left - a.right < 0.15 * a.size for chain in line for a, b in pairwise(chain))
            beside = [each for each in lines[max(0, at - 2) : at + 3] if abs(each[-1][-1].right - last.right) < 1]
            is_prose = any(len(each) == 1 and each[0][0].left < line[0][-1].right for each in beside)
            is_lower = sum(chain[0].text[0].islower() for chain in line) >= 2 and len(line) > 3
            if are_words and (is_prose or is_lower) and not all(is_figure(chain[0].text) for chain in line[1:]):
                yield [word for chain in line for word in chain]
                continue
        yield from line


def _with_widest_parted(chains: list[Chain], shelves: Shelves[Chain]) -> list[Chain]:
    """The widest cells of a tight table are as close as words are, but no space was written between them."""
    gaps = [
        (chain, at)
        for chain in chains
        for at, (last, word) in enumerate(pairwise(chain), 1)
        if not word.is_spaced and word.left - last.right > 0.2 * word.size
    ]
    writes_spaces = 4 * sum(word.is_spaced for chain in chains for word in chain) > len(gaps)  # TeX writes none.
    for chain, at in reversed(gaps):
        last, word = chain[at - 1 : at + 1]
        if at == len(chain) - 1 and is_figure(word.text):
            is_cell = (writes_spaces and is_figure(last.text)) or _is_in_a_column(chain, at, shelves, of_figures=True)
        else:
            is_title = at == 1 and is_figure(last.text) and word.text[0].isalpha()  # After its section's number.
            may_part = writes_spaces and not (is_title or is_wide(last.text) or is_wide(word.text))
            is_cell = may_part and _is_in_a_column(chain, at, shelves, of_figures=False)
        if is_cell:
            chains.append(chain[at:])
            shelves.put(word.y, chains[-1])
            del chain[at:]
    return chains


def _is_in_a_column(chain: Chain, at: int, shelves: Shelves[Chain], *, of_figures: bool) -> bool:
    """Of its words from `at` on. A row near it has a cell in line with them, and another under those before them."""
    part = around(chain[at:])
    near = [each for step in (-45, -15, 15, 45) for each in shelves.near(part.y + step) if abs(each[0].y - part.y) > 4]
    before = [each[0].y for each in near if chain[0].left < each[-1].right < part.left]
    cells = (around(each) for each in near if not of_figures or (len(each) == 1 and is_figure(each[0].text)))
    return any(
        cell.left > chain[at - 1].right
        and min(abs(cell.left - part.left), abs(cell.x - part.x), abs(cell.right - part.right)) < 0.5
        and any(abs(cell.y - y) < 1 for y in before)
        for cell in cells
    )


def _with_cells_parted(chains: list[Chain], shelves: Shelves[Chain]) -> list[Chain]:
    """In a printed sheet, a figure that is set to the right all but touches the text of the next cell."""
    seams: dict[int, list[tuple[Chain, int]]] = defaultdict(list)
    for chain in chains:
        first = chain[0]
        at = next((at for at, word in enumerate(chain) if word.text.strip("0123456789,.-%$£€¥()")), 0)
        if not at or chain[at].is_spaced or _is_unit(chain[at].text) or not any(map(str.isdigit, first.text)):
            continue
        is_inner = any(each[-1].right < first.left and abs(each[0].y - first.y) < 4 for each in shelves.near(first.y))
        if is_inner and chain[at].left - chain[at - 1].right > 0.05 * first.size:
            seams[round(chain[at].left / 2)].append((chain, at))
    for aligned in seams.values():
        for chain, at in aligned if len({chain[at].text for chain, at in aligned}) > 1 else ():
            chains.append(chain[at:])
            del chain[at:]
    return chains
