from datetime import date, datetime
from decimal import Decimal

import pytest

from roundtable.documents.layout import lay_out
from roundtable.documents.structure import Cell, Grid


def typed(name, *cells, beside=None):
    """The columns after that of the labels, and the warnings."""
    rows = [["Item", name], *([f"item {chr(97 + at)}", cell] for at, cell in enumerate(cells))]
    if beside:
        rows = [[*row, cell] for row, cell in zip(rows, ["Other", *beside], strict=True)]
    table, *doubts = lay_out(Grid(rows, header_rows=1))
    return table.columns[1:], [doubt.en for doubt in doubts]


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("1,200.50", "1200.5", None),
        ("1.200,50", "1200.5", None),
        ("1 200,50", "1200.5", None),
        ("1\u202f200,50", "1200.5", None),
        ("1'200.50", "1200.5", None),
        ("12,34,567", "1234567", None),
        ("(19,911)", "-19911", None),
        ("$(1,452)", "-1452", "$"),
        ("−5", "-5", None),
        ("5-", "-5", None),
        ("$ 1,452.4", "1452.4", "$"),
        ("-€3,5", "-3.5", "€"),
        ("12 EUR", "12", "EUR"),
        ("£1.2m", "1200000", "£"),
        ("35.5万元", "355000", "元"),
        ("1.2亿", "120000000", None),
        ("15%", "0.15", "fraction"),
        ("(3)%", "-0.03", "fraction"),
        ("１２，０００．５", "12000.5", None),
        ("1.5E+03", "1500", None),
        ("12 kg", "12", "kg"),
        ("80元/月", "80", "元/月"),
        ("~~42,000~~ 36,500", "36500", None),
    ],
)
def test_a_number_is_read_however_it_is_written(text, value, unit):
    (column,), doubts = typed("Figure", text)
    assert (column.values, column.unit, doubts) == ([Decimal(value)], unit, [])
    assert column.type == ("decimal" if "." in value else "integer")


@pytest.mark.parametrize(
    "text",
    [
        "2026/3/5",
        "2026年3月5日",
        "5 Mar 2026",
        "March 5th, 2026",
        "5-Mar-26",
        "05.03.2026",
        "２０２６－０３－０５",
        "20260305",
    ],
)
def test_a_date_is_read_however_it_is_written(text):
    (column,), doubts = typed("Date", text)
    assert (column.type, column.values, doubts) == ("date", [date(2026, 3, 5)], [])


def test_a_time_of_day_makes_a_timestamp():
    (column,), _ = typed("Sent", "2026-03-05 2:30 PM", "2026-03-06", "2026-03-07T08:00:00+08:00")
    expected = map(datetime.fromisoformat, ("2026-03-05 14:30", "2026-03-06", "2026-03-07"))
    assert (column.type, column.values) == ("timestamp", list(expected))


def test_the_column_and_then_the_table_settle_what_a_cell_leaves_open():
    assert typed("Fee", "1.234", "12,5")[0][0].values == [1234, Decimal("12.5")]
    assert typed("Fee", "1.234", beside=["1.200,50"])[0][0].values == [1234]
    assert typed("Due", "01/02/2024", "01/13/2024")[0][0].values == [date(2024, 1, 2), date(2024, 1, 13)]
    assert typed("Due", "01/02/2024", beside=["13/01/2024"])[0][0].values == [date(2024, 2, 1)]


@pytest.mark.parametrize(
    ("cells", "values", "named"),
    [
        (["01/02/2024", "03/04/2024"], ["01/02/2024", "03/04/2024"], "01/02/2024"),
        (["1.234", "950"], [Decimal("1.234"), 950], "1.234"),
        (["10", "about 20", "30"], [10, None, 30], "about 20"),
        (["10", "#REF!"], [10, None], "#REF!"),
        (["2024-03-15", "2024-02-30", "2024-03-16"], [date(2024, 3, 15), None, date(2024, 3, 16)], "2024-02-30"),
        (["45366"], [date(2024, 3, 15)], "45366"),
    ],
)
def test_a_doubt_names_the_column_and_the_value(cells, values, named):
    (column,), (doubt,) = typed("Due", *cells)
    assert column.values == values
    assert "“Due”" in doubt
    assert named in doubt


def test_mixed_currencies_get_a_column_of_their_own():
    (amounts, units), (doubt,) = typed("Quote", "$10", "€20", "—")
    assert (amounts.values, amounts.unit, units.values) == ([10, 20, None], None, ["$", "€", None])
    assert "Quote (unit)" in doubt


def test_what_says_no_value_is_null():
    (column,), doubts = typed("Fee", "$10", "—", "N/A", "$ -", "~~30~~", "20")
    assert (column.values, column.unit, doubts) == ([10, None, None, None, None, 20], "$", [])


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Branch", ["007", "120"]),
        ("Account number", ["12345678", "87654321"]),
        ("订单号", ["1001", "1002"]),
        ("Ann", ["13800138000", "13912345678"]),
        ("Card", ["6222021234567890123"]),
        ("Phone", ["020 794 600"]),
        ("月份", ["2024.1", "2024.10"]),
        ("Region", ["NA", "EU"]),
        ("Maker", ["3M", "4K"]),
    ],
)
def test_codes_stay_text(name, cells):
    (column,), doubts = typed(name, *cells)
    assert (column.type, column.values, doubts) == ("text", cells, [])


@pytest.mark.parametrize(
    ("name", "cell", "value", "unit"),
    [
        ("收入（万元）", "35.5", "35.5", "万元"),
        ("收入（万元）", "1.2亿元", "12000", "万元"),
        ("Sales (£ thousands)", "1,284", "1284", "£ thousands"),
        ("Sales (£ thousands)", Cell("1,284", 1284300), "1284.3", "£ thousands"),
        ("Sales", Cell("1,284", 1284300), "1284300", None),
        ("Sales (in millions)", "$12", "12", "$ millions"),
        ("Sales $'000", "12", "12", "$ thousands"),
        ("Sales", Cell("35.5万元", 35.5), "355000", "元"),
        ("Margin (%)", "15", "15", "%"),
        ("Margin", Cell("15%", 0.1534), "0.1534", "fraction"),
        ("Sum", Cell("0.30", 0.1 + 0.2), "0.3", None),
        ("单元", "3", "3", None),
    ],
)
def test_values_are_in_the_unit_of_their_column(name, cell, value, unit):
    (column,), _ = typed(name, cell)
    assert (column.values, column.unit) == ([Decimal(value)], unit)
