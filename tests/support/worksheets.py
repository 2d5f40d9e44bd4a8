"""Worksheets to compute: a lease as a seat would send it, and a business of any size."""

from typing import Any

from roundtable.worksheet.lines import Change, Line
from roundtable.worksheet.sheet import Entry, Sheet
from tests.support.meetings import SEATS, Meeting
from tests.support.routers import Script, using

LEASE: dict[str, Any] = {
    "lines": [
        {
            "name": "rent",
            "label": "月租金",
            "unit": "¥",
            "value": "4.37万",
            "low": 40000,
            "high": 60000,
            "basis": "[1]",
        },
        {
            "name": "sales",
            "label": "月销售额",
            "unit": "¥",
            "value": 200000,
            "low": 150000,
            "high": 260000,
            "basis": "估计",
        },
        {"name": "margin", "label": "毛利率", "value": "30%", "low": "27%", "high": "33%", "basis": "同行水平"},
        {"name": "fit_out", "label": "装修", "unit": "¥", "value": 180000, "basis": "报价"},
        {"name": "cash", "label": "每月结余", "unit": "¥", "formula": "sales * margin - rent", "periods": 36},
        {"name": "balance", "label": "累计", "unit": "¥", "formula": "PREV(balance, -fit_out) + cash", "periods": 36},
        {"name": "gain", "label": "三年净收益", "unit": "¥", "formula": "=SUM(cash) - fit_out"},
    ],
    "decides": "gain",
}


def building(sent: dict[str, Any], seat: str = SEATS[0], otherwise: Script | None = None) -> Script:
    """A talk in which one seat sends these lines."""
    build = using(("update_worksheet", sent), then="It is in the worksheet.\nPOSITION: agree - it pays")
    return lambda call: (build if (call.role, call.agent) == ("seat", seat) else otherwise or Meeting())(call)


def sheet_with(*lines: Line, decides: str | None = None) -> Sheet:
    return Sheet.of([Entry(1, "finance", Change(lines=lines, decides=decides))])


def business(shops: int = 1, periods: int = 60) -> Sheet:
    """Each shop has 15 inputs and 5 rows."""
    inputs = {
        "price": (28, 24, 31),
        "units": (5200, 3800, 6400),
        "growth": (0.004, 0, 0.009),
        "ramp": (6, 3, 12),
        "goods": (0.36, 0.32, 0.42),
        "rent": (43700, 40000, 52000),
        "review": (0.05, 0.02, 0.08),
        "wages": (31000, 27000, 38000),
        "power": (6000, 4500, 8000),
        "fees": (0.03, 0.02, 0.05),
        "tax": (0.2, 0.15, 0.25),
        "fit": (400000, 340000, 560000),
        "deposit": (130000, 90000, 140000),
        "resale": (50000, 0, 90000),
        "rate": (0.08, 0.05, 0.12),
    }
    rows = {
        "sales": "price_N * units_N * (1 + growth_N) ^ t * MIN(1, t / ramp_N)",
        "lease": "rent_N * (1 + review_N) ^ INT((t - 1) / 12)",
        "profit": "sales_N * (1 - goods_N - fees_N) - lease_N - wages_N - power_N",
        "cash": f"profit_N - MAX(0, profit_N) * tax_N + IF(t = {periods}, deposit_N + resale_N, 0)",
        "worth": "PREV(worth_N, -fit_N - deposit_N) + cash_N / (1 + rate_N / 12) ^ t",
    }
    lines = []
    for shop in range(shops):
        lines += [Line(name=f"{name}_{shop}", value=a, low=b, high=c) for name, (a, b, c) in inputs.items()]
        lines += [
            Line(name=f"{name}_{shop}", formula=each.replace("_N", f"_{shop}"), periods=periods)
            for name, each in rows.items()
        ]
    total = " + ".join(f"INDEX(worth_{shop}, {periods})" for shop in range(shops))
    return sheet_with(*lines, Line(name="npv", formula=total), decides="npv")
