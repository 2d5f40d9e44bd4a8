"""Makes prompts from templates. What users and models wrote goes in as data, and cannot pose as our markup."""

import re

from jinja2 import Environment, PackageLoader, StrictUndefined

from roundtable.agents.agent import Agent
from roundtable.models.calls import Json, Prompt

_PERSONA_CHARS = 400

# Our tags, and the `<|im_start|>` kind, which a model's server may read as the start of a message.
_MARKUP = re.compile(
    r"<(?=[\s/]*+(?:agenda|document|worksheet|turn|ballots|your_turn|earlier_turns|report|guest_comment"
    r"|user_question|given_answer|found_source)\b|[|｜])",
    re.IGNORECASE,
)
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_HEADING = re.compile(r"^#.*", re.MULTILINE)


def prompt_templates(package: str) -> Environment:
    templates = Environment(
        loader=PackageLoader(package),
        undefined=StrictUndefined,
        finalize=defuse,  # Runs on every value, so that no template can forget it.
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    templates.filters.update(one_line=_one_line, quoted=quoted, first_paragraph=_first_paragraph)
    return templates


def user_message(content: str) -> Json:
    return {"role": "user", "content": content}


def spoken_by(agent: Agent, messages: list[Json]) -> Prompt:
    """The last message is for this call alone."""
    settings = agent.model_settings
    return Prompt(
        messages=messages, shared=len(messages) - 1, max_tokens=settings.max_tokens, temperature=settings.temperature
    )


def defuse(value: object) -> str:
    return _MARKUP.sub("&lt;", str(value))


def _one_line(text: str) -> str:
    return " ".join(text.split())


def quoted(text: str) -> str:
    """Text that can end neither its line nor its quotation."""
    return '"' + _one_line(text).replace('"', "'") + '"'


def _first_paragraph(soul: str) -> str:
    """Users' souls often open with front matter or a heading, which say nothing of the persona."""
    prose = _HEADING.sub("", _FRONT_MATTER.sub("", soul)).strip() or soul
    return _one_line(re.split(r"\n\s*\n", prose)[0])[:_PERSONA_CHARS]
