import json

from tests.support.meetings import second_thoughts
from tests.support.provider import Say
from tests.support.worksheets import LEASE, building


def test_a_report_is_asked_about_shared_revised_compared_and_decided_on(service, roundtable, shared_provider, tmp_path):
    shared_provider.script = building(LEASE)
    job = service.api.wait(service.api.start())["id"][:8]
    shared_provider.script = lambda call: Say("It pays.") if call.role == "answer" else second_thoughts(call)

    assert roundtable("reports", "ask", job, "Why?", "--seat", "Finance").stdout == "It pays.\n"
    assert "strategy, finance, sceptic" in roundtable("reports", "ask", job, "Why?", "--seat", "legal").stderr
    roundtable("jobs", "report", job, "--view", "brief", "--format", "md")
    assert "Decision brief" in (tmp_path / "outputs" / "decision-brief.md").read_text(encoding="utf-8")

    token = roundtable("reports", "share", job, "--comments").stdout.strip().partition("#")[2]
    service.api.ok("POST", f"/api/shared/{token}/comments", json={"name": "Gil", "content": "Dear\x1b[2J\nrent"})
    comment_id, *_, said = roundtable("reports", "comments", job).stdout.split(" · ")
    assert said == "Gil: Dear[2J rent\n"
    revised = roundtable("reports", "revise", job, "--comment", comment_id, "--set", "rent=5.8万").stdout.strip()
    service.api.wait({"id": revised})
    assert roundtable("reports", "versions", job).stdout.startswith(f"2 · {revised[:8]}")
    compared = roundtable("reports", "compare", job, "1").stdout
    assert ("Finance: agree → object" in compared, "¥43,700 → ¥58,000" in compared) == (True, True)
    [share] = json.loads(roundtable("reports", "links", job, "--json").stdout)
    assert roundtable("reports", "links", job, "--revoke", share["id"]).stderr == "No link works.\n"

    decided = roundtable("reports", "decide", job, "Wait", "--review-on", "2999-01-31", "--actual", "sales=14万")
    assert "actual ¥140,000; outside the range" in decided.stdout
    again = roundtable("reports", "decide", job, "Wait", "--actual", "margin=31%", "--actual", "staff=3").stdout
    assert all(words in again for words in ("actual ¥140,000", "actual 31%", "staff: actual 3"))
    assert "Wait · review on 2999-01-31" in roundtable("reports", "decisions").stdout
