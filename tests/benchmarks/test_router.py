"""The router's benchmark, against models whose score is known."""

from collections import Counter

import pytest

from benchmarks.router import measure
from benchmarks.router_cases import check_cases, route_cases
from benchmarks.router_scores import share
from roundtable.language import language_of
from roundtable.models.calls import PermanentFault
from roundtable.router.inquiry import set_inquiry
from roundtable.settings import Settings
from tests.support.provider import Fail, Say, ScriptedProvider
from tests.support.routers import select, verdict

ROUTES, CHECKS = route_cases(), check_cases()


@pytest.fixture
def score(tmp_path, capsys):
    async def run(script, options="", **arguments):
        with ScriptedProvider(script) as provider:
            entry = f"name: m, model: openai/m, api_key: k, api_base: '{provider.url}', {options}"
            (tmp_path / "config.yaml").write_text(f"models: [{{{entry}}}]")
            await measure(Settings(home=tmp_path), **arguments)
        return capsys.readouterr().out

    return run


def right_in_english(call):
    """In Chinese it picks no mode, passes every partial answer, and gives no verdict on a whole one."""
    if call.role == "route":
        (case,) = [case for case in ROUTES if f"\n{case.question}\n" in call.text]
        return select(case.fitting[-1]) if language_of(case.question) == "en" else Say("不知道")
    (case,) = [case for case in CHECKS if case.question in call.text and f"\n{case.answer}\n" in call.text]
    if language_of(case.question) == "en":
        return verdict() if case.is_whole else verdict("a part")
    return Say("不知道") if case.is_whole else verdict()


def test_each_mode_has_as_many_questions_in_each_language(tmp_path):
    modes = [mode.id for mode in set_inquiry(Settings(home=tmp_path), "Why?", "router", None, None).modes]
    counts = Counter((case.fitting[0], language_of(case.question)) for case in ROUTES)
    assert counts == {(mode, language): 6 for mode in modes for language in ("en", "zh")}
    assert {mode for case in ROUTES for mode in case.fitting} == set(modes)


async def test_mistakes_fallbacks_and_unreadable_verdicts_are_counted_apart(score):
    printed = await score(right_in_english)

    assert "Routing accuracy, en: 42 of 42" in printed
    assert "Fell back: 42 of 84" in printed
    assert "| taskChat | 6 | 0 | 0 | 0 | 6 | 0 | 0 |" in printed
    assert "False passes, en: 0 of 10" in printed
    assert "False passes, zh: 10 of 10" in printed
    assert "False fails, all: 0 of 10" in printed
    assert "Unreadable verdicts: 10 of 40" in printed


async def test_a_sample_is_drawn_from_what_the_model_can_be_asked(score):
    printed = await score(right_in_english, "english_only: true", sample=5)

    assert "Left out: 42 Chinese cases" in printed
    assert "Routing accuracy, all: 5 of 5" in printed
    assert "Routing accuracy, zh: no cases" in printed


async def test_a_refused_key_gives_no_score(score):
    with pytest.raises(PermanentFault):
        await score(lambda call: Fail(401))


def test_the_interval_is_wilsons():
    assert share([True] * 8 + [False] * 2) == "8 of 10, 80% (49% to 94%)"
    assert share([False] * 10) == "0 of 10, 0% (0% to 28%)"
