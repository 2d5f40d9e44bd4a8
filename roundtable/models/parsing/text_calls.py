"""Finds the leader's tool calls where a model wrote them into its text."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from roundtable.models.parsing.lenient_json import JSON_OPENING, json_at, json_spans, read_json

DISPATCH = "agent_orchestration"
ASK = "ask_clarification"
TOOL_NAME = r"(?:agent\\?_orchestration|ask\\?_clarification)"
SEAT_KEYS = ("agent_name", "agentName", "agent_id", "agentId", "agent", "seat")


class Call(NamedTuple):
    name: str
    arguments: dict[str, Any] | None  # None where they cannot be read.


class _Found(NamedTuple):
    end: int
    calls: list[Call] | None  # None where the text up to `end` is no call after all, and stays.
    said: str = ""


_UNREADABLE = Call("", None)
_POSITIONAL = {DISPATCH: ("agent_name", "task"), ASK: ("question", "options")}
_NAME_KEYS = ("name", "tool", "tool_name", "function", "action")
_ARGUMENT_KEYS = ("arguments", "parameters", "args", "input", "action_input")
_WRAPPER_KEYS = ("tool_calls", "tool_call", "function_call", "function")
_QUESTION_KEYS = {"question", "options", "context", "clarification_type"}

_DSML = r"(?:[|｜]{1,2}DSML[|｜]{1,2}\s?)?"
_QUOTED = r'''"""(?:(?!""").)*+"""|"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|“[^“”]*+”'''
_GAP = r"(?:[ \t]|\\\r?\n)"
_WORD = re.compile(rf"""(?:{_QUOTED})(?![\w"'])|[^\s"'“`\\][^\s`]*+""", re.DOTALL)
_FLAG = re.compile(
    rf"[\s\\]++--([\w-]++)=?{_GAP}*+((?<!options[ =])(?:{_QUOTED})(?![\w\"'])"
    rf"|(?:{_GAP}*+(?!--|&&|{TOOL_NAME})(?:{_WORD.pattern}))++)",
    re.DOTALL,
)
_ARGUMENT = re.compile(
    rf"\s*+(?:(\w++)\s*+[=:]\s*+)?({_QUOTED}|\[(?:{_QUOTED}|[\s,])*+]|[\w-]++)\s*+(?:,|(?=\)))", re.DOTALL
)
_ESCAPE = re.compile(r"""\\(["'\\])|\\n|(?:\\u[0-9a-fA-F]{4})++""")
_CLOSING_PARENTHESIS = re.compile(r"\s*+\)")
_PARAMETER = re.compile(
    rf"""<{_DSML}parameter(?:=|\s++name=)["']?(\w++)[^<>]*+>|<(agent_name|task|question|options)>"""
)
_PARAMETER_END = re.compile(rf"</{_DSML}(?:parameter|agent_name|task|question|options)>")
_ELEMENT_END = re.compile(rf"</{_DSML}(?:invoke|function|{TOOL_NAME})>")
_BLOCK_END = re.compile(r"</tool_call>|<[|｜]tool.call.end[|｜]>|(?=<tool_call>|<[|｜]tool.call.begin)|\Z")
_SEPARATOR = re.compile(r"(?:function)?<[|｜]tool.sep[|｜]>")
_WRAPPER = re.compile(rf"</?{_DSML}(?:function|tool)_calls>|<[|｜]tool.calls.(?:begin|end)[|｜]>|\[TOOL_CALLS]")
_HOLE = "\0"  # Marks where a call stood, until the fence or bullet that held it has gone too.
_EMPTIED = re.compile(
    r"```\w*+[\s$]*+\0[\s\0,;$]*+```|`\0`|\[\0[\s\0,]*+]|^[ \t]*+(?:[-*$>]|\d++\.)[ \t]++\0$", re.MULTILINE
)


def split_calls(text: str) -> tuple[str, list[Call]]:
    """The prose and the calls. One pass from the left, so that nothing inside a task is read as a call."""
    text = text.replace(_HOLE, "\ufffd")
    prose, said, calls, position = list[str](), list[str](), list[Call](), 0
    while opening := _OPENING.search(text, position):
        found = _FORMS[str(opening.lastgroup)][1](opening)
        if found.calls is None:
            prose.append(text[position : found.end])
        else:
            prose += [text[position : opening.start()], _HOLE]
            said.append(found.said)
            calls += found.calls
        if _UNREADABLE in (found.calls or ()):
            break  # The reply is lost already, and where the broken call ends is anyone's guess.
        position = found.end
    else:
        prose.append(text[position:])
    return "\n\n".join(filter(None, [_tidy("".join(prose)), *said])), calls


def named_calls(name: str, arguments: object) -> list[Call]:
    """The calls to one tool: models also give its arguments as a JSON string, or several run together."""
    name = name.replace("\\", "").strip().removeprefix("functions.").lower()
    value = arguments
    if isinstance(arguments, str):
        values = [span.value for span in json_spans(arguments)]
        value = values if len(values) > 1 else read_json(arguments)
    items = value if isinstance(value, list) and value else [value]
    return [Call(name, item if isinstance(item, dict) else None) for item in items]


def text_of(value: object) -> str:
    """A string argument, which some models wrap in the tool's schema: `{description, type}`."""
    if isinstance(value, dict):
        value = _first(value, ("value", "text", "label", "description"))
    if isinstance(value, list):
        return "\n".join(filter(None, map(text_of, value)))
    return str(value).strip() if type(value) in (str, int, float) else ""


def _first(value: dict[str, Any], keys: tuple[str, ...]) -> object:
    return next((value[key] for key in keys if key in value), None)


def _tidy(prose: str) -> str:
    if _HOLE not in prose:
        return prose.strip()
    pieces = _EMPTIED.sub(_HOLE, _WRAPPER.sub("", prose)).split(_HOLE)
    return "\n\n".join(piece.strip() for piece in pieces if piece.strip(",;&. \t\r\n"))


def _read_json(opening: re.Match[str]) -> _Found:
    _, end, value = json_at(opening.string, opening.start())
    if isinstance(value, dict) and _is_decision(value):
        return _Found(end, _decision_calls(value), text_of(value.get("say")))
    return _Found(end, _json_calls(value) or None)


def _is_decision(value: dict[str, Any]) -> bool:
    """The shape that models with no tools are held to."""
    return isinstance(value.get("dispatch"), list) or (
        "say" in value and value.keys() <= {"dispatch", "say", *_QUESTION_KEYS}
    )


def _decision_calls(value: dict[str, Any]) -> list[Call]:
    dispatches = named_calls(DISPATCH, value["dispatch"]) if value.get("dispatch") else []
    return dispatches + ([Call(ASK, value)] if value.get("question") else [])


def _json_calls(value: object) -> list[Call]:
    """Empty for JSON that is no call, such as an example in a summing-up."""
    if isinstance(value, list):
        groups = [_json_calls(item) for item in value]
        return [call for group in groups for call in group or [_UNREADABLE]] if any(groups) else []
    if not isinstance(value, dict):
        return []
    if isinstance(wrapped := _first(value, _WRAPPER_KEYS), dict | list):
        return _json_calls(wrapped)
    if value and value.keys() <= _POSITIONAL.keys():
        return [call for name, arguments in value.items() for call in named_calls(name, arguments)]
    return _enveloped_calls(value) or _bare_calls(value)


def _enveloped_calls(value: dict[str, Any]) -> list[Call]:
    name, arguments = text_of(_first(value, _NAME_KEYS)), _first(value, _ARGUMENT_KEYS)
    if re.fullmatch(rf"(?:functions\.)?{TOOL_NAME}", name):
        return named_calls(name, value if arguments is None else arguments)
    is_only_an_envelope = value.keys() <= {*_NAME_KEYS, *_ARGUMENT_KEYS, "id", "type"}
    if is_only_an_envelope and arguments is not None and re.fullmatch(r"[a-z][a-z0-9_.-]*", name):
        return named_calls(name, arguments)
    return []


def _bare_calls(value: dict[str, Any]) -> list[Call]:
    if "agent_name" in value or ("task" in value and value.keys() & SEAT_KEYS):
        return [Call(DISPATCH, value)]
    return [Call(ASK, value)] if "question" in value and value.keys() <= _QUESTION_KEYS else []


def _read_block(opening: re.Match[str]) -> _Found:
    """`<tool_call>` and DeepSeek's tokens: whatever form is inside, it was meant as a call."""
    closing = _BLOCK_END.search(opening.string, opening.end())
    assert closing, "the end of the text closes a block"
    rest, calls = split_calls(_SEPARATOR.sub(" ", opening.string[opening.end() : closing.start()]))
    return _Found(closing.end(), calls if calls and not rest.strip("`]}") else [*calls, _UNREADABLE])


def _read_element(opening: re.Match[str]) -> _Found:
    """Qwen's `<function=name>`, DeepSeek's `<invoke name="name">`, or a tag named after the tool."""
    closing = _ELEMENT_END.search(opening.string, opening.end())
    if not closing:
        return _Found(opening.end(), [_UNREADABLE])
    body = opening.string[opening.end() : closing.start()]
    return _Found(closing.end(), named_calls(opening["tag"], dict(_parameters(body)) or body))


def _parameters(body: str) -> Iterator[tuple[str, str]]:
    for part in _PARAMETER_END.split(body):
        if tag := _PARAMETER.search(part):
            yield tag[1] or tag[2], part[tag.end() :]


def _read_named_json(opening: re.Match[str]) -> _Found:
    """The tool's name, then its arguments as JSON, perhaps in parentheses or a fence."""
    _, end, value = json_at(opening.string, opening.end())
    closing = re.compile(r"\s*+```" if "```" in opening[0] else r"\s*+\)").match(opening.string, end)
    calls = _json_calls(value) or named_calls(opening["callee"], value)
    return _Found(closing.end() if closing else end, calls)


def _read_shell(opening: re.Match[str]) -> _Found:
    arguments, end = dict[str, Any](), opening.end()
    while flag := _FLAG.match(opening.string, end):
        key, words = flag[1].replace("-", "_"), [_unquote(word) for word in _WORD.findall(flag[2])]
        if key in arguments:
            return _Found(end, [_UNREADABLE])
        is_list = key == "options" and len(words) > 1 and not words[0].startswith("[")
        arguments[key] = words if is_list else words[0] if len(words) == 1 else flag[2]
        end = flag.end()
    if not arguments or opening.string[end : end + 8].lstrip(" \t").startswith(('"', "'", "“", "--")):
        return _Found(end, [_UNREADABLE])
    return _Found(end, named_calls(opening["command"], arguments))


def _read_python(opening: re.Match[str]) -> _Found:
    name = opening["function"].replace("\\", "")
    arguments, end, unnamed = dict[str, Any](), opening.end(), iter(_POSITIONAL[name])
    while argument := _ARGUMENT.match(opening.string, end):
        arguments[argument[1] or next(unnamed, "")] = None if argument[2] == "None" else _unquote(argument[2])
        end = argument.end()
    closing = _CLOSING_PARENTHESIS.match(opening.string, end)
    return _Found(closing.end(), [Call(name, arguments)]) if closing else _Found(end, [_UNREADABLE])


def _unquote(word: str) -> str:
    if not word.startswith(('"', "'", "“")):
        return word
    inside = word[3:-3] if word.startswith('"""') else word[1:-1]
    return _ESCAPE.sub(lambda escape: escape[1] or str(read_json(f'"{escape[0]}"')), inside)


_FORMS: dict[str, tuple[str, Callable[[re.Match[str]], _Found]]] = {
    "block": (r"(?<!`)<tool_call>|<[|｜]tool.call.begin[|｜]>", _read_block),
    "element": (
        rf"""<(?:{_DSML}invoke\s++name=|function=|(?={TOOL_NAME}>))["']?(?P<tag>[\w.-]++)["']?\s*+>""",
        _read_element,
    ),
    "named_json": (
        rf"(?:Action: ?|functions\.)?(?P<callee>{TOOL_NAME})[\s:：(]*+(?:Action Input:|```(?:json)?)?\s*+"
        rf"(?={JSON_OPENING})",
        _read_named_json,
    ),
    "shell": (rf"(?P<command>{TOOL_NAME})(?=[\s\\]++--\w)", _read_shell),
    "python": (rf"(?:functions\.)?(?P<function>{TOOL_NAME})\((?![\s.…]*+\))", _read_python),
    "json": (JSON_OPENING, _read_json),
}
_OPENING = re.compile("|".join(f"(?P<{form}>{pattern})" for form, (pattern, _) in _FORMS.items()))
