"""Parses the Markdown that models and users write: no HTML, and links to the web alone."""

import re
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token

_CJK = re.compile(r"[\u2e80-\u9fff\uff00-\uffef]")


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802
        return url.lower().startswith(("http://", "https://"))


def _emphasis_beside_chinese(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space after `**结论：**`, and Chinese has no spaces."""
    start, known = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start], state.src[state.pos : state.pos + 1]
    if state.src[start] == "*" and _CJK.search(before + after):
        for delimiter in state.delimiters[known:]:
            delimiter.open, delimiter.close = bool(after.strip()), bool(before.strip())
    return True


def parser() -> MarkdownIt:
    # With references on, a line such as `[1]: https://…` would vanish from the record.
    markdown = _Parser("js-default", {"breaks": True, "maxNesting": 40}).disable(["reference", "lheading"])
    markdown.inline.ruler.at("emphasis", _emphasis_beside_chinese)
    return markdown


_PARSER = parser()


def plain_text(markdown: str) -> str:
    """The words on one line, with no markup. Headings and tables would not read as sentences there."""
    tokens = _PARSER.parse(markdown)
    paragraphs = [token for opening, token in pairwise(tokens) if opening.type == "paragraph_open"]
    blocks = ("".join(map(_words_of, block.children or [block])) for block in paragraphs or tokens)
    return " ".join(" ".join(blocks).split())


def clip(text: str, length: int) -> str:
    line = " ".join(text.split())
    if len(line) <= length:
        return line
    return re.sub(r" [!-~]{0,20}$", "", line[: length - 1]) + "…"


def _words_of(token: Token) -> str:
    return " " if token.type.endswith("break") else token.content
