"""Finds the messages that the server may show in the web app, with `{}` for each part that varies."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from roundtable.language import language_of

ROOT = Path(__file__).parents[2]
_SOURCE = ("api", "db", "flows", "tasks", "roundtable")
# What these say goes to a model, a terminal or a page other than the app's, or is in both languages already.
_ELSEWHERE = (
    *("api/app.py", "api/metrics.py", "api/routes/stream.py", "api/web.py"),
    *("db/core/engines.py", "db/core/schema.py", "db/migrations/", "db/upkeep/metrics.py"),
    *("flows/deployments.py", "flows/roundtable.py", "flows/runtime/job_lookup.py", "flows/runtime/prefect_server/"),
    *("flows/runtime/recovery/decisions.py", "flows/runtime/worker/pool.py", "flows/runtime/notifier.py"),
    *("tasks/job/leader.py", "tasks/job/talk.py", "tasks/question/methods.py"),
    *("roundtable/documents/excerpts.py", "roundtable/sql/tables.py", "roundtable/report/restoring.py"),
    *("roundtable/worksheet/formulas.py", "roundtable/worksheet/prompts.py", "roundtable/worksheet/updating.py"),
    *("roundtable/worksheet/engine.py", "roundtable/worksheet/excel.py", "roundtable/worksheet/reading.py"),
    *("roundtable/report/content.py", "roundtable/router/prompts.py", "roundtable/router/replies.py"),
    *("roundtable/talk/replies/leader.py", "roundtable/talk/schemas.py", "roundtable/talk/speaking.py"),
    *(
        "roundtable/models/trial_prompts.py",
        "roundtable/process/logs.py",
        "roundtable/settings.py",
        "roundtable/tools/",
    ),
)
_NOT_SHOWING = re.compile(r"(_?log(ger)?|logging|get_run_logger\(\)|re)\.\w+|print|Unread|Field|Query|Header|Cancelled")
_SENTENCE = re.compile(r"(?=.* )(?=.*[a-z]{3})([A-Z`{]|\w+\.yaml).*\.( ?\{\})?")


def messages() -> dict[str, str]:
    """Each with the file that it stands in."""
    found: dict[str, str] = {}
    for path in sorted(path for folder in _SOURCE for path in (ROOT / folder).rglob("*.py")):
        if not (name := path.relative_to(ROOT).as_posix()).startswith(_ELSEWHERE):
            found |= dict.fromkeys(_within(ast.parse(path.read_bytes())), name)
    return found


def _within(node: ast.AST, *, is_raised: bool = False) -> Iterator[str]:
    """Whatever is a sentence, and whatever words an error is raised with."""
    match node:
        case ast.Expr(ast.Constant()) | ast.Assert() | ast.keyword("description" | "code"):
            return
        case ast.Dict(keys) if any(key and ast.unparse(key) in ("'zh'", "'description'") for key in keys):
            return
        case ast.Call(function) if _NOT_SHOWING.fullmatch(ast.unparse(function)):
            return
        case ast.Constant(str()) | ast.JoinedStr():
            parts = node.values if isinstance(node, ast.JoinedStr) else [node]
            text = "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in parts)
            is_message = _SENTENCE.fullmatch(text) or (is_raised and re.search("[a-z] | [a-z]", text))
            if is_message and language_of(text.partition("\n")[0]) == "en":
                yield text
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _within(child, is_raised=is_raised or isinstance(node, ast.Raise))
