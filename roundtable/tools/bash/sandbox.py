"""The command line that runs a shell command inside bubblewrap.

No folder of the host is writable there. The workspace goes in as an archive on standard input. Standard output brings
back the command's exit code on a line, then the workspace as an archive. What the command prints is on standard error.
"""

import os
import shutil
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from roundtable.errors import Unavailable
from roundtable.limits import MAX_WORKSPACE_BYTES

SCRATCH_BYTES = 2 * MAX_WORKSPACE_BYTES  # Of each writable folder.
MAX_PROCESSES = 64

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache", "/etc/fonts")
_NOBODY = "65534"
_ISOLATION = (
    *("--unshare-all", "--unshare-user", "--disable-userns", "--die-with-parent", "--new-session"),
    *("--cap-drop", "ALL", "--hostname", "sandbox"),
)
ENVIRONMENT = {
    "PATH": "/usr/local/bin:/usr/bin:/bin",
    "HOME": "/tmp",
    "LANG": "C.UTF-8",
    "PYTHONDONTWRITEBYTECODE": "1",  # Or `__pycache__` would be stored.
    "OMP_NUM_THREADS": "1",  # NumPy would reserve memory for a thread a core.
}
# `cat` gives the command a pipe of its own, which it may open again as /dev/stderr.
_SCRIPT = """
tar --extract --touch --file - || exit
{
    echo 1000 >/proc/self/oom_score_adj
    ulimit -c 0 -v "$1" -u "$2" -f "$3" || exit
    setsid bash -c -- "$4" bash </dev/null &
    wait $! 2>/dev/null
    code=$?
    kill -KILL -- -$! 2>/dev/null
    exit $code
} 2>&1 | cat >&2
echo "${PIPESTATUS[0]}"
chmod -R u+rwX /workspace
exec tar --create --hard-dereference --file - .
"""


def sandboxed(command: str, memory_mb: int, hidden: Sequence[Path]) -> list[str]:
    """`hidden` names folders that stay unseen even if they lie among the system's programs."""
    bubblewrap = shutil.which("bwrap")
    if bubblewrap is None:
        raise Unavailable("bubblewrap is not installed, and no command runs without it.")
    limits = map(str, (memory_mb * 1024, MAX_PROCESSES, SCRATCH_BYTES // 1024))
    shell = ["bash", "--norc", "-c", _SCRIPT, "sandbox", *limits, command]
    return [*_unprivileged(), bubblewrap, *_ISOLATION, *_mounts(hidden), *shell]


def _unprivileged() -> list[str]:
    """Root would own the system's files inside too, and is exempt from the limit on processes."""
    return ["setpriv", "--reuid", _NOBODY, "--regid", _NOBODY, "--clear-groups"] if os.geteuid() == 0 else []


def _mounts(hidden: Sequence[Path]) -> list[str]:
    exposed = {folder for folder in hidden if any(map(folder.is_relative_to, _SYSTEM)) and folder.is_dir()}
    outermost = [str(folder) for folder in exposed if exposed.isdisjoint(folder.parents)]
    mounts = [
        *(("--ro-bind-try", path, path) for path in _SYSTEM),
        *(("--tmpfs", folder, "--remount-ro", folder) for folder in outermost),
        ("--proc", "/proc", "--dev", "/dev"),
        *(("--size", str(SCRATCH_BYTES), "--tmpfs", folder) for folder in ("/workspace", "/tmp", "/dev/shm")),
        # Where prompts written for DeerFlow look for the workspace.
        *(("--symlink", "/workspace", f"/mnt/user-data/{name}") for name in ("workspace", "outputs")),
        ("--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/workspace"),
    ]
    return list(chain.from_iterable(mounts))
