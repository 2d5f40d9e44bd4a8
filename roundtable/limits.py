"""The stated limits, in one place."""

MAX_BODY_BYTES = 2 * 1024 * 1024
MAX_JSON_DEPTH = 32
MAX_TEXT_CHARS = 50_000
MAX_SEATS = 16
MAX_CYCLES = 8
MAX_QUESTIONS = 5
MAX_MESSAGES = 100
HOLD_SECONDS = 600  # How long an attended job waits at the close.
MAX_LIVE_JOBS_PER_USER = 200
