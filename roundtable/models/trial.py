"""The smallest call that shows whether a model answers."""

from roundtable.models.calls import Prompt
from roundtable.models.catalog import ModelSpec
from roundtable.settings import Settings

_SECONDS = 45  # Less than the minute after which proxies drop a silent request.


def trial_prompt(spec: ModelSpec) -> Prompt:
    return Prompt(
        [{"role": "user", "content": "Reply with the one word: ready"}], max_tokens=16 if spec.small else None
    )


def hurried(settings: Settings) -> Settings:
    return settings.model_copy(update={"turn_timeout": min(settings.turn_timeout, _SECONDS)})
