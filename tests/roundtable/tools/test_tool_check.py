"""What `doctor` says on tools."""

from cli.doctor.tool_check import tools
from tests.support.mcp_server import stdio_entry
from tests.support.web_sites import Reply


def said(bench, level):
    return [finding.text for finding in tools(bench.settings) if finding.level == level]


def test_the_defaults_are_in_order(bench):
    (finding,) = tools(bench.settings)
    assert (finding.level, finding.text) == ("ok", "On: knowledge, worksheet, file:read, file:write. Off: web, bash.")


def test_each_part_is_tried(bench, sites, bubblewrap):
    bench.switch_on("web", "bash", **sites.options())
    bench.extend(mcpServers={"shop": stdio_entry()})
    bench.add_skill("review/SKILL.md", "---\ndescription: Reviews\n---\n")
    assert said(bench, "ok")[1:] == [
        "web: SearXNG at 127.0.0.1 answered a search.",
        "bash: a command ran inside bubblewrap.",
        "shop offers 7 tools.",
        "review.",
    ]


def test_every_fault_comes_with_advice(bench, sites, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    sites.serve("/search", Reply(status=403))
    bench.switch_on("web", "bash", **sites.options())
    bench.extend(mcpServers={"empty": {}, "gone": {"command": "no-such-program"}})
    bench.add_skill("review/SKILL.md", "No front matter")

    faults = [finding for finding in tools(bench.settings) if finding.level == "FAULT"]
    causes = ["search.formats", "bubblewrap is not installed", "needs command", "no-such-program", "SKILL.md, line 1"]
    for cause, fault in zip(causes, faults, strict=True):
        assert cause in fault.text
        assert fault.advice


def test_a_paid_engine_needs_its_key_and_is_not_searched(bench, sites):
    bench.switch_on("web", **sites.options("bocha"))
    assert (said(bench, "FAULT"), sites.queries) == ([], [])
    bench.switch_on("web", **sites.options("bocha") | {"api_key": None})
    assert "Bocha needs api_key" in said(bench, "FAULT")[0]


def test_names_that_lead_nowhere_are_noted(bench):
    bench.switch_on("web", "browser")
    (folder := bench.home / "agents" / "buyer").mkdir(parents=True)
    (folder / "SOUL.md").write_text("You buy.")
    (folder / "config.yaml").write_text("tool_groups: [bash, 'mcp:shop']\nskills: [haggling]")
    for cause, note in zip(["'browser'", "not search", "'mcp:shop'", "'haggling'"], said(bench, "note"), strict=True):
        assert cause in note


def test_a_broken_extensions_file_is_named_with_its_line(bench):
    (bench.home / "extensions_config.json").write_text('{\n"skills": }')
    assert "extensions_config.json, line 2" in said(bench, "FAULT")[0]
