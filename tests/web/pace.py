"""A meeting that moves only when the test lets it."""

import threading
from collections import defaultdict
from dataclasses import replace

from tests.api.jobs.scripts import is_by
from tests.support.meetings import Meeting


class Pace:
    """Each of these speakers stops after its first words, until it is let go."""

    def __init__(self, provider, *speakers, script=None):
        self._script, self._speakers = script or Meeting(), speakers
        self._gates = defaultdict(threading.Event)
        provider.script = self

    def __call__(self, call):
        speaker = next((each for each in self._speakers if is_by(each, call)), None)
        response = self._script(call)
        return replace(response, hold=self._gates[speaker]) if speaker else response

    def let_go(self, *speakers):
        for speaker in speakers or self._speakers:
            self._gates[speaker].set()
