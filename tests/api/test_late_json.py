import asyncio
import json

from api.streams import late_json


async def test_white_space_comes_until_the_answer_does(monkeypatch):
    monkeypatch.setattr(late_json, "BEAT_SECONDS", 0.001)
    ready = asyncio.Event()

    async def answer():
        await ready.wait()
        return {"title": "租约"}

    body = (await late_json.late_json(answer(), {})).body_iterator
    beats = await anext(body) + await anext(body)
    ready.set()

    assert (beats, json.loads(beats + "".join([piece async for piece in body]))) == ("\n\n", {"title": "租约"})
