"""Guesses at tokens without a tokenizer. The guess is on the high side, since it decides what fits a window."""

import json

from roundtable.models.calls import Prompt

_ASCII_CHARS_A_TOKEN = 3.5
_TOKENS_A_MESSAGE = 6


def tokens_in(text: str) -> int:
    plain = len(text.encode("ascii", "ignore"))
    return int(plain / _ASCII_CHARS_A_TOKEN) + len(text) - plain + 1


def prompt_tokens(prompt: Prompt) -> int:
    texts = [message.get("content") or "" for message in prompt.messages]
    calls = [message["tool_calls"] for message in prompt.messages if "tool_calls" in message]
    structure = json.dumps([*prompt.tools, *calls], ensure_ascii=False)
    return sum(map(tokens_in, texts)) + _TOKENS_A_MESSAGE * len(texts) + tokens_in(structure)


def cut_to(text: str, tokens: int) -> str:
    """Keeps the beginning and the end, which is where a speaker's answer and position stand."""
    size = tokens_in(text)
    if size <= tokens:
        return text
    kept = len(text) * max(0, tokens) // size
    return f"{text[: kept * 3 // 4]} […] {text[len(text) - kept // 4 :]}"
