"""Claude caches only the prefixes that are marked. Other providers find them by themselves, and some refuse a mark."""

from roundtable.models.calls import Json, Prompt
from roundtable.models.catalog import ModelSpec

_PASS_MARKS_ON = ("bedrock/", "vertex_ai/", "azure_ai/", "openrouter/")


def marked_messages(spec: ModelSpec, prompt: Prompt) -> list[Json]:
    places = _places(prompt) if _needs_marks(spec.model.lower()) else set()
    return [_marked(message) if place in places else message for place, message in enumerate(prompt.messages)]


def _needs_marks(model: str) -> bool:
    return model.startswith(("anthropic/", "claude")) or (model.startswith(_PASS_MARKS_ON) and "claude" in model)


def _places(prompt: Prompt) -> set[int]:
    """The system message, the end of what is shared, and in a tool loop the newest result."""
    last = len(prompt.messages) - 1
    shared = {0, prompt.shared - 1} if prompt.shared else set()
    return shared | ({last} if prompt.messages[last]["role"] == "tool" else set())


def _marked(message: Json) -> Json:
    if not message["content"]:
        return message
    return message | {"content": [{"type": "text", "text": message["content"], "cache_control": {"type": "ephemeral"}}]}
