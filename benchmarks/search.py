"""How well and how quickly the knowledge base finds passages, through upload and search on a real service.

python -m benchmarks.search xquad.zh.json xquad.en.json
"""

import json
import random
import re
import statistics
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.bench import bench, load
from tests.support.clients import DOCUMENTS, Api
from tests.support.processes import Service

_PASSAGES_A_FILE = 1000
_PASSAGE_BYTES = range(600, 1800)  # Too long to be joined to the next, and too short to be cut.
_TIMED_SEARCHES = 500


@dataclass(frozen=True)
class Question:
    text: str
    answer: str


@dataclass(frozen=True)
class Paragraph:
    article: int
    text: str
    questions: list[Question]


def main(
    data: Annotated[list[Path], typer.Argument(help="Files in SQuAD's format, one a language.")],
    passages: Annotated[int, typer.Option(help="The size of the base that is timed; 0 times none.")] = 100_000,
    database: str = "sqlite",
    config: Annotated[Path | None, typer.Option(help="A config.yaml with an embedding_model.")] = None,
) -> None:
    languages = {path.name: _paragraphs(path) for path in data}
    extra = {"ROUNDTABLE_CONFIG": str(config.resolve())} if config else {}
    with bench(database) as setting, Service(setting.environment | extra, "--no-worker", "--no-deploy") as service:
        for name, paragraphs in languages.items():
            print(f"{name}, a file a paragraph: {_recall(_ranks_by_paragraph(service.api, paragraphs))}", flush=True)
            print(f"{name}, a file an article:  {_recall(_ranks_by_article(service.api, paragraphs))}", flush=True)
        if passages:
            _time_searches(service, languages, passages)
    print(load())


def _paragraphs(path: Path) -> list[Paragraph]:
    return [
        Paragraph(number, each["context"], [Question(qa["question"], qa["answers"][0]["text"]) for qa in each["qas"]])
        for number, article in enumerate(json.loads(path.read_bytes())["data"])
        for each in article["paragraphs"]
    ]


def _ranks_by_paragraph(api: Api, paragraphs: Sequence[Paragraph]) -> Iterator[list[bool]]:
    """For each question, which of its hits are from its paragraph."""
    with _uploaded(api, [each.text for each in paragraphs]) as ids:
        for document_id, paragraph in zip(ids, paragraphs, strict=True):
            for question in paragraph.questions:
                yield [hit["documentId"] == document_id for hit in api.search(question.text)]


def _ranks_by_article(api: Api, paragraphs: Sequence[Paragraph]) -> Iterator[list[bool]]:
    """For each question, which of its hits are from its article and hold its answer."""
    articles = range(paragraphs[-1].article + 1)
    texts = ["\n\n".join(each.text for each in paragraphs if each.article == article) for article in articles]
    with _uploaded(api, texts) as ids:
        for paragraph in paragraphs:
            for question in paragraph.questions:
                hits = api.search(question.text)
                yield [
                    hit["documentId"] == ids[paragraph.article] and question.answer in hit["passage"] for hit in hits
                ]


def _recall(ranks: Iterator[list[bool]]) -> str:
    found = list(ranks)
    first, five = (statistics.fmean(any(hits[:count]) for hits in found) for count in (1, 5))
    return f"recall at 1 {first:.3f}, at 5 {five:.3f}, of {len(found)} questions"


@contextmanager
def _uploaded(api: Api, texts: Sequence[str]) -> Iterator[list[str]]:
    ids = [api.add_document(f"{number}.txt", text.encode())["id"] for number, text in enumerate(texts)]
    yield ids
    for document_id in ids:
        api.ok("DELETE", f"{DOCUMENTS}/{document_id}")


def _time_searches(service: Service, languages: dict[str, list[Paragraph]], passages: int) -> None:
    api, chance = service.api, random.Random(0)
    sentences = [_sentences(paragraphs) for paragraphs in languages.values()]
    texts = [_made_up(sentences[number % len(sentences)], chance) for number in range(passages)]
    files = ["\n\n".join(texts[at : at + _PASSAGES_A_FILE]).encode() for at in range(0, passages, _PASSAGES_A_FILE)]
    began = time.perf_counter()
    stored = sum(api.add_document(f"{number}.txt", file)["passages"] for number, file in enumerate(files))
    print(f"{stored} passages, {sum(map(len, files)) / 1e6:.0f} MB, uploaded in {time.perf_counter() - began:.1f} s")
    before = service.part("api").memory_info().rss
    print(f"The first search, which loads the index: {_seconds_for(api, 'first'):.1f} s")
    print(f"The API's memory grew by {(service.part('api').memory_info().rss - before) / 1e6:.0f} MB")
    for name, paragraphs in languages.items():
        questions = [question.text for each in paragraphs for question in each.questions]
        times = [1000 * _seconds_for(api, each) for each in chance.choices(questions, k=_TIMED_SEARCHES)]
        slow = statistics.quantiles(times, n=20)[-1]
        print(f"{name}: median {statistics.median(times):.1f} ms, 95th percentile {slow:.1f} ms, in {len(times)}")


def _sentences(paragraphs: Sequence[Paragraph]) -> list[str]:
    parts = (part for each in paragraphs for part in re.split(r"(?<=。)|(?<=\.) ", " ".join(each.text.split())))
    return [part for part in parts if 0 < len(part.encode()) < len(_PASSAGE_BYTES)]


def _made_up(sentences: Sequence[str], chance: random.Random) -> str:
    text = ""
    while len(text.encode()) <= _PASSAGE_BYTES.start:
        text += f"{chance.choice(sentences)} "
    return text


def _seconds_for(api: Api, query: str) -> float:
    began = time.perf_counter()
    api.search(query)
    return time.perf_counter() - began


if __name__ == "__main__":
    typer.run(main)
