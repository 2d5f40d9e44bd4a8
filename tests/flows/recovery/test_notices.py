"""Notices outlast a `kill -9` of everything."""

import pytest

from tests.api.jobs.scripts import held_at
from tests.support.inboxes import Webhook
from tests.support.meetings import Meeting
from tests.support.processes import Service, environment_for
from tests.support.provider import ScriptedProvider
from tests.support.waiting import until


@pytest.mark.slow
@pytest.mark.process
def test_one_that_was_refused_and_one_of_a_job_whose_watcher_died_each_arrive_once(tmp_path):
    with ScriptedProvider(Meeting()) as provider, Webhook() as hook:
        environment, hook.status = environment_for(tmp_path / "home", provider.url), 503
        with Service(environment) as service:
            service.api.ok("POST", "/api/channels", json={"url": hook.url})
            refused = service.api.wait(service.api.start())
            until(lambda: hook.refused, "a first try")
            provider.script, _ = held_at("finance")
            with service.api.events(watched := service.api.start()) as events:
                next(each for each in events if each.get("agentId") == "finance")
                service.kill()
        provider.script, hook.status = Meeting(), 200

        with Service(environment, ports=service.ports):
            until(lambda: all(hook.about(job["draftId"]) for job in (refused, watched)), "both notices")

        assert len(hook.received) == 2
