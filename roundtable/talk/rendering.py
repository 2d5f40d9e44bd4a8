"""Fills the talk's prompt templates."""

from typing import Any

from roundtable.prompting import prompt_templates

_TEMPLATES = prompt_templates("roundtable.talk")


def render(name: str, *, small: bool, **values: Any) -> str:
    return _TEMPLATES.get_template(f"{'small' if small else 'full'}/{name}.jinja").render(values).strip()
