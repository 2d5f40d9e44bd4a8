import threading

import pytest

from roundtable.models.calls import Outage, Prompt
from roundtable.models.catalog import ModelSpec
from roundtable.models.silence import given_up_after, shown_after
from tests.support.provider import Raw, Say

PROMPT = Prompt([{"role": "user", "content": "word " * 1400}])


@pytest.mark.parametrize(
    ("spec", "earlier", "seconds"),
    [
        ({"model": "deepseek/m"}, 0, 120),
        ({"model": "deepseek/m"}, 1, 240),
        ({"model": "deepseek/m"}, 5, 600),
        ({"model": "deepseek/m", "think": True}, 0, 300),
        ({"model": "openai/gpt-5.5"}, 0, 300),
        ({"model": "openai/gpt-5.5", "think": False}, 0, 120),
        ({"model": "openai/m", "api_base": "http://192.168.1.9/v1"}, 0, 220),
        ({"model": "ollama_chat/m", "is_self_hosted": True}, 0, 600),
        ({"model": "openai/local", "local": True}, 0, 600),
    ],
)
def test_a_model_that_thinks_or_reads_slowly_is_given_longer(spec, earlier, seconds):
    assert given_up_after(ModelSpec("m", **spec), PROMPT, 600, earlier) == pytest.approx(seconds, abs=1)
    assert shown_after(600) == pytest.approx(20)


@pytest.mark.parametrize("response", [Raw("", hold=threading.Event()), Say("Half a reply", hold=threading.Event())])
async def test_a_silence_is_an_outage(ask, response):
    await ask(Say("Warm."))
    with pytest.raises(Outage) as caught:
        await ask(response, limit=3)
    assert caught.value.absence == "silent"
