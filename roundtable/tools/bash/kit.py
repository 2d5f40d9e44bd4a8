"""The tool `bash`. A command's changes to the workspace are stored only if it ends and all of them fit."""

import asyncio
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from pydantic import Field

from roundtable.errors import InvalidInput
from roundtable.models.calls import Json
from roundtable.record import storable
from roundtable.settings import Settings
from roundtable.tools.arguments import filled, parameters, string
from roundtable.tools.bash.archive import pack, unpack
from roundtable.tools.bash.process import Run, run_sandbox
from roundtable.tools.bash.sandbox import sandboxed
from roundtable.tools.options import Options
from roundtable.tools.output import PAGE_CHARS
from roundtable.tools.tool import Kit, Outcome, Tool, Workspace

_MAX_SECONDS = 600
_STORING_SECONDS = 60
_MAX_COMMAND_BYTES = 100_000  # Linux takes 128 KiB in one argument.
_MAX_NAME_BYTES = 255
_NAMES_SHOWN = 10
_DESCRIPTION = (
    "Run a bash command in the workspace, with no network. The files that it leaves there are kept, and the user can "
    "download them. Nothing else lasts to the next command. Use /tmp for scratch files."
)


class BashOptions(Options):
    timeout: float = Field(60, gt=0, le=_MAX_SECONDS)
    memory_mb: int = Field(1024, ge=32, le=1024 * 1024)


def bash_kit(options: Json, settings: Settings, workspace: Workspace) -> Kit:
    run = partial(_bash, options, settings, workspace)
    tool = Tool("bash", _DESCRIPTION, parameters({"command": string("The command, or a whole script.")}), run)
    return Kit((tool,), seconds=_MAX_SECONDS + _STORING_SECONDS)


async def run_command(command: str, options: Json, settings: Settings, files: Mapping[str, bytes]) -> Run:
    limits = BashOptions.read(options, "config.yaml, the tool group bash")
    command_line = sandboxed(command, limits.memory_mb, (settings.home, settings.config_file.parent, Path.home()))
    return await run_sandbox(command_line, await asyncio.to_thread(pack, files), limits.timeout)


async def _bash(options: Json, settings: Settings, workspace: Workspace, arguments: Json) -> Outcome:
    command = filled(arguments, "command")
    if command != storable(command) or len(command.encode()) > _MAX_COMMAND_BYTES:
        raise InvalidInput(f"A command is text of at most {_MAX_COMMAND_BYTES} bytes, with no NUL character.")
    before = await _load(workspace)
    run = await run_command(command, options, settings, before)
    if run.stopped:
        return _outcome(run, [f"Stopped: {run.stopped}. No file was changed."], failed=True)
    ending = [f"Exit code {run.exit_code}."] if run.exit_code or not run.printed else []
    try:
        after, others = await asyncio.to_thread(unpack, run.archive)
    except InvalidInput as error:
        return _outcome(run, [*ending, f"No file was changed, since {error}."], failed=True)
    written, removed = await _store(workspace, before, after)
    changes = {"Stored": written, "Removed": removed, "Not stored, as they are not plain files": others}
    notes = [*ending, *(f"{label}: {_listed(paths)}." for label, paths in changes.items() if paths)]
    return _outcome(run, notes, failed=run.exit_code != 0, written=written)


async def _load(workspace: Workspace) -> dict[str, bytes]:
    """A name too long for Linux stays out, and so stays as it is."""
    paths = [file.path for file in await workspace.files()]
    fitting = [path for path in paths if max(map(len, path.encode().split(b"/"))) <= _MAX_NAME_BYTES]
    return {path: content for path in fitting if (content := await workspace.read(path)) is not None}


async def _store(
    workspace: Workspace, before: Mapping[str, bytes], after: Mapping[str, bytes]
) -> tuple[list[str], list[str]]:
    """What frees room or a name goes first."""
    removed = sorted(before.keys() - after.keys())
    written = sorted(path for path, content in after.items() if before.get(path) != content)
    for path in removed:
        await workspace.remove(path)
    for path in sorted(written, key=lambda path: len(after[path]) - len(before.get(path, b""))):
        await workspace.write(path, after[path])
    return written, removed


def _outcome(run: Run, notes: Sequence[str], failed: bool, written: Sequence[str] = ()) -> Outcome:
    lines = [_both_ends(run.printed.decode(errors="replace").rstrip("\n")), *(f"[{note}]" for note in notes)]
    return Outcome(text=storable("\n".join(filter(None, lines))), written=tuple(written), failed=failed)


def _both_ends(text: str) -> str:
    """An error is usually at the end."""
    if len(text) <= PAGE_CHARS:
        return text
    half = PAGE_CHARS // 2
    return f"{text[:half]}\n[{len(text) - 2 * half} characters are left out.]\n{text[-half:]}"


def _listed(paths: Sequence[str]) -> str:
    more = f" and {len(paths) - _NAMES_SHOWN} more" if len(paths) > _NAMES_SHOWN else ""
    return ", ".join(paths[:_NAMES_SHOWN]) + more
