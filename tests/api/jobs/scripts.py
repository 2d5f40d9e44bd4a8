"""Meetings in which one speaker strays from the agreeable script."""

import threading
from dataclasses import replace

from tests.support.meetings import Meeting


def is_by(speaker, call):
    """A seat's id stands for its turns, and not for its ballot."""
    return speaker == call.role or (speaker == call.agent and call.role != "vote")


def meeting_where(speaker, *responses, meeting=None):
    """The speaker, a role or an agent id, gives these responses in turn, and then goes by the meeting."""
    usual, left = meeting or Meeting(), list(responses)
    return lambda call: left.pop(0) if left and is_by(speaker, call) else usual(call)


def held_at(speaker, script=None):
    """The script, and the event that lets this speaker finish."""
    script, release = script or Meeting(), threading.Event()

    def held(call):
        response = script(call)
        return replace(response, hold=release) if is_by(speaker, call) else response

    return held, release


def calls_of(provider, speaker):
    return [call for call in provider.calls if is_by(speaker, call)]
