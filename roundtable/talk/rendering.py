"""Fills the prompt templates. What users and models wrote goes in as data, and cannot pose as our markup."""

import re
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

_PERSONA_CHARS = 400

# Our three tags, and the `<|im_start|>` kind, which a model's server may read as the start of a message.
_MARKUP = re.compile(r"<(?=[\s/]*+(?:agenda|turn|your_turn)\b|[|｜])", re.IGNORECASE)
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_HEADING = re.compile(r"^#.*", re.MULTILINE)


def render(name: str, *, small: bool, **values: Any) -> str:
    return _TEMPLATES.get_template(f"{'small' if small else 'full'}/{name}.jinja").render(values).strip()


def _defuse(value: object) -> str:
    return _MARKUP.sub("&lt;", str(value))


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _quoted(text: str) -> str:
    """Text that can end neither its line nor its quotation."""
    return '"' + _one_line(text).replace('"', "'") + '"'


def _first_paragraph(soul: str) -> str:
    """Users' souls often open with front matter or a heading, which say nothing of the persona."""
    prose = _HEADING.sub("", _FRONT_MATTER.sub("", soul)).strip() or soul
    return _one_line(re.split(r"\n\s*\n", prose)[0])[:_PERSONA_CHARS]


_TEMPLATES = Environment(
    loader=PackageLoader("roundtable.talk"),
    undefined=StrictUndefined,
    finalize=_defuse,  # Runs on every value, so that no template can forget it.
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    auto_reload=False,
)
_TEMPLATES.filters.update(one_line=_one_line, quoted=_quoted, first_paragraph=_first_paragraph)
