"""The time and the memory that large files take, and how long other requests wait meanwhile."""

import random
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import date, timedelta
from io import BytesIO
from typing import Annotated

import psutil
import typer
from pypdf import PdfWriter

from benchmarks.bench import bench, load, spread
from tests.support.clients import DOCUMENTS, QUERY, TABLES, Api, Json
from tests.support.documents import pdf, xlsx
from tests.support.processes import Service
from tests.support.scans import scanned_lease

_WORDS = "the tenant shall pay rent and keep repair of premises in each year under this lease to landlord notice"
_SAMPLE_SECONDS = 0.05


def speed(database: str = "sqlite", only: Annotated[str, typer.Option(help="`rows` or `pages`.")] = "") -> None:
    """A sheet of 50,000 rows, 500 pages of text and a scanned page, and then ten times each."""
    kinds: list[tuple[str, int, Callable[[int], bytes]]] = [
        ("rows.xlsx", 50_000, _sheet),
        ("pages.pdf", 500, _book),
        ("scanned pages.pdf", 1, scanned_lease),
    ]
    with bench(database) as setting, Service(setting.environment, "--no-worker", "--no-deploy") as service:
        for name, size, make in (kind for kind in kinds if only in kind[0]):
            for multiple in (1, 10):
                document = _upload(service, f"{size * multiple} {name}", make(size * multiple))
                if make is _sheet:
                    _sum(service.api, document)
                service.api.ok("DELETE", f"{DOCUMENTS}/{document['id']}")
    print(load())


def _upload(service: Service, name: str, content: bytes) -> Json:
    api, process, waits, peak = service.api, service.part("api"), [], 0
    before = grown = process.memory_info().rss
    with ThreadPoolExecutor(1) as thread:
        began = time.perf_counter()
        upload = thread.submit(api.ok, "POST", DOCUMENTS, files={"file": (name, content)}, timeout=None)
        while not upload.done():
            asked = time.perf_counter()
            api.ok("GET", DOCUMENTS)
            waits.append(time.perf_counter() - asked)
            grown = max(grown, process.memory_info().rss)
            with suppress(psutil.NoSuchProcess):
                peak = max([peak, *(child.memory_info().rss for child in process.children())])
            time.sleep(_SAMPLE_SECONDS)
        seconds = time.perf_counter() - began
    print(
        f"{name} ({len(content) / 1e6:.1f} MB): ready in {seconds:.1f} s; the reader's peak {peak / 1e6:.0f} MB; "
        f"the API grew by {(grown - before) / 1e6:.0f} MB; "
        f"other requests took {statistics.median(waits) * 1000:.0f} ms, and {max(waits) * 1000:.0f} at most",
        flush=True,
    )
    return dict(upload.result())


def _sum(api: Api, document: Json) -> None:
    [table], seconds = api.ok("GET", TABLES, params={"documentId": document["id"]}), []
    for _ in range(6):
        began = time.perf_counter()
        api.ok("POST", QUERY, json={"sql": f"SELECT SUM(Amount) FROM {table['name']}"})
        seconds.append(time.perf_counter() - began)
    print(f"  A sum over its {table['rows']} rows: first {seconds[0]:.3f} s, then {spread(seconds[1:])}", flush=True)


def _sheet(rows: int) -> bytes:
    chance, first = random.Random(0), date(2024, 1, 1)
    header = ["Order", "Date", "门店", "Product", "Count", "Price", "Amount", "Note"]
    sales = (
        [
            f"A{number:07}",
            first + timedelta(days=number % 700),
            f"第{chance.randrange(40)}分店",
            f"Tea {chance.randrange(300)}",
            (count := chance.randrange(1, 20)),
            (cents := chance.randrange(200, 9000)) / 100,
            count * cents / 100,
            chance.choice(["paid", "open", "返单"]),
        ]
        for number in range(rows)
    )
    return xlsx({"Sales": [header, *sales]})


def _book(pages: int) -> bytes:
    chance, words = random.Random(0), _WORDS.split()

    def paragraph() -> str:
        return f"{' '.join(chance.choices(words, k=90)).capitalize()} {chance.randrange(10**6)}."

    book = PdfWriter(BytesIO(pdf(*("\n\n".join(paragraph() for _ in range(6)) for _ in range(pages)))))
    for page in book.pages:
        page.compress_content_streams()
    book.write(file := BytesIO())
    return file.getvalue()
