"""Logs. Whatever is logged on a run's behalf, by us or by a library, begins with that run's id."""

import logging
from contextvars import ContextVar
from typing import Any

logged_run: ContextVar[str | None] = ContextVar("logged_run", default=None)


class _RunRecord(logging.LogRecord):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._run_id = logged_run.get()

    def getMessage(self) -> str:  # noqa: N802
        return f"[{self._run_id}] {super().getMessage()}" if self._run_id else super().getMessage()


def name_run_in_logs(run_id: str) -> None:
    """For the present asyncio task, and those that it starts."""
    logging.setLogRecordFactory(_RunRecord)
    logged_run.set(run_id)


def set_up_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s.%(msecs)03d | %(levelname)-7s | %(message)s", "%H:%M:%S"))
    logger = logging.getLogger("roundtable")
    logger.handlers, logger.propagate = [handler], False
    logger.setLevel(logging.INFO)
