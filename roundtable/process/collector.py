"""Python's garbage collector, as our processes want it."""

import gc


def collect_less_often() -> None:
    """At its usual rate it takes a fifth of the time that importing Prefect does."""
    gc.set_threshold(50_000)
