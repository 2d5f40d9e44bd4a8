"""Parses the Markdown that models and users write: no HTML, and links to the web alone."""

import re
from collections import Counter
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token

from roundtable.report.evidence.marking import NO_MARKS, Marks

_CJK = re.compile(r"[\u2e80-\u9fff\uff00-\uffef]")
# As in 3*4*5, 单价*数量 or 2**10, whose stars emphasis would swallow. `web/src/ui/formulas.ts` has the same.
_TIMES = re.compile(r"(?<=[^\W_]|[)）%])\*(?=[^\W_]|[(（])|(?<=\d)\*\*(?=\d)|(?<=\d\*)\*(?=\d)")
# XML forbids most of these, a terminal obeys some, and the bidirectional ones turn the text after them around.
UNPRINTABLE = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802
        return url.lower().startswith(("http://", "https://"))


def _emphasis_beside_chinese(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space after `**结论：**`, and Chinese has no spaces."""
    if _TIMES.match(state.src, state.pos):
        return False
    start, known = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start], state.src[state.pos : state.pos + 1]
    if state.src[start] == "*" and _CJK.search(before + after):
        for delimiter in state.delimiters[known:]:
            delimiter.open, delimiter.close = bool(after.strip()), bool(before.strip())
    return True


def _flatten_emphasis(state: StateCore) -> None:
    """Bold within bold adds nothing, and could nest deeper than a reader of the page recurses."""
    for block in state.tokens:
        depth: Counter[str] = Counter()
        kept = []
        for token in block.children or []:
            before = depth[token.tag]
            depth[token.tag] += token.nesting
            if not token.nesting or 0 in (before, depth[token.tag]):
                kept.append(token)
        block.children = kept or block.children


def parser() -> MarkdownIt:
    # With references on, a line such as `[1]: https://…` would vanish from the record.
    markdown = _Parser("js-default", {"breaks": True, "maxNesting": 40}).disable(["reference", "lheading"])
    markdown.inline.ruler.at("emphasis", _emphasis_beside_chinese)
    markdown.core.ruler.push("flatten_emphasis", _flatten_emphasis)
    return markdown


_PARSER = parser()


def parse(markdown: str, marks: Marks = NO_MARKS) -> list[Token]:
    return marks.put_on(_PARSER.parse(printable(marks.pinned(markdown))))


def printable(text: str) -> str:
    return UNPRINTABLE.sub(lambda control: " " if control[0].isspace() else "\ufffd", text)


def plain_text(markdown: str, marks: Marks = NO_MARKS) -> str:
    """The words on one line, with no markup. Headings and tables would not read as sentences there."""
    tokens = parse(markdown, marks)
    paragraphs = [token for opening, token in pairwise(tokens) if opening.type == "paragraph_open"]
    blocks = ("".join(words_of(token, marks) for token in block.children or [block]) for block in paragraphs or tokens)
    return " ".join(" ".join(blocks).split())


def clip(text: str, length: int) -> str:
    line = " ".join(text.split())
    if len(line) <= length:
        return line
    return re.sub(r" [!-~]{0,20}$", "", line[: length - 1]) + "…"


def words_of(token: Token, marks: Marks) -> str:
    if token.type == "figure":
        return token.content + marks.note_on(token.meta["figure"])
    return " " if token.type.endswith("break") else token.content
