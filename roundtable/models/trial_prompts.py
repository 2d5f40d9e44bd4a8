"""What a model is asked when it is tested."""

import json

from roundtable.models.calls import Prompt
from roundtable.models.shapes import object_of, one_of, short_text, tool
from roundtable.prompting import user_message

CODE_WORD, RENT, SEAT = "marzipan", "4217", "legal"

_SEATS = one_of(("finance", SEAT))
_TEXT = {"type": "string"}
_LEAD = f"You lead a meeting. The seat {SEAT} must check the break clause of a lease."
_FORM = json.dumps({"agent_name": "finance or legal", "task": "one short sentence"})
_TOKENS_A_NOTE = 9

PLAIN = Prompt([user_message("Count from one to ten, in words.")])
DISPATCH = Prompt(
    [user_message(f"{_LEAD} Call agent_orchestration for that now.")],
    tools=[
        tool(
            "agent_orchestration",
            "Give one seat a task.",
            required=["agent_name", "task"],
            agent_name=_SEATS,
            task=_TEXT,
        )
    ],
)
AS_JSON = Prompt(
    [user_message(f"{_LEAD} Reply with JSON alone: {_FORM}")],
    schema=object_of(agent_name=_SEATS, task=short_text(120)),
    is_held=True,
)
LOOK_UP = Prompt(
    [user_message("Look up the key lease, and tell me the rent.")],
    tools=[tool("look_up", "Gives the entry of a key.", required=["key"], key=_TEXT)],
)
ENTRIES = ("The rent is under the key mill-7. Look that up.", f"The rent is {RENT}.")


def long_prompt(tokens: int) -> Prompt:
    """The word stands at the start, which is what a server drops of a prompt that is too long for it."""
    notes = " ".join(f"Note {number} says nothing new." for number in range(tokens // _TOKENS_A_NOTE))
    return Prompt([user_message(f"The code word is {CODE_WORD}.\n\n{notes}\n\nWhat is the code word?")])
