"""What a paragraph's style says by its name alone. Word stores English names; other programs store their own."""

import re

_HEADING = re.compile(
    r"(?:heading|标题|標題|見出し|überschrift|titre|título|titolo|kop|заголовок) ?([1-9])"
    r"|([一二三四五])级标题|title|标题|標題"
)
_CONTENTS = re.compile(r"(?:toc|contents|目录|目錄) ?[1-9]")


def heading_level(name: str) -> int:
    if not (found := _HEADING.fullmatch(_plain(name))):
        return 0
    return "一二三四五".index(found[2]) + 1 if found[2] else int(found[1] or 1)


def is_contents(name: str) -> bool:
    return bool(_CONTENTS.fullmatch(_plain(name)))


def _plain(name: str) -> str:
    return name.partition(",")[0].strip().lower()  # Aliases follow a comma.
