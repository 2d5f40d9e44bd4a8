"""Scripts for the scripted provider: the router, a mode and the check."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from tests.support.provider import Call, Response, Say

Script = Callable[[Call], Response]


def select(mode: str, reason: str = "It fits.") -> Say:
    return Say(tool_calls=[("select_mode", {"mode": mode, "reason": reason})])


def verdict(*missing: str) -> Say:
    reason = "A part is left out." if missing else "It is whole."
    return Say(json.dumps({"passed": not missing, "reason": reason, "missing_parts": missing}))


def plain_answer(call: Call) -> Response:
    return Say(f"The answer of {call.agent}.")


def using(*calls: tuple[str, dict[str, Any]], then: str = "Done.") -> Script:
    """Makes each call in a round of its own, and then replies."""

    def script(call: Call) -> Response:
        made = len(tool_results(call))
        return Say(tool_calls=[calls[made]]) if made < len(calls) else Say(then)

    return script


def tool_results(call: Call) -> list[str]:
    return [message["content"] for message in call.messages if message["role"] == "tool"]


@dataclass(frozen=True)
class Routing:
    """Picks `modes` in order. An answer fails the check if it is from a mode in `failing`."""

    modes: Sequence[str] = ("fast",)
    failing: Sequence[str] = ()
    answer: Script = plain_answer

    def __call__(self, call: Call) -> Response:
        match call.role:
            case "route":
                return select(self.modes[call.text.count("failed the check")])
            case "answer":
                return self.answer(call)
            case "check":
                return verdict(*(f"what {mode} left out" for mode in self.failing if f"of {mode}." in call.text))
        raise LookupError(f"no script for the role {call.role!r}")
