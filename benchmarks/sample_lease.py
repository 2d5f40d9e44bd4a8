"""An invented talk about a lease, in each language, for the pictures of the worksheet and the brief."""

import json
from typing import Any, NamedTuple

from tests.support.meetings import Meeting, dispatch, turns_in
from tests.support.provider import Call, Response, Say
from tests.support.routers import using

SEATS = ["finance", "sceptic"]
_FORMULAS: dict[str, dict[str, Any]] = {
    "cash": {"formula": "sales * margin - rent - wages", "periods": 36},
    "gain": {"formula": "SUM(cash) - fit_out"},
}


class Lease(NamedTuple):
    intent: str
    document: tuple[str, str]
    currency: str
    inputs: dict[str, dict[str, Any]]
    labels: dict[str, str]  # Of the formulas.
    doubt: dict[str, Any]  # The input that the sceptic changes.
    task: str
    finance: str
    sceptic: str
    summing_up: str
    report: dict[str, Any]

    def script(self, call: Call) -> Response:
        if call.role == "leader":
            return Say(self.summing_up) if turns_in(call, "seat") else dispatch(SEATS, self.task)
        if call.role == "report":
            return Say(json.dumps(self.report | {"recommendation": self.summing_up}))
        if call.role != "seat":
            return Meeting()(call)
        if call.agent == "sceptic":
            return using(("update_worksheet", {"lines": [self.doubt]}), then=self.sceptic)(call)
        lines = self.inputs | {name: each | {"label": self.labels[name]} for name, each in _FORMULAS.items()}
        sent = [{"name": name, "unit": self.currency} | each for name, each in lines.items()]
        return using(("update_worksheet", {"lines": sent, "decides": "gain"}), then=self.finance)(call)


def _input(label: str, basis: str, value: float, low: float | None = None, high: float | None = None) -> dict[str, Any]:
    return {"label": label, "basis": basis, "value": value, "low": low, "high": high}


LEASES = {
    "en": Lease(
        "Should we sign a three-year lease for a second café?",
        ("Lease offer.txt", "The second café: a three-year lease at £4,200 a month. The fit-out is quoted at £48,000."),
        "£",
        {
            "rent": _input("Monthly rent", "The landlord's offer [1]", 4200, 3900, 5400),
            "sales": _input("Monthly revenue", "As at the first café", 24000, 20000, 27000),
            "margin": _input("Gross margin", "Last year's accounts", 0.65, 0.62, 0.68) | {"unit": "%"},
            "wages": _input("Monthly wages", "Four people", 8400, 7800, 9200),
            "fit_out": _input("Fit-out", "The quote [1]", 48000),
        },
        {"cash": "Cash each month", "gain": "Gain over three years"},
        {"name": "sales", "value": 22800, "low": 19500, "high": 26000, "basis": "A quieter street"},
        "Does it pay back within the lease?",
        "The offer is £4,200 a month, and the fit-out £48,000 [1]. If it sells what the first café does, it pays "
        "back in its second year.\nPOSITION: agree - it pays back within the lease",
        "The first café stands by a station, and this one does not. I have lowered the revenue. It still pays, but "
        "**revenue decides this, far more than the rent**.\nPOSITION: reserve - count the passers-by first",
        "Count the passers-by for two weeks, then sign with a break clause.",
        {
            "title": "Sign for the second café, once the street is counted",
            "reasons": [
                "At a rent of £4,200 it pays back within the lease.",
                "Revenue decides it, and is only a guess.",
            ],
            "risks": [{"risk": "The street is quieter than we think", "mitigation": "A break clause"}],
            "plan": [{"action": "Count the passers-by"}, {"action": "Ask the landlord for a break clause"}],
        },
    ),
    "zh": Lease(
        "要不要签三年租约，开第二家咖啡店？",
        ("租约报价.txt", "第二家咖啡店：租约三年，月租金 43,700 元。装修报价 480,000 元。"),
        "¥",
        {
            "rent": _input("月租金", "房东报价 [1]", 43700, 40000, 55000),
            "sales": _input("月销售额", "参照一店", 240000, 200000, 270000),
            "margin": _input("毛利率", "去年账目", 0.65, 0.62, 0.68) | {"unit": "%"},
            "wages": _input("每月人工", "按十人计", 82000, 76000, 90000),
            "fit_out": _input("装修", "装修报价 [1]", 480000),
        },
        {"cash": "每月结余", "gain": "三年净收益"},
        {"name": "sales", "value": 228000, "low": 195000, "high": 260000, "basis": "这条街客流较少"},
        "租期内能不能回本？",
        "月租金 43,700 元，装修 48 万元 [1]。如果销售额与一店持平，第二年就能回本。\n立场：同意 - 租期内可以回本",
        "一店紧挨地铁口，这家不是，所以我调低了销售额。账仍然算得过来，但**成败主要看销售额，租金倒在其次**。"
        "\n立场：保留 - 先实地数一数客流",
        "先数两周客流，再签约，并争取提前解约条款。",
        {
            "title": "先数客流，再签第二家咖啡店",
            "reasons": ["按月租金 43,700 元算，租期内可以回本。", "成败主要看销售额，而它目前只是估计。"],
            "risks": [{"risk": "这条街比预想的冷清", "mitigation": "争取提前解约条款"}],
            "plan": [{"action": "实地数客流"}, {"action": "与房东谈提前解约条款"}],
        },
    ),
}
