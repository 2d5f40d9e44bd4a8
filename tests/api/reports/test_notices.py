from contextlib import ExitStack

import pytest

from tests.api.jobs.scripts import held_at, meeting_where
from tests.api.jobs.shared_state import home_files, refusal
from tests.support.clients import DRAFTS
from tests.support.inboxes import KEY, MailServer, Webhook
from tests.support.meetings import Meeting
from tests.support.provider import Fail
from tests.support.traces import traces
from tests.support.waiting import until

CHANNELS = "/api/channels"
READY = "The report is ready."


@pytest.fixture
def listening(service, api):
    """Gives an inbox a channel."""
    with home_files(service), ExitStack() as stack:

        def listen(inbox):
            inbox.channel = api.ok("POST", CHANNELS, json={"url": stack.enter_context(inbox).url})
            return inbox

        yield listen


def told(hook, job, count):
    return until(lambda: len(said := hook.about(job["draftId"])) >= count and said, f"{count} notices")


def test_the_owner_hears_once_of_each_thing_and_nothing_of_the_talk(service, api, provider, listening):
    hook, mail = listening(Webhook()), listening(MailServer())
    provider.script = meeting_where("finance", Fail(402), meeting=Meeting(questions=["What is the secret budget?"]))
    job = api.wait(api.start("A <b>second</b> shop?"), "awaiting_input")
    api.act(job, "resume", answer="Ten")
    api.wait(api.act(api.wait(job, "error"), "retry").json())
    draft = f"{DRAFTS}/{job['draftId']}"
    token = api.ok("POST", f"{draft}/shares", json={"comments": True})["token"]
    api.ok("POST", f"/api/shared/{token}/comments", json={"name": "Gil", "content": "A secret doubt"})
    for note in ("", "Changed"):
        api.ok("PUT", f"{draft}/decision", json={"choice": "Sign", "reviewOn": "2020-01-01", "note": note})

    said = told(hook, job, 5)

    own = [each for each in reversed(api.ok("GET", "/api/notices")) if each["draftId"] == job["draftId"]]
    assert [each["kind"] for each in own] == ["question", "error", "done", "comment", "review"]
    assert said == [each["text"] for each in own]
    done = next(each for each in hook.received if READY in each["message"] and job["draftId"] in each["message"])
    assert (done["title"], done["message"]) == (
        "A <b>second</b> shop?",
        f"{READY}\n{service.url}/drafts/{job['draftId']}/3",
    )
    until(lambda: sum(each["Subject"] == done["title"] for each in mail.received) == 5, "the mail")
    assert not [word for word in ("secret", "Gil", token) if word in str(hook.received)]
    assert not [each for each in mail.received if "<b>" in each.get_body().get_content()]


def test_a_job_that_is_watched_tells_no_one(api, provider, listening):
    hook = listening(Webhook())
    provider.script, release = held_at("leader")
    watched = api.start()
    with api.events(watched) as events:
        next(events)
        release.set()
        assert list(events)[-1]["type"] == "done"

    assert told(hook, api.start(), 1) == [READY]
    assert hook.about(watched["draftId"]) == []


def test_a_dead_channel_holds_up_neither_a_job_nor_another_channel_and_is_tried_again(api, listening):
    silent, failing, working = (listening(Webhook()) for _ in range(3))
    silent.answering.clear()
    failing.status = 500

    job = api.wait(api.start())

    assert told(working, job, 1) == [READY]
    until(lambda: failing.refused, "a try")
    failing.status = 200
    assert told(failing, job, 1) == [READY]


def test_an_address_is_tested_and_kept_like_a_key(service, api, listening):
    (service.home / "config.yaml").write_text("# Ours\nnotify:\n  - url: nonsense\n")
    hook = listening(Webhook())
    path = f"{CHANNELS}/{hook.channel['id']}"

    assert [each["service"] for each in api.ok("GET", CHANNELS)] == [None, "JSON"]
    assert api.ok("POST", f"{path}/test") == {"sent": True}
    hook.status = 403
    assert api.ok("POST", f"{path}/test") == {"sent": False}
    refusals = [api.post(CHANNELS, json={"url": url}) for url in (hook.url, f"nosuch://{KEY}", f"http://[{KEY}")]
    assert list(map(refusal, refusals)) == [(409, "channel_exists"), (422, "invalid_input"), (422, "invalid_input")]
    assert KEY not in "".join([api.get(CHANNELS).text, service.output, *(each.text for each in refusals)])
    assert traces(service, KEY) == set()

    api.ok("DELETE", path)
    assert (service.home / "config.yaml").read_text() == "# Ours\nnotify:\n  - url: nonsense\n"
