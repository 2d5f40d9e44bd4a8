"""Meetings with one role played differently."""

from tests.support.meetings import Meeting

INTENT = "Should we open a second shop?"


def meeting_where(role, response, **terms):
    usual = Meeting(**terms)
    return lambda call: response if call.role == role else usual(call)
