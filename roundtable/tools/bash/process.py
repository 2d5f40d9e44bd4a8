"""Runs the sandbox under limits of time and output, and leaves no process behind."""

import asyncio
import os
import signal
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from subprocess import PIPE

from roundtable.errors import Unavailable
from roundtable.tools.bash.sandbox import ENVIRONMENT, SCRATCH_BYTES

MAX_PRINTED_BYTES = 4 * 1024 * 1024
_MAX_ARCHIVE_BYTES = SCRATCH_BYTES + 1024 * 1024


@dataclass
class Run:
    printed: bytearray = field(default_factory=bytearray)
    exit_code: int | None = None
    archive: bytes = b""
    stopped: str = ""  # Why it did not reach its end. Then there is no archive.


class _PastLimit(Exception):
    pass


async def run_sandbox(command_line: Sequence[str], archive: bytes, seconds: float) -> Run:
    # bubblewrap's own environment can be read from inside, so it gets none of ours either.
    process = await asyncio.create_subprocess_exec(
        *command_line, stdin=PIPE, stdout=PIPE, stderr=PIPE, env=ENVIRONMENT, cwd="/", start_new_session=True
    )
    run, returned = Run(), bytearray()
    try:
        async with asyncio.timeout(seconds):
            await _exchange(process, archive, run.printed, returned)
    except* TimeoutError:
        run.stopped = f"it took more than {seconds:g} s"
    except* _PastLimit as past:
        run.stopped = str(past.exceptions[0])
    finally:
        await _end(process)
    return run if run.stopped else _finished(run, returned, process.returncode)


async def _exchange(
    process: asyncio.subprocess.Process, archive: bytes, printed: bytearray, returned: bytearray
) -> None:
    assert process.stdin and process.stdout and process.stderr  # noqa: PT018
    async with asyncio.TaskGroup() as group:
        group.create_task(_collect(process.stderr, printed, MAX_PRINTED_BYTES, "it printed too much"))
        group.create_task(_collect(process.stdout, returned, _MAX_ARCHIVE_BYTES, "its files are too large"))
        with suppress(ConnectionError, RuntimeError):  # It has ended already. uvloop says that with a RuntimeError.
            process.stdin.write(archive)
            process.stdin.close()
    await process.wait()


async def _collect(stream: asyncio.StreamReader, into: bytearray, limit: int, complaint: str) -> None:
    while chunk := await stream.read(1 << 16):
        into += chunk
        if len(into) > limit:
            raise _PastLimit(complaint)


async def _end(process: asyncio.subprocess.Process) -> None:
    if process.returncode is None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    await process.communicate()  # The pipes close once every process inside has gone.


def _finished(run: Run, returned: bytearray, sandbox_code: int | None) -> Run:
    code, _, archive = bytes(returned).partition(b"\n")
    if sandbox_code == 0 and code.isdigit():
        return Run(run.printed, int(code), archive)
    if not returned and run.printed.startswith((b"bwrap:", b"setpriv:")):
        cause = run.printed.decode(errors="replace").strip()
        raise Unavailable(f"bubblewrap cannot run here, and no command runs without it. {cause}")
    return Run(run.printed, stopped="the sandbox ended before its files were read")
