"""A worker's process. `python -m flows.worker FLOW_RUN_ID` is the child that runs one flow run alone."""

import asyncio
import gc
import logging
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import TextIO
from uuid import UUID

from prefect.logging.handlers import PrefectConsoleHandler

from flows import deployments
from flows.runtime.host import this_host
from flows.runtime.worker.warm_worker import WarmWorker
from roundtable.process.collector import collect_less_often
from roundtable.process.event_loop import new_loop
from roundtable.process.logs import keep_logs_small, set_up_logging
from roundtable.talk.budget import BudgetSpent

# Prefect logs these as errors: a spent budget, and a cancel or a handover.
_NO_FAULTS = (BudgetSpent.__name__, "Execution was cancelled by the runtime environment")


def run_worker(only: UUID | None = None) -> None:
    """Returns after SIGTERM or Ctrl-C, once its runs are handed over."""
    loop, stop = new_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    # Not on the main thread, where Prefect's engine would take SIGTERM over for whichever run came last.
    with ThreadPoolExecutor(1, "worker") as thread:
        thread.submit(loop.run_until_complete, _work_until(stop, only)).result()


async def _work_until(stop: asyncio.Event, only: UUID | None) -> None:
    from roundtable.models.litellm_client import warm_up

    await warm_up()
    flows = deployments.flows_by_entrypoint()
    _log_plainly()
    logging.getLogger("prefect.task_runs").addFilter(_calmer)
    gc.freeze()  # The collector need not walk through the imports ever again.
    async with this_host(wait_for_database=True) as host:
        keep_logs_small(host.settings)
        worker = WarmWorker(host, flows, alone_command=[sys.executable, "-P", "-m", "flows.worker"])
        await (worker.serve_one(only, stop) if only else worker.serve(stop))


class _Console(logging.StreamHandler[TextIO]):
    def format(self, record: logging.LogRecord) -> str:
        """A flow run is named after the intent, and no deletion reaches this log, so it gets the id instead."""
        line, name = super().format(record), getattr(record, "flow_run_name", None)
        return line.replace(repr(name), str(getattr(record, "flow_run_id", ""))) if name else line


def _log_plainly() -> None:
    """Prefect lays each line out with Rich, which costs a turn about a millisecond."""
    root = logging.getLogger()
    for styled in [each for each in root.handlers if isinstance(each, PrefectConsoleHandler)]:
        plain = _Console(styled.stream)
        plain.setLevel(styled.level)
        plain.formatter, plain.filters = styled.formatter, styled.filters
        root.removeHandler(styled)
        root.addHandler(plain)


def _calmer(record: logging.LogRecord) -> bool:
    line = str(record.msg)
    if line.startswith(("Finished in state Completed", "Finished in state Cached")):
        record.send_to_api = False  # The Prefect UI shows the state without a line that its server must store.
    elif " - Retry %s/%s will start " in line and isinstance(record.args, tuple):
        # Prefect's limit and delay are not the real ones: the run decides both.
        record.msg, record.args = "Task run failed with %s: %r - Retry %s follows", record.args[:3]
    elif any(words in record.getMessage() for words in _NO_FAULTS):
        record.levelno, record.levelname, record.exc_info = logging.INFO, "INFO", None
    return True


if __name__ == "__main__":
    collect_less_often()
    set_up_logging()
    run_worker(only=UUID(sys.argv[1]))
