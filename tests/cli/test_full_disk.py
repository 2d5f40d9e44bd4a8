"""On a real disk of a few megabytes, in a mount namespace of its own."""

import subprocess
import sys

import pytest

from tests.support.processes import environment_for

PROGRAM = """
import logging
from api.routes.health import get_health
from cli.doctor.checks import home
from roundtable.errors import Unavailable
from roundtable.process.logs import keep_logs_small, set_up_logging
from roundtable.settings import load_settings
import asyncio, types

settings = load_settings()
set_up_logging()
keep_logs_small(settings)
for _ in range(1000):
    logging.getLogger("roundtable.db").error("It failed.", exc_info=OSError("No space left"))
print(list(home(settings))[-1].text)
try:
    asyncio.run(get_health(types.SimpleNamespace(settings=settings)))
except Unavailable as error:
    print(error.code)
"""


@pytest.mark.usefixtures("bubblewrap")
def test_health_fails_doctor_names_the_disk_and_the_log_stays_small(tmp_path):
    command = ["bwrap", "--dev-bind", "/", "/", "--size", "1000000", "--tmpfs", tmp_path, sys.executable, "-c", PROGRAM]
    done = subprocess.run(command, env=environment_for(tmp_path, None), capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == [f"The disk at {tmp_path} is full.", "disk_full"]
    assert [line.rpartition("| ")[2] for line in done.stderr.splitlines()] == [
        f"The disk at {tmp_path} is full. Jobs go on once there is room."
    ]
