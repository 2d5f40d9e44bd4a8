"""The prompts of the rivals and of the judge."""

import re
from datetime import datetime
from pathlib import Path

from roundtable.models.calls import Prompt
from roundtable.prompting import prompt_templates, user_message

TEMPLATE_FOLDER = Path(__file__).with_name("templates")

_TEMPLATES = prompt_templates("benchmarks.quality")
_OUR_TAGS = re.compile(r"<(?=[\s/]*+(?:task|draft|critique|criteria|answer_[ab])\b)", re.IGNORECASE)
_TEMPLATES.filters["enclosed"] = lambda text: _OUR_TAGS.sub("&lt;", text)


def prompt_from(template: str, max_tokens: int | None = None, **values: object) -> Prompt:
    text = _TEMPLATES.get_template(f"{template}.jinja").render(today=datetime.now().astimezone().date(), **values)
    return Prompt([user_message(text)], max_tokens=max_tokens)
