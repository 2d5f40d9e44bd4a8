"""Makes tokens of the figures, citations and corrections in parsed Markdown, for each format to draw its own way."""

import re
from bisect import bisect_right
from collections import deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from markdown_it.token import Token

from roundtable.citations import citations_in
from roundtable.figures.corrections import Correction
from roundtable.figures.measures import is_money
from roundtable.figures.mentions import Mention, figures_in
from roundtable.report.evidence.findings import Figure, FigureKey

_Span = tuple[int, int, Figure | int]  # A figure, or the number of a source.
_PIN = re.compile("\ue000(.)")  # Private characters, which carry a correction's place through the parser.
_FIRST_PIN = 0xF0000
_OTHER_CLAUSE = re.compile(r"[,;.!?] +\w|[，；。！？\n].*\w", re.DOTALL)
_CITATION_REACH = 60


@dataclass(frozen=True)
class Marks:
    figures: Mapping[FigureKey, Figure] = field(default_factory=dict)
    sources: Collection[int] = ()
    notes: Mapping[str, str] = field(default_factory=dict)  # What follows a figure or a wrong sum.
    source_anchor: str = "source-{}"
    corrections: Sequence[Correction] = ()

    def note_on(self, figure: Figure) -> str:
        kind = figure.origin if figure.found else "miscited" if figure.miscited else "unfound"
        return self.notes.get(kind or "", "")

    def pinned(self, markdown: str) -> str:
        """A correction quotes the Markdown as it was written, so its place is found before that is parsed."""
        for index, each in enumerate(self.corrections):
            whole_sum = rf"(?<![\d.]){re.escape(each.text)}(?![\d\ue000]|[.,]\d)"
            markdown = re.sub(whole_sum, rf"\g<0>{chr(0xE000)}{chr(_FIRST_PIN + index)}", markdown)
        return markdown

    def put_on(self, blocks: list[Token]) -> list[Token]:
        for block in blocks if self.corrections else ():
            block.content = _PIN.sub("", block.content)
            block.children = block.children and [part for each in block.children for part in self._unpinned(each)]
        if self.figures or self.sources:
            for block in blocks:
                if block.children:
                    block.children = list(_split(block.children, self._spans(block.children)))
        return blocks

    def _spans(self, tokens: Sequence[Token]) -> deque[_Span]:
        line = _line(tokens)
        cited = citations_in(line, self.sources)
        spans: list[_Span] = [(each.start, each.end, each.number) for each in cited if each.start < each.end]
        if self.figures:
            for key, at in _claimed(line, self.sources):
                # Earlier releases kept a figure by its text alone.
                if figure := self.figures.get(key) or self.figures.get((key[0], None, ())):
                    spans.append((at.start, at.end, figure))
        return deque(sorted(spans, key=lambda span: span[0]))

    def _unpinned(self, token: Token) -> Iterator[Token]:
        if token.type != "text":
            token.content = _PIN.sub("", token.content)
            yield token
            return
        for index, part in enumerate(_PIN.split(token.content)):
            if index % 2 == 0:
                yield _piece(token, part)
            elif 0 <= (number := ord(part) - _FIRST_PIN) < len(self.corrections):
                yield Token("correction", "", 0, content=self.notes["corrected"].format(self.corrections[number].shown))


NO_MARKS = Marks()


def figures_of(blocks: Sequence[Token], sources: Collection[int] = ()) -> Iterator[tuple[FigureKey, Mention]]:
    for block in blocks:
        yield from _claimed(_line(block.children or []), sources)


def _claimed(line: str, sources: Collection[int]) -> Iterator[tuple[FigureKey, Mention]]:
    mentions = [each for each in figures_in(line) if each.is_claim]
    cites = _cites(line, mentions, sources)
    for index, at in enumerate(mentions):
        yield (" ".join(line[at.start : at.end].split()), at.sign, tuple(sorted(cites.get(index, ())))), at


def _cites(line: str, mentions: Sequence[Mention], sources: Collection[int]) -> dict[int, set[int]]:
    """A citation is for the last figure in its clause, and for the last sum of money there."""
    cites: dict[int, set[int]] = {}
    ends = [each.end for each in mentions]
    for citation in citations_in(line, sources):
        last = bisect_right(ends, citation.start) - 1
        for index in range(last, -1, -1):
            if citation.start - ends[index] > _CITATION_REACH or _OTHER_CLAUSE.search(
                re.sub(r"[\[【][^\]】]*[\]】]?", "", line[ends[index] : citation.start])
            ):
                break
            if index == last or is_money(mentions[index].unit):
                cites.setdefault(index, set()).add(citation.number)
            if is_money(mentions[index].unit):
                break
    return cites


def _line(tokens: Sequence[Token]) -> str:
    return "".join(map(_words, tokens))


def _words(token: Token) -> str:
    """Emphasis takes no room, so that `**86.4** 万` is one figure."""
    if token.type in ("text", "code_inline"):
        return token.content
    return "" if token.nesting or token.type == "correction" else "\n"


def _split(tokens: Sequence[Token], spans: deque[_Span]) -> Iterator[Token]:
    """A figure that runs over an emphasis mark is marked up to there."""
    offset, links = 0, 0
    for token in tokens:
        words, done = _words(token), 0
        links += token.nesting if token.tag == "a" else 0
        while spans and spans[0][0] < offset + len(words):
            start, end, meaning = spans.popleft()
            figure = meaning if isinstance(meaning, Figure) else None
            if start - offset < done:
                continue
            may_link = token.type == "text" and not links and (figure or end <= offset + len(words))
            if may_link or (figure and not figure.found):
                yield _piece(token, words[done : start - offset])
                kind, done = "figure" if figure else "citation", end - offset
                yield Token(kind, "", 0, content=words[start - offset : done], meta={kind: meaning})
        yield _piece(token, words[done:]) if done else token
        offset += len(words)


def _piece(token: Token, content: str) -> Token:
    return Token(token.type, token.tag, 0, content=content) if content else Token("text", "", 0)
