"""Changes YAML that a user wrote, and keeps its comments, order and quotes."""

import re
from difflib import SequenceMatcher
from io import StringIO
from typing import Any

import yaml
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scalarstring import DoubleQuotedScalarString


def round_trip() -> YAML:
    editor = YAML()
    editor.preserve_quotes, editor.width = True, 4096
    editor.indent(mapping=2, sequence=4, offset=2)
    return editor


def rewritten(text: str, content: dict[str, Any]) -> str:
    """`text`, changed only as far as it takes to read as `content`."""
    try:
        document = round_trip().load(text) or {}
        _update(document, yaml.safe_load(text) or {}, content)
        new = dumped(document, text)
        if (yaml.safe_load(new) or {}) == content:
            return new
    except (YAMLError, yaml.YAMLError):
        pass
    # A key that stands twice, say, or one that comes from an anchor.
    return _with_comments_of(text, yaml.safe_dump(content, allow_unicode=True, sort_keys=False))


def dumped(document: Any, original: str) -> str:
    """Of a document that `round_trip` loaded from `original`."""
    output = StringIO()
    round_trip().dump(document, output)
    return _with_comments_of(original, output.getvalue())


def _update(mapping: Any, old: dict[str, Any], new: dict[str, Any]) -> None:
    for key in old.keys() - new.keys():
        mapping.pop(key, None)
    for key, value in new.items():
        if isinstance(value, dict) and isinstance(old.get(key), dict) and key in mapping:
            _update(mapping[key], old[key], value)
        elif key not in old or old[key] != value:
            mapping[key] = _quoted(value)


def _quoted(value: Any) -> Any:
    """Where the reader, which follows YAML 1.1, would take a bare `no` for something else."""
    if isinstance(value, list):
        return [_quoted(each) for each in value]
    is_unsafe = isinstance(value, str) and yaml.safe_dump(value, allow_unicode=True, width=4096)[0] in "'\""
    return DoubleQuotedScalarString(value) if is_unsafe else value


def _with_comments_of(old: str, new: str) -> str:
    """ruamel.yaml drops the comments beside and beneath a value that goes. Each is put back on a line of its own."""
    kept, lost = list(_comments(new).values()), {}
    for number, comment in _comments(old).items():
        if comment in kept:
            kept.remove(comment)
        else:
            lost[number] = comment
    if not lost:
        return new
    lines, merged = new.rstrip("\n").split("\n"), []
    for _, start, end, new_start, new_end in SequenceMatcher(
        None, old.split("\n"), lines, autojunk=False
    ).get_opcodes():
        merged += [lost[number] for number in range(start, end) if number in lost] + lines[new_start:new_end]
    in_place = "\n".join([*merged, ""])
    try:
        if yaml.safe_load(in_place) == yaml.safe_load(new):
            return in_place
    except yaml.YAMLError:
        pass
    return "\n".join([*lost.values(), new])  # Their place is now inside a text of several lines.


def _comments(text: str) -> dict[int, str]:
    """By line."""
    masked = list(text)
    for token in yaml.scan(text):
        if isinstance(token, yaml.ScalarToken):
            start, end = token.start_mark.index, token.end_mark.index
            if token.style in ("|", ">"):
                start += len(text[start:end].partition("\n")[0])  # A comment may follow the sign.
            masked[start:end] = text[start:end].replace("#", " ")
    found = (re.search("#.*", line) for line in "".join(masked).split("\n"))
    return {number: comment[0].rstrip() for number, comment in enumerate(found) if comment}
