"""How many wrong sums are caught, and how many right ones are marked.

    python -m benchmarks.arithmetic tatqa.jsonl

Each line of the file is one item of TAT-QA (Zhu and others, CC BY 4.0), with its `questions`.
"""

import argparse
import json
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from decimal import Decimal
from pathlib import Path

from roundtable.figures.sums import corrections_in

_SCALES = {"percent": "%", "": ""}
_SPOKEN = {"+": " plus ", "*": " times ", "/": " divided by "}
WORDINGS: dict[str, Callable[[str, str], str]] = {
    "equals sign": lambda sum_, result: f"The figure is {sum_} = {result}.",
    "about": lambda sum_, result: f"From the table, {sum_} ≈ {result}, as expected.",
    "bold": lambda sum_, result: f"- **Result:** {sum_.replace('*', ' × ').replace('/', ' ÷ ')} = **{result}**",
    "words": lambda sum_, result: f"So {re.sub('[+*/]', lambda sign: _SPOKEN[sign[0]], sum_)} equals {result}.",
    "is": lambda sum_, result: f"We find that {sum_} is {result}.",
    "result first": lambda sum_, result: f"That makes {result} = {sum_}.",
    "Chinese": lambda sum_, result: f"按表中数据，{sum_.replace('(', '（').replace(')', '）')}等于{result}。",
}


def _changed_digit(answer: Decimal, chance: random.Random) -> Decimal:
    digits = f"{answer:f}"
    at = chance.choice([at for at, each in enumerate(digits) if each.isdigit()])
    return Decimal(digits[:at] + chance.choice("123456789".replace(digits[at], "")) + digits[at + 1 :])


def _off_by(least: float, most: float) -> Callable[[Decimal, random.Random], Decimal]:
    def falsify(answer: Decimal, chance: random.Random) -> Decimal:
        return (answer * Decimal(1 + chance.choice((-1, 1)) * chance.uniform(least, most))).quantize(answer)

    return falsify


FALSEHOODS: dict[str, Callable[[Decimal, random.Random], Decimal]] = {
    "a changed digit": _changed_digit,
    "3 to 9% off": _off_by(0.03, 0.09),
    "10 to 50% off": _off_by(0.1, 0.5),
    "the wrong sign": lambda answer, _: -answer,
    "ten times too much": lambda answer, _: answer * 10,
}


def _questions(path: Path) -> Iterator[tuple[str, Decimal, str]]:
    for line in path.read_text().splitlines():
        for each in json.loads(line)["questions"]:
            if each["answer_type"] == "arithmetic":
                scale = _SCALES.get(each["scale"], f" {each['scale']}")
                yield each["derivation"].strip(), Decimal(str(each["answer"])), scale


def main() -> None:
    parser = argparse.ArgumentParser(description="Checks TAT-QA's derivations, with true and falsified results.")
    parser.add_argument("path", type=Path)
    parser.add_argument("--show", action="store_true", help="print each sentence that was judged wrongly")
    options = parser.parse_args()
    chance, tried, marked = random.Random(0), Counter[str](), Counter[str]()
    for sum_, answer, scale in _questions(options.path):
        for wording, write in WORDINGS.items():
            false = {name: each for name, falsify in FALSEHOODS.items() if (each := falsify(answer, chance)) != answer}
            for name, result in {"true": answer, **false}.items():
                sentence = write(sum_, f"{result:,f}{scale}")
                is_marked = bool(corrections_in(sentence))
                rows = ["true"] if name == "true" else ["falsified", f"  by {name}", f"  worded: {wording}"]
                tried.update(rows)
                marked.update(rows * is_marked)
                if options.show and is_marked == (name == "true"):
                    print(f"{name} ({answer}): {sentence}")
    for row in sorted(tried, key=lambda row: (row[0] == " ", row)):
        print(f"{row:<26}{marked[row]:>6} of {tried[row]:>6} marked {marked[row] / tried[row]:>7.1%}")


if __name__ == "__main__":
    main()
