"""Logs. Whatever is logged on a run's behalf, by us or by a library, begins with that run's id."""

import logging
import time
from contextvars import ContextVar
from typing import Any

from roundtable.process.disk import full_disk
from roundtable.settings import Settings

_FULL_DISK_SECONDS = 60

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


class _OnAFullDisk(logging.Filter):
    """Every loop then fails several times a second, each with a traceback, and the log may be on that disk."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self._told_at = float("-inf")

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno < logging.WARNING or not (disk := full_disk(self._settings)):
            return True
        if time.monotonic() < self._told_at + _FULL_DISK_SECONDS:
            return False
        self._told_at = time.monotonic()
        record.msg, record.args = "The disk at %s is full. Jobs go on once there is room.", (disk,)
        record.exc_info = record.exc_text = None
        return True


def keep_logs_small(settings: Settings) -> None:
    """Call it once the libraries have set their handlers up."""
    logging.raiseExceptions = False
    quiet = _OnAFullDisk(settings)
    loggers = [logging.getLogger(name) for name in ("", *logging.root.manager.loggerDict)]
    for handler in {logging.lastResort, *(handler for logger in loggers for handler in logger.handlers)}:
        if handler:
            handler.addFilter(quiet)
