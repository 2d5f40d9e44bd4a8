"""What code does for a small model, which can neither cite nor say what an answer lacks."""

import json

import pytest

from roundtable.router.attribution import attributed
from roundtable.sources import Find, Sources
from tests.api.jobs.shared_state import home_files
from tests.support.provider import Say

PASSAGES = ["Region: South | Revenue: 276000", "Region: North | Revenue: 455000", "员工享有婚假十天。"]


@pytest.mark.parametrize(
    ("answer", "shown", "citable"),
    [
        ("276,000", "276,000 [1]", {1}),
        ("It was 455000 [1].", "It was 455000 [1]. [2]", {2}),
        ("It was 455000 [2].", "It was 455000 [2].", {2}),
        ("The South region's revenue was 999.", "The South region's revenue was 999.", set()),
        ("十天", "十天 [3]", {3}),
        ("三天", "三天", set()),
        ("Yes", "Yes", set()),
    ],
)
def test_a_passage_is_cited_only_if_it_holds_what_the_answer_adds_to_the_question(answer, shown, citable):
    sources = Sources().show(Find(title="a", passage=passage) for passage in PASSAGES)
    assert attributed(answer, "What was the South region's revenue?", sources) == (shown, citable)


def test_a_made_up_answer_cites_nothing_and_a_bare_fail_is_given_a_reason(service, api, provider, upload):
    upload("handbook.md", "A hotel may cost 140 pounds a night in London.")
    replies = {"route": {"mode": "rag"}, "answer": {"answer": "200 euros"}, "check": {"passed": False}}
    provider.script = lambda call: Say(json.dumps(replies[call.role]))
    model = {"name": "tiny", "model": "openai/tiny", "api_base": provider.url, "api_key": "key", "small": True}

    with home_files(service, {"config.yaml": json.dumps({"models": [model]})}):
        answer = api.answer(api.ask("What is the most I can spend on a hotel in London?", model_name="tiny"))

    assert (answer["mode"], answer["unsourced"], answer["incomplete"]) == ("rag", True, True)
    assert [each["cited"] for each in answer["sources"]] == [False]
    assert "- The check took the answer to be incomplete." in provider.calls[-2].text
