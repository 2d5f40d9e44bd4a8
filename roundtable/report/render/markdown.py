"""The report as Markdown, for Prefect's artifact and for download.

A speaker's Markdown is written out afresh from its parse, so that nothing in it reaches past its own place.
"""

import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from roundtable.report.evidence.marking import NO_MARKS, Marks
from roundtable.report.prose import clip, parse, plain_text, printable, words_of
from roundtable.report.render.references import References
from roundtable.report.render.tables import risk_matrix, tables_of
from roundtable.report.render.templating import environment
from roundtable.report.render.worksheet import sheet_view
from roundtable.report.report import Report
from roundtable.report.words import tally, why_degraded, words_in

_MARKUP = re.compile(r"[\\`*\[\]|~#]|(?<![^\W_])_|_(?![^\W_])|!$")
_ENTITY_START = re.compile(r"&(?=#?\w+;)")
_BLOCK_START = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=[-+=>:]))", re.MULTILINE)
_WIDE_PUNCTUATION = re.compile(r"[^\x00-\x7f\w]")
_EMPHASIS = {"strong": "**", "em": "*", "s": "~~"}

_TEMPLATES = environment(autoescape=False)


def literal(text: str) -> str:
    """Plain text, on one line."""
    return _guard_line_starts(_escape(text).strip())


def _safe_address(address: str) -> str:
    return quote(address, safe=":/?#@!$&+,;=%")


def _safe_line(markdown: str, marks: Marks = NO_MARKS) -> str:
    """One line, for a table's cell or a list's item."""
    blocks = parse(markdown, marks)
    parts = (_inline(block.children, " ", marks) if block.children else literal(block.content) for block in blocks)
    return " ".join(filter(None, parts))


def safe_blocks(markdown: str, marks: Marks = NO_MARKS) -> str:
    tokens = parse(markdown, marks)
    for token in tokens:
        if token.type == "inline":
            token.content, token.children = _inline(token.children or [], "  \n", marks), None
    return _blocks(SyntaxTreeNode(tokens))


def _blocks(parent: SyntaxTreeNode) -> str:
    return "\n\n".join(filter(None, map(_block, parent.children)))


def _block(node: SyntaxTreeNode) -> str:
    match node.type:
        case "inline":
            return node.content
        case "heading":
            words = re.sub(r"(\\.)|\*", r"\1", _blocks(node)).strip()
            return words and f"**{words}**"
        case "fence" | "code_block":
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", node.content))])
            return f"{fence}\n{node.content.rstrip()}\n{fence}"
        case "blockquote":
            return "> " + _blocks(node).replace("\n", "\n> ")
        case "bullet_list" | "ordered_list":
            return "\n".join(map(_list_item, node.children))
        case "table":
            return _table(node)
        case "hr":
            return "___"
        case _:
            return _blocks(node)


def _list_item(item: SyntaxTreeNode) -> str:
    marker = f"{item.info}. " if item.info else "- "
    return marker + _blocks(item).replace("\n", "\n" + " " * len(marker))


def _table(table: SyntaxTreeNode) -> str:
    head, *body = [[_blocks(cell) for cell in row.children] for part in table.children for row in part.children]
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *body])


def _inline(tokens: Sequence[Token], line_break: str, marks: Marks) -> str:
    parts, address = [], ""
    for index, token in enumerate(tokens):
        if token.type == "link_open":
            address = _safe_address(str(token.attrs["href"]))
            parts.append("[")
        elif token.type == "link_close":
            parts.append(f"]({address})")
        elif token.type == "citation":
            parts.append(f"[{_escape(token.content)}](#{marks.source_anchor.format(token.meta['citation'])})")
        elif token.type.endswith("break"):
            parts.append(line_break)
        elif token.tag in _EMPHASIS:
            parts.append(_emphasis_mark(token, inside=tokens[index + token.nesting].content))
        else:
            parts.append(_span(token, marks))
    return _guard_line_starts(re.sub(r"(?m)^ +", "", "".join(parts)).strip())


def _emphasis_mark(token: Token, inside: str) -> str:
    """Other renderers need a space outside a mark that has Chinese punctuation inside, as in `**结论：**`."""
    mark = _EMPHASIS[token.tag]
    if token.nesting > 0:
        return f" {mark}" if _WIDE_PUNCTUATION.match(inside) else mark
    return f"{mark} " if _WIDE_PUNCTUATION.match(inside[-1:]) else mark


def _span(token: Token, marks: Marks) -> str:
    # Renderers disagree on where a code span with one of these ends, so it goes as text.
    if token.type == "code_inline" and not re.search(r"[`|<\[\\]", token.content):
        return f"`{token.content}`"
    return _escape(words_of(token, marks))


def _escape(text: str) -> str:
    one_line = re.sub(r"\s+", " ", text)
    return _MARKUP.sub(r"\\\g<0>", _ENTITY_START.sub("&amp;", one_line)).replace("<", "&lt;")


def _guard_line_starts(text: str) -> str:
    return _BLOCK_START.sub(r"\g<0>\\", text)


_TEMPLATES.filters.update(
    literal=literal, line=_safe_line, blocks=safe_blocks, address=_safe_address, plain_text=plain_text, clip=clip
)


def render_markdown(report: Report) -> str:
    return markdown_page(
        "page",
        report=report,
        why_degraded=why_degraded(report.fault, report.language),
        refs=References(report, by_heading=True),
        tables=tables_of(report.content),
        matrix=risk_matrix(report.content),
        sheet=sheet_view(report),
        tally=tally(report.vote, report.language),
        words=words_in(report.language),
    )


def markdown_page(template: str, **values: Any) -> str:
    return printable(_TEMPLATES.get_template(f"{template}.md.jinja").render(values)) + "\n"
