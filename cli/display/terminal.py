"""Writes to the terminal. What users, models or a server wrote stays text."""

import io
import json
import re
import signal
import sys
from functools import cache
from typing import Any, TextIO

from rich.console import Console
from rich.file_proxy import FileProxy
from rich.text import Text

# Control characters begin escape sequences or move the cursor; the others reorder the text around them.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def clean(text: str) -> str:
    return _UNSAFE.sub("", text)


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def say(console: Console, text: str = "", style: str = "") -> None:
    """The terminal wraps it, so that a path or a command can be copied whole."""
    console.print(Text(clean(text), style), soft_wrap=True)


def note(text: str, style: str = "") -> None:
    """Goes to stderr. A live view stands in for that while it is shown, and puts the note above itself."""
    if isinstance(sys.stderr, FileProxy):
        print(clean(text), file=sys.stderr)
    else:
        say(stderr(), text, style)


def print_json(value: Any) -> None:
    written = json.dumps(value, indent=2, ensure_ascii=not sys.stdout.encoding.lower().startswith("utf"))
    print(_UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", written), flush=True)


def can_ask() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stderr.isatty()


@cache
def stdout() -> Console:
    return _console(sys.stdout)


@cache
def stderr() -> Console:
    return _console(sys.stderr)


def _console(file: TextIO) -> Console:
    if isinstance(file, io.TextIOWrapper):
        file.reconfigure(errors="replace")  # A character that the locale lacks is not worth losing a talk for.
    return Console(file=file, force_terminal=file.isatty(), markup=False, emoji=False, highlight=False)


def interrupt_on_signals() -> None:
    """A closed window or a `kill` is tidied up after as Ctrl-C is. Under nohup, a hang-up stays ignored."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        signal.signal(signal.SIGHUP, signal.default_int_handler)
