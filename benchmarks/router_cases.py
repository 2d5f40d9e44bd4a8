"""The router benchmark's model-labelled cases, and the search over its documents."""

from dataclasses import dataclass
from pathlib import Path

from roundtable.documents.reading import read
from roundtable.files import read_yaml
from roundtable.router.deciding import HITS_SHOWN
from roundtable.search.hits import Hit
from roundtable.search.query import Query
from roundtable.search.ranking import rank
from roundtable.search.segment import Segment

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

    passages = {
        name: [passage for batch in read(name, text.encode()).batches for passage in batch.passages()]
        for name, text in documents.items()
    }
    segments = [Segment.of(name, 1, each, name) for name, each in passages.items()]

    def search(question: str) -> list[Hit]:
        return [
            Hit(
                file_name=each.document_id, passage=passages[each.document_id][each.position - 1].text, **each._asdict()
            )
            for each in rank(segments, list(documents), Query.of(question), HITS_SHOWN, {})
        ]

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
