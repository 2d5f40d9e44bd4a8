import json

import pytest

from roundtable.models.calls import Reply
from roundtable.settings import Settings
from roundtable.talk.intake import IntakeQuestion, read_intake
from roundtable.talk.seating import Wishes, set_table


@pytest.fixture
def read(tmp_path):
    table = set_table(Settings(home=tmp_path), Wishes("Open a cafe"))
    return lambda value: read_intake(Reply(content=value if isinstance(value, str) else json.dumps(value)), table, ())


@pytest.mark.parametrize(
    "options", [["1", "2"], '["1", "2"]', [1, 2], [{"label": "1"}, {"label": "2"}], ["1", "", None, "2", "1"]]
)
def test_options_are_read_as_meant(read, options):
    intake = read({"questions": [{"question": "How many?", "options": options}]})
    assert intake.questions == (IntakeQuestion(question="How many?", options=("1", "2")),)


def test_questions_decide_readiness_and_are_bounded(read):
    intake = read({"ready": True, "questions": ["A?", "A?", "", "B?", "C?", "D?"]})
    assert (intake.ready, [each.question for each in intake.questions]) == (False, ["A?", "B?", "C?"])
    assert read({"ready": "false", "questions": None, "recommendedAgents": ["finance"]}).ready


def test_a_missing_restatement_is_the_users_own_words(read):
    assert read('```json\n{"intent": null, "recommendedAgents": ["finance",],}\n```').intent == "Open a cafe"


@pytest.mark.parametrize("reply", ["", "No idea.", "[]", '{"intent": "Open a cafe"}', '{"questions": [{"quest'])
def test_a_reply_with_neither_questions_nor_seats_is_unusable(read, reply):
    assert read(reply) is None
