import time
from email.utils import formatdate

import pytest

from roundtable.models.rate_limits import MAX_WAIT_SECONDS, seconds_to_wait


@pytest.mark.parametrize(
    ("header", "seconds"),
    [("2", 2), ("0.5", 0.5), ("86400", MAX_WAIT_SECONDS), ("-1", 0), ("nan", 0), ("soon", 0), ("", 0)],
)
def test_seconds_are_capped_and_nonsense_is_no_wait(header, seconds):
    assert seconds_to_wait(header) == seconds


def test_a_date_counts_from_now():
    assert seconds_to_wait(formatdate(time.time() + 60, usegmt=True)) == pytest.approx(60, abs=5)
    assert seconds_to_wait(formatdate(time.time() - 60, usegmt=True)) == 0
