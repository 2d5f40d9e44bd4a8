"""Scripts for the test of a model."""

import json

from tests.support.provider import Call, Say

_TASK = {"agent_name": "legal", "task": "Check the break clause."}


def able(call: Call) -> Say:
    results = sum(message["role"] == "tool" for message in call.messages)
    if "agent_orchestration" in call.tool_names:
        return Say(tool_calls=[("agent_orchestration", _TASK)])
    if call.tool_names:
        return Say(tool_calls=[("look_up", {"key": "lease"})]) if results < 2 else Say("It is 4,217.")
    if "JSON" in call.text:
        return Say(json.dumps(_TASK))
    return Say("Marzipan." if "code word" in call.text else "One, two, three, four, five.")


def writing_its_calls(call: Call) -> Say:
    say = able(call)
    written = "".join(
        f"<tool_call>{json.dumps({'name': name, 'arguments': given})}</tool_call>" for name, given in say.tool_calls
    )
    return Say(written or say.text)
