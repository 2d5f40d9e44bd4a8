"""Skills in the home."""

import pytest

from roundtable.tools.output import PAGE_CHARS
from tests.roundtable.tools.bench import call_of

REVIEW = "---\nname: contract-review\ndescription: 审查合同的风险条款\n---\n\n先读违约责任。\n\n---\n再读期限。\n"


async def listed(bench, **agent):
    async with bench.open(**agent) as toolbox:
        return toolbox.guidance.splitlines()[1:]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("SKILL.md", REVIEW.encode()),
        ("skill.md", ("\n" + REVIEW).replace("\n", "\r\n").encode("utf-8-sig")),
        ("SKILL.md.txt", REVIEW.encode("gbk")),
        ("SKILL.md", REVIEW.encode("utf-16")),
        ("SKILL.md", REVIEW.replace(" ", "\xa0").encode()),
    ],
    ids=["plain", "windows", "gbk", "utf-16", "pasted"],
)
async def test_a_skill_is_listed_and_read_on_demand(bench, name, content):
    bench.add_skill(f"custom/法务/review/{name}", content)
    assert await listed(bench) == ["- contract-review: 审查合同的风险条款"]
    assert (await bench.call("read_skill", name="Contract-Review")).text == "先读违约责任。\n\n---\n再读期限。"


async def test_an_agents_key_and_the_extensions_file_narrow_them(bench):
    for name in "abc":
        bench.add_skill(f"{name}/SKILL.md", f"---\ndescription: >\n  Does\n  {name}.\n---\nSteps.")
    bench.extend(skills={"c": {"enabled": False}})
    assert await listed(bench) == ["- a: Does a.", "- b: Does b."]
    assert await listed(bench, skills=("B", "c")) == ["- b: Does b."]
    assert "read_skill" not in await bench.offered(skills=())
    async with bench.open(skills=("b",)) as toolbox:
        assert (await toolbox.call(call_of("read_skill", name="a"))).text == "You have no such skill. Yours: b."


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("# No front matter", "line 1: expected `name:`"),
        ("---\nname: x\ndescription: Use when: asked\n---\n", "line 3: this is not YAML"),
        ("---\nname: x\n---\n", "description: Field required"),
        ("---\n---\n", "expected keys with values"),
        (REVIEW, "the name contract-review is taken"),
        (b"\0\1\2\3\0\0\0", "not text"),
    ],
)
async def test_a_broken_skill_is_logged_and_does_not_stop_the_rest(bench, caplog, content, cause):
    bench.add_skill("good/SKILL.md", REVIEW)
    bench.add_skill("poor/SKILL.md", content)
    assert len(await listed(bench)) == 1
    assert cause in caplog.text


async def test_an_edit_counts_at_once_and_a_long_skill_is_read_in_parts(bench):
    bench.add_skill("a/SKILL.md", REVIEW)
    assert len(await listed(bench)) == 1
    bench.add_skill("a/SKILL.md", f"---\ndescription: Long\nlicense: MIT\n---\n{'x' * PAGE_CHARS}end")
    assert f"offset {PAGE_CHARS}" in (await bench.call("read_skill", name="a")).text
    assert (await bench.call("read_skill", name="a", offset=PAGE_CHARS)).text == "end"


async def test_a_linked_folder_is_followed_once(bench, tmp_path):
    (tmp_path / "shared").mkdir()
    (tmp_path / "shared" / "SKILL.md").write_text(REVIEW)
    bench.add_skill(".trash/old/SKILL.md", "---\ndescription: Thrown away\n---\n")
    (bench.home / "skills" / "review").symlink_to(tmp_path / "shared")
    (bench.home / "skills" / "loop").symlink_to(bench.home / "skills")
    assert await listed(bench) == ["- contract-review: 审查合同的风险条款"]


async def test_its_own_files_can_be_read_and_no_others(bench):
    bench.switch_on()
    for path, content in {"SKILL.md": REVIEW, "references/条款.md": "第一条", ".env": "KEY=1"}.items():
        bench.add_skill(f"review/{path}", content)
    (bench.home / "skills" / "review" / "link").symlink_to(bench.settings.config_file)

    assert (await bench.call("read_skill", name="contract-review", path="./references/条款.md")).text == "第一条"
    for path in ("../../config.yaml", str(bench.settings.config_file), "link", ".env", "references", "none.md"):
        assert "has no file" in (await bench.call("read_skill", name="contract-review", path=path)).text
