"""Errors, sorted by what the caller should do about them. Every message is fit to show to a user."""


class RoundtableError(Exception):
    code = "error"

    def __init__(self, message: str, *, code: str | None = None) -> None:
        super().__init__(message)
        self.code = code or self.code


class InvalidInput(RoundtableError):
    """Change the request."""

    code = "invalid_input"


class TooLarge(InvalidInput):
    """Send less."""

    code = "too_large"


class NotFound(RoundtableError):
    """There is no such record, or it is someone else's."""

    code = "not_found"


class Conflict(RoundtableError):
    """The record is not in a state that allows this; read it again."""

    code = "conflict"


class ConfigError(RoundtableError):
    """Mend a setting or a file. The message names it, with the line where there is one."""

    code = "config_error"


class Unavailable(RoundtableError):
    """A part of the service does not answer; try again later."""

    code = "unavailable"


class UpstreamFault(RoundtableError):
    """A worker could not get an answer from the model; do what the message says."""

    code = "model_error"


class DraftBusy(Conflict):
    """Watch the draft's live job, or cancel it."""

    code = "job_in_progress"

    def __init__(self, job_id: str) -> None:
        super().__init__(f"This draft already has a live job, {job_id}.")
        self.job_id = job_id


class TooMany(RoundtableError):
    """Wait for some of your jobs to end."""

    code = "too_many_jobs"


class TooOften(TooMany):
    """Wait this many seconds."""

    code = "too_often"

    def __init__(self, seconds: int) -> None:
        super().__init__(f"That was tried too often. Try again in {seconds} seconds.")
        self.seconds = seconds


class SignInNeeded(RoundtableError):
    """Send a valid token."""

    code = "sign_in_needed"


class Forbidden(RoundtableError):
    """Ask an admin."""

    code = "forbidden"
