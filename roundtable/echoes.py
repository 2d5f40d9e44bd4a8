"""Keeps what a model copies from its prompt, our tags and our instructions, from passing as its own words."""

import json
import re
from functools import cache
from pathlib import Path

from roundtable.models.calls import Caller, OnText

_CODE = re.compile(r"(```.*?(?:```|\Z)|`[^`\n]+`)", re.DOTALL)
# What stands inside these is ours or a source's. A tag that is never closed is taken off alone.
_QUOTING = "agenda|ballots|earlier_turns|found_source|given_answer|user_question|tool_call|tool_response"
_QUOTED = re.compile(rf"<(?P<tag>{_QUOTING})\b(?P<about>[^<>]*)>(?:(?!<(?P=tag)\b).)*?</(?P=tag)>", re.DOTALL)
_TURN = re.compile(r"<turn\b(?P<about>[^<>]*)>(?P<said>.*?)(?:</turn>|(?=<turn\b)|\Z)", re.DOTALL)
_TAG = re.compile(rf"</?(?:turn|your_turn|{_QUOTING})\b[^<>]*>|<\|\w+\|>")
_UNFINISHED = re.compile(rf"<[^<>\n]{{0,200}}\Z|<(?P<tag>{_QUOTING})\b(?!.*</(?P=tag)>).*", re.DOTALL)
_CITE = re.compile(r"\[\d+]")
_SAY = re.compile(r'"say"\s*:\s*("(?:[^"\\]|\\[^u]|\\u[dD][89abAB]\w\w\\u\w{4}|\\u(?![dD][89abAB])\w{4})*)')
_SHORTEST_INSTRUCTION = 30


def own_words(text: str, speaker: Caller) -> str:
    """Code is left as it is, since there a tag is being talked about."""
    pieces = _CODE.split(text)
    pieces[::2] = [_without_tags(piece, speaker) if "<" in piece else piece for piece in pieces[::2]]
    lines = "".join(pieces).split("\n")
    kept = "\n".join(line for line in lines if _bare(line) not in _instructions())
    return text if kept == text else re.sub(r"\n{3,}", "\n\n", kept).strip()


def _without_tags(text: str, speaker: Caller) -> str:
    def cite_of(quoted: re.Match[str]) -> str:
        return "".join(_CITE.findall(quoted["about"])[:1]) if quoted["tag"] == "found_source" else ""

    def said_if_own(turn: re.Match[str]) -> str:
        about = dict(re.findall(r'(role|id)="?([\w-]+)', turn["about"]))
        is_own = about.get("id", speaker.agent_id) == speaker.agent_id and about.get("role") != "user"
        return turn["said"] if is_own else ""

    return _TAG.sub("", _TURN.sub(said_if_own, _QUOTED.sub(cite_of, text)))


def _bare(line: str) -> str:
    return line.strip(" \t\r-*#")


@cache
def _instructions() -> frozenset[str]:
    """The fixed lines of our prompts."""
    templates = (path for part in ("talk", "router") for path in (Path(__file__).parent / part).rglob("*.jinja"))
    lines = [line for path in templates for line in path.read_text(encoding="utf-8").split("\n") if "{" not in line]
    return frozenset(
        _bare(line)
        for line in lines
        if (line.startswith("## ") and " " in _bare(line)) or len(line) >= _SHORTEST_INSTRUCTION
    )


class LiveWords:
    """The same for a reply that is still coming. Of JSON, only what it says is shown."""

    def __init__(self, speaker: Caller, show: OnText, *, is_json: bool) -> None:
        self._speaker = speaker
        self._show = show
        self._is_json = is_json
        self._text = ""
        self._shown = ""
        self._is_plain = not is_json  # Until a tag may begin, pieces pass as they come.

    def add(self, piece: str) -> None:
        self._text += piece
        self._is_plain &= "<" not in piece
        words = self._text if self._is_plain else self._words()
        if words.startswith(self._shown) and (new := words[len(self._shown) :]):
            self._shown = words
            self._show(new)

    def _words(self) -> str:
        text = self._text
        if self._is_json:
            said = _SAY.search(text)
            try:
                text = json.loads(f'{said[1]}"', strict=False) if said else ""
            except ValueError:
                return self._shown
        pieces = _CODE.split(text)
        pieces[-1] = _UNFINISHED.sub("", pieces[-1])
        pieces[::2] = [_without_tags(piece, self._speaker) for piece in pieces[::2]]
        return "".join(pieces).lstrip()
