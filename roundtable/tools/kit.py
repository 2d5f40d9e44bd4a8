"""What one group gives an agent."""

from dataclasses import dataclass

from roundtable.tools.tool import Tool


@dataclass(frozen=True)
class Kit:
    tools: tuple[Tool, ...] = ()
    guidance: str = ""
    seconds: float = 60  # For one call.
    secrets: tuple[str, ...] = ()  # Struck from whatever the tools give back.
