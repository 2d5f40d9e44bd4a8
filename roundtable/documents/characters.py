"""Makes text hold the characters that a person sees in it."""

import re
from unicodedata import normalize

# Unicode gives these radicals no decomposition, yet fonts draw each with the glyph of the character beside it.
_RADICALS = (
    "⺁厂⺂乛⺃乚⺄乙⺅亻⺆冂⺇几⺈刀⺉刂⺊卜⺋㔾⺌小⺍小⺎兀⺏尣⺐尢⺒巳⺓幺⺔彑⺕彐⺖忄⺗心⺘扌⺙攵⺛旡⺜日⺝月⺞歺⺠民⺡氵"
    "⺢氺⺣灬⺤爫⺥爫⺦丬⺧牛⺨犭⺩王⺪疋⺫罒⺬示⺭礻⺮竹⺯糹⺰纟⺱罓⺲罒⺶羊⺹耂⺺肀⺻聿⺼肉⺽臼⺾艹⺿艹⻀艹⻁虎⻂衤⻃覀⻄西"
    "⻅见⻆角⻈讠⻉贝⻊足⻋车⻌辶⻍辶⻎辶⻏阝⻐钅⻑長⻒镸⻓长⻔门⻖阝⻗雨⻘青⻙韦⻚页⻛风⻜飞⻝食⻟飠⻠饣⻡首⻢马⻣骨⻤鬼⻥鱼"
    "⻦鸟⻧卤⻨麦⻩黄⻪黾⻫斉⻬齐⻭歯⻮齿⻯竜⻰龙⻱龜⻲亀"
)
# NFKC on all text would also flatten 10⁶, ① and Chinese punctuation.
_DECOMPOSED = (
    (0x00A0, 0x00A0),  # No-break and typographic spaces.
    (0x2000, 0x200A),
    (0x202F, 0x202F),
    (0x2E80, 0x2FD5),  # Radicals.
    (0x3038, 0x303A),
    (0xF900, 0xFAD9),  # Compatibility ideographs.
    (0x2F800, 0x2FA1D),
    (0xFB00, 0xFB06),  # Ligatures.
)
_PLAIN = {
    **{chr(code): normalize("NFKC", chr(code)) for first, last in _DECOMPOSED for code in range(first, last + 1)},
    **dict(zip(_RADICALS[::2], _RADICALS[1::2], strict=True)),
    "⼾": "户",  # NFKC gives the traditional 戶, which is far the rarer.
    "\u2011": "-",
}
_UNPRINTABLE = r"\x00-\x08\x0e-\x1f\x7f\xad\u200b\u2060\ufeff\ud800-\udfff"
_RANGES = "".join(f"{chr(first)}-{chr(last)}" for first, last in _DECOMPOSED)
# One class comes first, which `re` scans for quickly. What follows it is the rest of a terminal's colour code.
_ODD = re.compile(rf"[{_UNPRINTABLE}{_RANGES}\u2011](?:(?<=\x1b)\[[0-9;]*m)?")


def clean(text: str) -> str:
    """Runs on all text of every format, each row of a long table too."""
    return _ODD.sub(lambda odd: _PLAIN.get(odd[0], ""), text)
