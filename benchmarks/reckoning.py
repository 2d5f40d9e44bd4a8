"""How often the model that is set gets a figure right with code's help. It spends that model's tokens.

python -m benchmarks.reckoning sums tatqa.jsonl    arithmetic questions, with `calculate` and without
python -m benchmarks.reckoning sheet               questions about a sheet that is too long for its prompt
"""

import json
import math
import os
import random
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer

from roundtable.figures.mentions import figures_in
from tests.support.clients import THREADS, Api
from tests.support.documents import xlsx
from tests.support.processes import Service, environment_for

app = typer.Typer(no_args_is_help=True)

_SOUL = "You answer a question about a table."
_FORM = "Reply in one short line, in this form: working = result"
_TOOLS = {"without": "[]", "with": "[worksheet]"}
_TABLE_CHARS = 450  # A local model reads slowly.
_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?(?<!,)")

_Home = Annotated[Path | None, typer.Option(help="Keep the service's home here, to look at its threads afterwards.")]


@app.command()
def sums(data: Path, count: int = 30, home: _Home = None) -> None:
    """DATA has a line of TAT-QA for each item. Each question is from a short table that answers it alone."""
    right = dict.fromkeys(_TOOLS, 0)
    with _service(home) as api:
        for asked, expected in random.Random(0).sample(list(_questions(data)), count):
            for arm in _TOOLS:
                said = _answer(api, {"assistant_id": f"{arm}-calculate"}, f"{asked}\n{_FORM}")["content"]
                last = _NUMBER.findall(said.partition("\n\n> ")[0])[-1:]  # Before any correction by code.
                right[arm] += (is_right := bool(last) and _is_close(last[0].replace(",", ""), expected))
                print(f"{arm:7} {'right' if is_right else 'WRONG'}, for {expected}: {said!r}", flush=True)
    print(f"Right of {count}: {right['with']} with calculate, {right['without']} without")


@app.command()
def sheet(home: _Home = None) -> None:
    chance, shops, first = random.Random(0), ["Mill Lane", "Quayside", "Old Town", "Harbour"], date(2026, 1, 1)
    rows: list[list[Any]] = [
        [
            f"A{number:05}",
            first + timedelta(days=number % 180),
            chance.choice(shops),
            chance.choice(["Tea", "Cake", "Bread"]),
            chance.randrange(3, 400),
        ]
        for number in range(5000)
    ]
    total = sum(row[4] for row in rows)
    questions = {
        "What is the total amount of all sales?": total,
        "How many orders did the Quayside shop have?": sum(row[2] == "Quayside" for row in rows),
        "What was the total amount of Cake sold in March?": sum(
            row[4] for row in rows if (row[3], row[1].month) == ("Cake", 3)
        ),
        "Harbour 店每笔订单的平均金额是多少？": sum(harbour := [row[4] for row in rows if row[2] == "Harbour"])
        / len(harbour),
        "销售总额最高的店，总额是多少？": max(sum(row[4] for row in rows if row[2] == shop) for shop in shops),
    }
    content = xlsx(
        {"Sales": [["Order", "Date", "Shop", "Product", "Amount"], *rows, ["Total", None, None, None, total]]}
    )
    with _service(home) as api:
        context, right = {"subagent_mode": "rag", "document_ids": [api.add_document("sales.xlsx", content)["id"]]}, 0
        for asked, expected in questions.items():
            said = _answer(api, {"context": context}, asked)
            amounts = (float(each.value) for mention in figures_in(said["content"]) for each in mention.amounts)
            right += (is_right := any(math.isclose(each, expected, abs_tol=0.06) for each in amounts))
            queries = [(each["sql"], each["cited"]) for each in said["response_metadata"]["sources"] if each.get("sql")]
            print(f"{'right' if is_right else 'WRONG'}, for {expected:.2f}: {said['content']!r} {queries}", flush=True)
    print(f"Right: {right} of {len(questions)}")


@contextmanager
def _service(home: Path | None) -> Iterator[Api]:
    with TemporaryDirectory(prefix="roundtable-bench-") as scratch:
        home = home or Path(scratch, "home")
        for arm, groups in _TOOLS.items():
            (folder := home / "agents" / f"{arm}-calculate").mkdir(parents=True, exist_ok=True)
            (folder / "SOUL.md").write_text(_SOUL)
            (folder / "config.yaml").write_text(
                f"tool_groups: {groups}\nmodel_settings: {{temperature: 0, max_tokens: 200}}"
            )
        model = {name: value for name, value in os.environ.items() if re.match("ROUNDTABLE_(MODEL|API_|LOCAL_)", name)}
        with Service(environment_for(home, None, **model)) as service:
            service.api.timeout = None
            yield service.api


def _answer(api: Api, order: dict[str, Any], asked: str) -> dict[str, Any]:
    path = f"{THREADS}/{api.ok('POST', THREADS)['thread_id']}/runs/wait"
    values = api.ok("POST", path, json={**order, "input": {"messages": [asked]}})
    failed = {"content": "(no answer)", "response_metadata": {"sources": []}}
    return dict(values["messages"][-1]) if "messages" in values else failed


def _questions(data: Path) -> Iterator[tuple[str, float]]:
    for item in map(json.loads, data.read_text().splitlines()):
        table = "\n".join(" | ".join(" ".join(cell.split()) for cell in row) for row in item["table"])
        known = {*_NUMBER.findall(table), "1", "2", "3", "100"}
        for each in item["questions"] if len(table) <= _TABLE_CHARS else ():
            if each["answer_type"] == "arithmetic" and known >= set(_NUMBER.findall(each["derivation"])):
                yield f"{table}\n\n{each['question']}", float(each["answer"])
                break


def _is_close(said: str, expected: float) -> bool:
    """To the decimals that it shows, and whatever its sign, which may be in words. A percentage may be a fraction."""
    half = 10 ** -len(said.partition(".")[2]) / 2
    return any(
        abs(float(said) * scale - abs(expected)) <= min(half * scale, abs(expected) / 100) + 0.0051
        for scale in (1, 100)
    )


if __name__ == "__main__":
    app()
