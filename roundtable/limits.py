"""The stated limits, in one place."""

from typing import NamedTuple

MAX_BODY_BYTES = 2 * 1024 * 1024
MAX_JSON_DEPTH = 32
MAX_TEXT_CHARS = 50_000
MAX_SEATS = 16
MAX_ATTACHED_DOCUMENTS = 100
MAX_CYCLES = 8
MAX_QUESTIONS = 5
MAX_MESSAGES = 100
HOLD_SECONDS = 600  # How long an attended job waits at the close.
# The most of ROUNDTABLE_OUTAGE_SECONDS that they wait: someone is looking at the page, or a request is open.
QUESTION_OUTAGE_SECONDS, QUICK_CALL_OUTAGE_SECONDS = 180, 20
MAX_LIVE_JOBS_PER_USER = 200
MAX_UPLOAD_BYTES = 50 * 1024 * 1024
MAX_UNPACKED_BYTES = 200 * 1024 * 1024
MAX_READING_SECONDS = 300  # For one document, and anew for each page that needs OCR.
MAX_READING_BYTES = 2 * 1024**3  # The memory of the process that reads it.
MAX_TABLES = 1000  # Of one document, in SQL.
MAX_SQL_CHARS = 20_000
MAX_SQL_SECONDS = 10
MAX_SQL_BYTES = 1024**3  # The memory of the process that runs a query.
MAX_SQL_ROWS = 1000
MAX_SQL_RESULT_CHARS = 2_000_000
MAX_LINES = 250  # Of a worksheet.
MAX_PERIODS = 600
MAX_CELLS = 12_000  # An input or a formula is one, and a row one for each period.
MAX_FORMULA_CHARS = 500
MAX_COMPUTING_SECONDS, MAX_ANALYSIS_SECONDS = 10, 120
MAX_WORKSHEET_BYTES = 1024**3  # The memory of the process that computes it.
MAX_QUERY_CHARS = 2000
MAX_HITS = 100
MAX_FILE_BYTES = 5 * 1024 * 1024  # Of one file in a workspace.
MAX_WORKSPACE_BYTES = 50 * 1024 * 1024
MAX_WORKSPACE_FILES = 200
MAX_PATH_CHARS = 255
MAX_TOOL_OUTPUT_CHARS = 12_000
MAX_TOOL_ROUNDS = 8  # In one turn or answer.
MAX_CALLS_A_ROUND = 6
MAX_EXECUTIONS = 3  # Of one question.
MIN_PASSWORD_CHARS, MAX_PASSWORD_CHARS = 8, 1024
MAX_TOKENS_PER_USER = 50
INVITE_DAYS = 7
MAX_SHARES = 100  # Of one draft.
MAX_SHARE_DAYS = 365
MAX_GUEST_NAME_CHARS, MAX_COMMENT_CHARS = 80, 2000
MAX_COMMENTS = 500  # On one draft.


class Rate(NamedTuple):
    what: str
    most: int
    seconds: int


GUESSES = (Rate("guess", 5, 60), Rate("guess", 30, 3600))  # At one name's password.
SIGN_INS = Rate("sign in", 60, 60)  # From one address.
# Through one link.
READINGS, COMMENTS = Rate("read", 120, 60), Rate("comment", 6, 60)
RECALCULATIONS, ANALYSES = Rate("recalculate", 180, 60), Rate("analyse", 60, 60)
