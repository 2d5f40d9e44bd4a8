"""The router benchmark's model-labelled cases, and the search over its documents."""

from dataclasses import dataclass
from pathlib import Path

from roundtable.documents.reading import read
from roundtable.files import read_yaml
from roundtable.router.deciding import HITS_SHOWN
from roundtable.search.hits import Hit
from roundtable.search.index import Index, Keyed
from roundtable.search.query import Query
from roundtable.search.ranking import rank

_FILE = Path(__file__).with_suffix(".yaml")


@dataclass(frozen=True)
class RouteCase:
    question: str
    fitting: tuple[str, ...]  # The first is the mode that it was written for.
    hits: list[Hit]


@dataclass(frozen=True)
class CheckCase:
    question: str
    answer: str
    is_whole: bool


def route_cases() -> list[RouteCase]:
    written = read_yaml(_FILE)
    documents: dict[str, str] = written["documents"]

    def batches(name: str) -> list[Keyed]:
        return [((name, number), batch) for number, batch in enumerate(read(name, documents[name].encode()))]

    segments, names = Index().caught_up(documents, batches), {name: name for name in documents}

    def search(question: str) -> list[Hit]:
        return rank(segments, names, Query.of(question), HITS_SHOWN, {})

    return [
        RouteCase(each["text"], (mode, *each.get("also", ())), search(each["text"]))
        for mode, questions in written["questions"].items()
        for each in questions
    ]


def check_cases() -> list[CheckCase]:
    return [
        CheckCase(each["question"], each[kind], is_whole=kind == "whole")
        for each in read_yaml(_FILE)["answers"]
        for kind in ("whole", "partial")
    ]
