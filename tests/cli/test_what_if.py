import json

import pytest

from tests.cli.scripts import INTENT
from tests.support.clients import DOCUMENTS
from tests.support.meetings import Meeting
from tests.support.provider import Say


def script(call):
    if call.role == "leader" and 'role="seat"' in call.text and "agent_orchestration" in call.tool_names:
        return Say("Go.\nOPEN: who runs it")
    return Say("It is 4,100 [1].") if call.role == "seat" else Meeting()(call)


def test_a_run_on_a_file_within_a_budget_is_forked(service, roundtable, shared_provider, tmp_path):
    shared_provider.script = script
    (tmp_path / "lease.txt").write_text("The rent of the second shop is 4,100 a month.")
    known = service.api.add_document("lease.txt", (tmp_path / "lease.txt").read_bytes())

    done = roundtable("run", INTENT, "--file", "lease.txt", "--blind", "--max-tokens", "90000", "--json")

    job = json.loads(done.stdout)
    assert (job["documentIds"], job["blindOpening"], job["budget"]["maxTokens"]) == ([known["id"]], True, 90000)
    for line in ("[1] lease.txt", "Open: who runs it", "· #5", "  Finance · Tokens: "):
        assert line in done.stderr

    forked = roundtable("jobs", "fork", job["id"][:8], "--after", "2", "--message", "It doubled.", "--seats", "legal")

    assert service.api.speakers(service.api.wait({"id": forked.stdout.strip()}))[2:] == ["user", "legal", "leader"]
    service.api.ok("DELETE", f"{DOCUMENTS}/{known['id']}")


@pytest.mark.process
def test_a_missing_file_or_price_is_refused_before_a_service_starts(alone, tmp_path):
    assert "There is no file gone.pdf" in alone("run", INTENT, "--file", "gone.pdf").stderr
    assert "has no known price" in alone("run", INTENT, "--max-cost", "2").stderr
    assert not (tmp_path / "home" / "temporary-service.log").exists()
