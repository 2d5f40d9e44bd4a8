"""A `roundtable` command on a pseudo-terminal."""

import os
import pty
import subprocess
import threading
from contextlib import suppress

from tests.support.processes import BIN
from tests.support.waiting import until


class Terminal:
    def __init__(self, environment, folder, *words):
        self._keys, screen = pty.openpty()
        self._written = bytearray()
        self.popen = subprocess.Popen(
            [BIN / "roundtable", *words],
            env={**environment, "TERM": "xterm", "COLUMNS": "100", "LINES": "30"},
            cwd=folder,
            stdin=screen,
            stdout=screen,
            stderr=screen,
            start_new_session=True,
        )
        os.close(screen)
        self._reader = threading.Thread(target=self._read)
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.popen.kill()
        self.finish()
        os.close(self._keys)

    @property
    def output(self):
        return self._written.decode(errors="replace")

    def shows(self, text, times=1):
        until(lambda: self.output.count(text) >= times or not self._reader.is_alive(), repr(text))
        assert self.output.count(text) >= times, self.output

    def type(self, keys):
        os.write(self._keys, keys.encode())

    def finish(self):
        code = self.popen.wait(60)
        self._reader.join()
        return code

    def _read(self):
        with suppress(OSError):  # How Linux says that the other side has closed.
            while chunk := os.read(self._keys, 65536):
                self._written += chunk
