"""Whether a search finds in each of a folder's files what a person sees in it."""

import json
import re
from pathlib import Path
from typing import Any

from benchmarks.bench import bench
from tests.support.clients import DOCUMENTS, Api
from tests.support.processes import Service


def cases(folder: Path) -> None:
    """Its cases.json lists {file, query, expect, forbid}: of three hits, one has each `expect`, none a `forbid`."""
    listed = json.loads((folder / "cases.json").read_bytes())
    with bench() as setting, Service(setting.environment, "--no-worker", "--no-deploy") as service:
        failed = [case["file"] for case in listed if not _passes(service.api, folder, case)]
    print(f"{len(listed) - len(failed)} of {len(listed)} pass.", *failed)


def _passes(api: Api, folder: Path, case: dict[str, Any]) -> bool:
    added = api.post(DOCUMENTS, files={"file": (case["file"], (folder / case["file"]).read_bytes())})
    hits = api.search(case["query"], k=3, documentId=added.json()["id"]) if added.is_success else []
    texts = [hit["passage"] for hit in hits]
    is_found = any(all(re.search(each, text) for each in case["expect"]) for text in texts)
    return is_found and not any(re.search(each, text) for each in case["forbid"] for text in texts)
