"""Symbol fonts draw other signs in the places of letters. Files store those letters, or the same from U+F000 up."""

import re

_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
_FONTS = {
    "symbol": (
        _LETTERS + '"$-@\\^~\xa2\xa3\xa5\xa7\xa8\xab\xac\xad\xae\xaf\xb2\xb3\xb4\xb5\xb6\xb7\xb8\xb9\xba\xbb\xbc'
        "\xc6\xc7\xc8\xce\xd0\xd2\xd3\xd4\xd5\xd6\xd7\xdb\xde\xe2\xe3\xe4\xe5\xf2",
        "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖαβχδεφγηιϕκλμνοπθρστυϖωξψζ∀∃−≅∴⊥∼′≤∞♣♦↔←↑→↓″≥×∝∂•÷≠≡≈…∅∩∪∈∠®©™∏√⋅⇔⇒®©™∑∫",
    ),
    "wingdings": (
        "\xa8opqr\xfe\xfdx\xfc\xfblmnuv\xa1\xa4\xa5\xa7\x9f\xab\xd8\xdf\xe0\xe1\xe2\xe7\xe8\xe9\xea\xf0JKLCD(*F"
        + "".join(map(chr, (*range(0x81, 0x8B), *range(0x8C, 0x96)))),
        "☐☐☐☐☐☑☒☒✓✗●○■◆❖○◉◉▪•★➢←→↑↓←→↑↓⇨☺😐☹👍👎☎✉☞①②③④⑤⑥⑦⑧⑨⑩❶❷❸❹❺❻❼❽❾❿",
    ),
    "wingdings 2": ("\xa3*05RSTQPOV\x97\x98\x99\xa2jklmnopqrs", "☐☐☐☐☑☒☒☒✓✗⊗●●○■①②③④⑤⑥⑦⑧⑨⑩"),
    "wingdings 3": ("pqtu\x81\x82fghi", "▲▼◀▶▲▼←→↑↓"),
    "webdings": ("acrgn", "✓☐✗■●"),
}
_SIGNS = {
    font: {ord(letter) + start: sign for letter, sign in zip(*pair, strict=True) for start in (0, 0xF000)}
    for font, pair in _FONTS.items()
}
_SIGNS["symbol"] |= {0xF000 + code: chr(code) for code in b" !#%&()+,./0123456789:;<=>?[]_{|}\xb0\xb1"}
_FONT_LOST = {code: _SIGNS["wingdings"][code] for code in (0xF0A8, 0xF0FB, 0xF0FC, 0xF0FD, 0xF0FE)}  # Boxes and ticks.
_PRIVATE = re.compile("[\uf020-\uf0ff]")


def in_unicode(text: str, font: str) -> str:
    if signs := _SIGNS.get(font.lower()):
        return _PRIVATE.sub("\ufffd", text.translate(signs).replace("\uf020", " "))
    return text.translate(_FONT_LOST) if _PRIVATE.search(text) else text


def bullet(text: str, font: str) -> str:
    """Only a box, a tick or a cross says something as a bullet."""
    sign = in_unicode(text, font).strip()
    return sign if sign in ("☐", "☑", "☒", "□", "✓", "✔", "✗", "✘") else "-"


def box(is_ticked: bool) -> str:
    return "☒" if is_ticked else "☐"
