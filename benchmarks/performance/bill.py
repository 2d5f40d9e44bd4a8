"""How much of what is sent a provider's prefix cache could hold."""

from collections.abc import Sequence


def repeated_share(prompts: Sequence[str]) -> float:
    """The share of all bytes that repeat the start of an earlier prompt."""
    sent = [prompt.encode() for prompt in prompts]
    repeated = sum(
        max((_shared_bytes(earlier, prompt) for earlier in sent[:index]), default=0)
        for index, prompt in enumerate(sent)
    )
    return repeated / sum(map(len, sent))


def _shared_bytes(one: bytes, other: bytes) -> int:
    differences = (place for place, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))
