"""How much of what is sent a provider's prefix cache could hold."""

import os
from collections.abc import Sequence


def repeated_share(prompts: Sequence[str]) -> float:
    """The share of all bytes that repeat the start of an earlier prompt."""
    sent = [prompt.encode() for prompt in prompts]
    repeated = sum(
        max((len(os.path.commonprefix([earlier, prompt])) for earlier in sent[:index]), default=0)
        for index, prompt in enumerate(sent)
    )
    return repeated / sum(map(len, sent))
