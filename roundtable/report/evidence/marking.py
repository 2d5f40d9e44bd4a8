"""Makes tokens of the figures and citations in parsed Markdown, for each format to draw its own way."""

from collections import deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from markdown_it.token import Token

from roundtable.citations import citations_in
from roundtable.report.evidence.figures import Mention, figures_in
from roundtable.report.evidence.findings import Figure

_Span = tuple[int, int, Figure | int]  # A figure, or the number of a source.


@dataclass(frozen=True)
class Marks:
    figures: Mapping[str, Figure] = field(default_factory=dict)
    sources: Collection[int] = ()
    doubt: str = ""  # What follows a figure that was not found.
    source_anchor: str = "source-{}"

    def put_on(self, blocks: list[Token]) -> list[Token]:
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
            spans += [(at.start, at.end, self.figures[text]) for text, at in _claimed(line) if text in self.figures]
        return deque(sorted(spans, key=lambda span: span[0]))


NO_MARKS = Marks()


def figures_of(blocks: Sequence[Token]) -> Iterator[tuple[str, Mention]]:
    for block in blocks:
        yield from _claimed(_line(block.children or []))


def _claimed(line: str) -> Iterator[tuple[str, Mention]]:
    return ((" ".join(line[at.start : at.end].split()), at) for at in figures_in(line) if at.is_claim)


def _line(tokens: Sequence[Token]) -> str:
    return "".join(map(_words, tokens))


def _words(token: Token) -> str:
    """Emphasis takes no room, so that `**86.4** 万` is one figure."""
    return token.content if token.type in ("text", "code_inline") else "" if token.nesting else "\n"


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
