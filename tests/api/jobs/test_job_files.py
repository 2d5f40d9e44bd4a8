"""The files that seats write: who sees them, what a fork gets, and how long they stay."""

from tests.support.clients import DRAFTS, JOBS
from tests.support.meetings import SEATS, Meeting
from tests.support.routers import tool_results, using

AGREED = "Done.\nPOSITION: agree - fine"


def writing(call):
    """Each seat looks around, and then writes the same file and one of its own."""
    steps = [("ls", {}), ("read_file", {"path": "plan.md"})]
    steps += [("write_file", {"path": path, "content": f"By {call.agent}"}) for path in ("plan.md", f"{call.agent}.md")]
    return using(*steps, then=AGREED)(call) if call.role == "seat" else Meeting()(call)


def files_of(api, job):
    folder = f"{JOBS}/{job['id']}/files"
    return {each["path"]: api.get(f"{folder}/{each['path']}").text for each in api.ok("GET", folder)}


def fork(api, job, after_turn):
    """Its one seat has spoken, so it writes nothing of its own."""
    body = {"afterTurn": after_turn, "selectedAgents": ["strategy"]}
    return api.wait(api.ok("POST", f"{JOBS}/{job['id']}/fork", json=body))


def test_a_fork_has_the_files_as_they_stood_after_its_turn(api, provider):
    provider.script = writing
    original = api.wait(api.start(orchestrationMode="chain"))
    assert files_of(api, original)["plan.md"] == "By sceptic"

    second = fork(api, original, 2)

    assert files_of(api, second) == {"plan.md": "By finance", "strategy.md": "By strategy", "finance.md": "By finance"}
    assert files_of(api, fork(api, second, 1)) == {"plan.md": "By strategy", "strategy.md": "By strategy"}


def test_blind_seats_see_none_of_each_others_files_and_replace_none(api, provider):
    provider.script = writing
    job = api.wait(api.start(blindOpening=True))

    last_calls = {call.agent: call for call in provider.calls if call.role == "seat"}
    for seat in SEATS:
        listed, read, *_ = tool_results(last_calls[seat])
        assert (listed, read.startswith("Error: There is no file")) == ("The workspace is empty.", True)
    files = files_of(api, job)
    assert [files[path] for path in ("plan.md", "finance/plan.md", "sceptic/plan.md")] == [f"By {s}" for s in SEATS]
    assert api.dialogues(job)[2]["files"] == ["finance/plan.md", "finance.md"]


def test_the_files_stay_as_long_as_the_draft_does(api, provider):
    provider.script = writing
    job = api.wait(api.start(orchestrationMode="chain", selectedAgents=["finance"]))

    api.ok("POST", f"{JOBS}/admin/cleanup", json={"olderThanDays": 0})
    assert files_of(api, job) == {"plan.md": "By finance", "finance.md": "By finance"}
    report = api.ok("GET", f"{JOBS}/{job['id']}/report?format=json")
    assert report["files"] == [{"path": "finance.md", "turn": 1}, {"path": "plan.md", "turn": 1}]
    assert "<code>plan.md</code>" in api.get(f"{JOBS}/{job['id']}/report").text

    api.ok("DELETE", f"{DRAFTS}/{job['draftId']}")
    assert api.get(f"{JOBS}/{job['id']}/files/plan.md").status_code == 404
