"""Draws the race as SVG."""

import statistics
from html import escape

from benchmarks.performance.race import FIGURES, Samples

_WIDTH, _BAR, _ROW = 640, 440, 74
_SIDES = (("Roundtable", "#14594c"), ("Peer", "#a9a394"))


def chart(own: Samples, theirs: Samples) -> str:
    rows = "".join(
        _row(index * _ROW + 24, name, [statistics.median(side[name]) for side in (own, theirs)])
        for index, name in enumerate(FIGURES)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{len(FIGURES) * _ROW + 8}" '
        f'font-family="sans-serif" font-size="13" fill="#1d2321">\n'
        f'<title>Medians; shorter is better</title><rect width="100%" height="100%" fill="#fff"/>\n{rows}</svg>\n'
    )


def _row(top: int, name: str, medians: list[float]) -> str:
    parts = [f'<text x="12" y="{top}" font-weight="600">{escape(name)}</text>']
    for place, ((side, colour), median) in enumerate(zip(_SIDES, medians, strict=True)):
        y, length = top + 8 + place * 20, round(_BAR * median / max(medians))
        parts += [
            f'<text x="12" y="{y + 12}">{side}</text>',
            f'<rect x="100" y="{y}" width="{length}" height="15" rx="3" fill="{colour}"/>',
            f'<text x="{length + 108}" y="{y + 12}">{median:.2f}</text>',
        ]
    return "".join(parts) + "\n"
