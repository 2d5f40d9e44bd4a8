"""`roundtable kb add` and `roundtable ask`, with no provider: SmolLM2-135M-Instruct answers from a document."""

import json

import pytest

from tests.support.documents import pdf
from tests.support.processes import Service, environment_for, run

PAGES = [
    "Staff have 18 days of annual leave.",
    "The key to the server room is kept by Marta Okafor.",
    "The meeting room has a projector.",
]
QUESTION = "Who keeps the key to the server room?"


pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def roundtable(converted, tmp_path_factory):
    folder = tmp_path_factory.mktemp("asking")
    environment = environment_for(folder / "home", None, ROUNDTABLE_LOCAL_MODEL=str(converted))
    (folder / "handbook.pdf").write_bytes(pdf(*PAGES))

    def command(*words):
        finished = run(environment, "roundtable", *words, cwd=folder)
        assert finished.returncode == 0, finished.stderr
        return finished.stdout

    with Service(environment):
        command("kb", "add", "handbook.pdf")
        yield command


def test_the_router_answers_from_the_document_and_cites_its_page(roundtable):
    answer = json.loads(roundtable("ask", QUESTION, "--json"))

    assert (answer["mode"], "Okafor" in answer["content"]) == ("rag", True)
    assert [(each["fileName"], each["page"]) for each in answer["sources"] if each["cited"]] == [("handbook.pdf", 2)]


def test_the_mode_alone_prints_the_answer_and_its_source(roundtable):
    answer, sources = roundtable("ask", QUESTION, "--mode", "rag").split("\n\n")

    assert "Okafor" in answer
    assert sources == "[1] handbook.pdf, page 2\n"
