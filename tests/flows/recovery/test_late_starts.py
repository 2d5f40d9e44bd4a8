"""A flow run can start so late that its job has been taken over. It then stands down."""

from types import SimpleNamespace
from unittest.mock import AsyncMock
from uuid import uuid4

import pytest
from prefect.states import Cancelled, Cancelling, Pending, Running, Scheduled

from flows.runtime.prefect_api.endings import superseded
from flows.runtime.prefect_api.gateway import Gateway


@pytest.mark.parametrize(
    ("endings", "cancelled"),
    [
        (lambda: [superseded("job")], False),
        (lambda: [Cancelling(), superseded("job")], True),
        (lambda: [Cancelled()], True),
    ],
)
async def test_the_takeover_tells_standing_down_from_a_cancel(endings, cancelled):
    gateway = Gateway(SimpleNamespace())
    gateway.history = AsyncMock(return_value=[Scheduled(), Pending(), Running(), *endings()])

    assert await gateway.was_cancelled(str(uuid4())) is cancelled
