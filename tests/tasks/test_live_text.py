import pytest

from tasks.shared.live_text import rest_seconds


@pytest.mark.parametrize(("speakers", "seconds"), [(0, 0.1), (10, 0.1), (25, 0.25), (50, 0.5), (500, 0.5)])
def test_live_text_is_written_less_often_the_more_are_speaking(speakers, seconds):
    assert rest_seconds(speakers) == pytest.approx(seconds)
