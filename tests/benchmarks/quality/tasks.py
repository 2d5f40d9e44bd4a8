"""A few made-up rows in the public sets' formats, and a script for every model that the benchmark meets."""

import json
import re
from dataclasses import dataclass, field, replace

from tests.support.meetings import Meeting
from tests.support.provider import Say

QUERIES = [
    {"id": 1, "language": "en", "prompt": "Compare heat pumps with gas boilers."},
    {"id": 2, "language": "zh", "prompt": "比较热泵与燃气锅炉。"},
]
# Overall, the criteria weigh 0.6, 0.2 and 0.2.
RUBRIC = {
    "dimension_weight": {"insight": 0.8, "readability": 0.2},
    "criterions": {
        "insight": [
            {"criterion": "Running costs", "explanation": "Works them out.", "weight": 0.75},
            {"criterion": "Cold weather", "explanation": "Covers it.", "weight": 0.25},
        ],
        "readability": [{"criterion": "Order", "explanation": "Is easy to follow.", "weight": 1.0}],
    },
}
VAGUE = [
    {"task": "Plan a trip.", "vague": True},
    {"task": "Buy a gift.", "vague": True},
    {"task": "Convert 3 km to miles.", "vague": False},
]
REPORT = {
    "title": "Pumps win",
    "summary": "A pump costs less to run.",
    "recommendation": "Fit a pump.",
    "reasons": ["It uses less energy."],
    "options": [{"name": "Boiler", "pros": ["Cheap to fit"], "cons": ["Burns gas"], "cost": "Little"}],
    "plan": [{"action": "Insulate first", "owner": "The owner", "timing": "Spring", "doneWhen": "It is warm"}],
    "risks": [{"risk": "A hard frost", "likelihood": "low", "impact": "high", "mitigation": "Keep a heater"}],
    "assumptions": ["Prices hold"],
    "openQuestions": ["The Finance seat doubts the grant."],
    "gists": [{"seat": "finance", "gist": "A gist of its view."}],
}
OBJECTION = "the noise was never measured"


def write_data(folder):
    folder.mkdir(exist_ok=True)
    files = {
        "research-queries": QUERIES,
        "research-criteria": [{"id": query["id"], **RUBRIC} for query in QUERIES],
        "vague-tasks": VAGUE,
    }
    for name, rows in files.items():
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return folder


def verdict(*pairs):
    return Say(json.dumps({"scores": dict(enumerate(pairs, start=1))}))


def answers_in(call):
    return re.findall(r"<answer_[ab]>\n(.*?)\n</answer_[ab]>", call.text, re.DOTALL)


def prefers_the_first(call):
    return verdict([9, 4], [8, 3], [7, 6])


def prefers_the_report(call):
    """By 5 on the first criterion and -1 on the others, so that it leads only if the weights are used well."""
    pairs = [[9, 4], [5, 6], [5, 6]]
    return verdict(*(pair if REPORT["title"] in answers_in(call)[0] else pair[::-1] for pair in pairs))


@dataclass
class World:
    """A roundtable's calls count 100 tokens each, a rival's 110, and the judge's 7."""

    judge: object = prefers_the_report
    meeting: Meeting = field(default_factory=Meeting)

    def __call__(self, call):
        if call.role == "check":
            return replace(Say("ready") if call.agent == "trial" else self.judge(call), usage=(5, 2))
        if call.role == "answer":
            return Say(f"The text of {call.agent}.", usage=(80, 30))
        return replace(self._at_the_table(call), usage=(90, 10))

    def _at_the_table(self, call):
        if call.role == "report":
            return Say(json.dumps(REPORT))
        if call.agent == "sceptic":
            return Say(f"No.\nPOSITION: object - {OBJECTION}")
        if call.role == "intake" and "Plan a trip." in call.text:
            return Say(json.dumps({"questions": [{"question": "Where to?"}]}))
        return self.meeting(call)
