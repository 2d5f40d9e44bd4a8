"""How long a call may send nothing. All follow the turn's time-out, and are given here for its 600 s."""

from urllib.parse import urlsplit

from roundtable.models.addresses import is_nearby
from roundtable.models.calls import Prompt
from roundtable.models.catalog import ModelSpec
from roundtable.models.tokens import prompt_tokens

_SHOWN, _USUAL, _THINKING = 20 / 600, 120 / 600, 300 / 600
_READING_A_TOKEN = 1 / 20 / 600  # A model of three billion parameters, on two cores.


def shown_after(turn_timeout: float) -> float:
    return turn_timeout * _SHOWN


def given_up_after(spec: ModelSpec, prompt: Prompt, turn_timeout: float, earlier_silences: int = 0) -> float:
    """Twice as long after each silence, so that a model which is only slow gets through."""
    if spec.local or spec.is_self_hosted:  # Its calls also wait in line, and trying again would lose the place.
        return turn_timeout
    share = _THINKING if spec.think or (spec.maker.hides_thoughts and spec.think is None) else _USUAL
    if spec.api_base and is_nearby(urlsplit(spec.api_base).hostname or ""):
        share += prompt_tokens(prompt) * _READING_A_TOKEN
    return turn_timeout * min(1, share * 2**earlier_silences)
