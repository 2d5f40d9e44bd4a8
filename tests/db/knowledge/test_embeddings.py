"""The embedding model here knows three topics, each by several words."""

import asyncio
import json
import threading

import pytest

from db.knowledge import embeddings, knowledge_base
from roundtable.config import load_config
from roundtable.errors import ConfigError
from tests.support.provider import Fail, Raw, ScriptedProvider
from tests.support.waiting import until

TOPICS = [("holiday", "vacation", "年假"), ("hotel", "lodging"), ("laptop", "computer")]
NOTES = {"leave": "Ten days of holiday.", "travel": "A hotel may cost 500.", "kit": "Each laptop has a code: XK42."}
KEY = "sk-embedding-5521"


def by_topic(call):
    vectors = [[*(float(any(word in text for word in topic)) for topic in TOPICS), 0.1] for text in call.body["input"]]
    data = [{"index": index, "embedding": vector} for index, vector in enumerate(vectors)]
    return Raw(json.dumps({"data": data[::-1]}), "application/json")


def configure(base, provider, **entry):
    entry = {"model": "topics", "api_base": provider.url, "api_key": KEY, **entry}
    base.settings.config_file.write_text(json.dumps({"embedding_model": entry}))


def embedded(provider):
    return [text for call in provider.calls for text in call.body["input"]]


async def add_notes(base):
    return {name: await base.add(name, text) for name, text in NOTES.items()}


@pytest.fixture
def model(base):
    with ScriptedProvider(by_topic) as provider:
        configure(base, provider)
        yield provider
    assert not provider.unexpected


async def test_a_passage_is_found_by_its_meaning_or_by_its_words(base, model):
    added = await add_notes(base)
    [hit] = await base.search("年假")
    assert (hit.file_name, hit.coverage) == ("leave", 0)
    assert (await base.files_for("XK42"))[0] == "kit"
    assert "leave" not in await base.files_for("vacation", among=[added["kit"], added["travel"]])
    call = model.calls[0]
    assert (call.path, call.body["model"], call.headers["Authorization"]) == (
        "/v1/embeddings",
        "topics",
        f"Bearer {KEY}",
    )


async def test_a_passage_is_embedded_once_for_all_machines(base, elsewhere, model):
    await add_notes(base)
    assert await elsewhere.files_for("lodging") == ["travel"]
    assert embedded(model) == [*NOTES.values(), "lodging"]


@pytest.mark.process
async def test_each_row_of_a_long_table_gets_its_own_vector(base, model):
    await base.add("a.csv", "No,Item\n" + "".join(f"{n},{'laptop' if n == 113 else 'chair'}\n" for n in range(130)))
    assert [hit.passage for hit in await base.search("computer")] == ["No: 113 | Item: laptop"]
    assert max(len(call.body["input"]) for call in model.calls) == 10


async def test_older_documents_are_embedded_once_a_model_is_named_or_changed(base, model):
    base.settings.config_file.unlink()
    await add_notes(base)
    assert (await base.search("vacation"), model.calls) == ([], [])
    for name in ("topics", "newer"):
        model.calls.clear()
        configure(base, model, model=name)
        await base.search("vacation")
        await asyncio.to_thread(until, lambda: set(embedded(model)) > set(NOTES.values()))
        assert await base.files_for("vacation") == ["leave"]


@pytest.mark.parametrize(
    "fault", [Fail(401, f"Bad key {KEY}"), Fail(500), Raw("<html>", "text/html"), Raw('{"data": []}')], ids=str
)
async def test_a_fault_of_the_model_leaves_the_words_and_is_made_good_later(base, model, fault, caplog):
    model.script = lambda call: fault
    await add_notes(base)
    assert await base.files_for("hotel") == ["travel"]
    assert "words alone" in caplog.text
    assert KEY not in caplog.text
    model.script = by_topic
    assert await base.files_for("lodging") == ["travel"]


async def test_a_model_that_hangs_holds_up_neither_upload_nor_search(base, model, monkeypatch):
    monkeypatch.setattr(knowledge_base, "_UPLOAD_WAITS_SECONDS", 0)
    monkeypatch.setattr(embeddings, "_QUERY_SECONDS", 0.01)
    model.script = lambda call: Raw("", hold=threading.Event())
    await add_notes(base)
    assert await base.files_for("hotel") == ["travel"]


async def test_a_text_that_the_model_refuses_stops_no_other_and_is_sent_once(base, model):
    model.script = lambda call: Fail(413) if len(call.body["input"][0]) > 50 else by_topic(call)
    await base.add("long", long := "My computer is slow" + ", so slow" * 9)
    await add_notes(base)
    assert (await base.files_for("vacation"), await base.files_for("slow")) == (["leave"], ["long"])
    assert embedded(model).count(long) == 1
    configure(base, model, max_chars=50)
    assert sorted(await base.files_for("laptop")) == ["kit", "long"]


async def test_a_broken_entry_is_named_and_leaves_the_words(base, model):
    configure(base, model, api_base="")
    with pytest.raises(ConfigError, match=r"embedding_model.*api_base"):
        load_config(base.settings)
    await add_notes(base)
    assert (await base.files_for("hotel"), model.calls) == (["travel"], [])
