"""Computing and analysing, held against plain Python."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roundtable.worksheet.analysis import analyse
from roundtable.worksheet.engine import Model
from roundtable.worksheet.lines import Line
from tests.support.worksheets import business, sheet_with


def model_of(**lines):
    """A number or (low, value, high) is an input, a text a formula, and (text, periods) a row."""

    def line(name, given):
        match given:
            case str():
                return Line(name=name, formula=given)
            case (str() as formula, periods):
                return Line(name=name, formula=formula, periods=periods)
            case (low, value, high):
                return Line(name=name, low=low, value=value, high=high)
        return Line(name=name, value=given)

    return Model(sheet_with(*(line(*each) for each in lines.items())).lines)


AMOUNTS = st.integers(-10_000, 10_000).map(lambda cents: cents / 100)
NAMES = st.sampled_from(["a", "Q1", "月租金", "tax2024", "R"])
# A formula beside the same thing in Python.
TERMS = st.recursive(
    NAMES.map(lambda name: (name, lambda known: known[name])) | st.integers(0, 99).map(lambda n: (str(n), lambda _: n)),
    lambda inner: st.builds(
        lambda how, a, b: (how[0].format(a[0], b[0]), lambda known: how[1](a[1](known), b[1](known))),
        st.sampled_from(
            [
                ("({} + {})", lambda a, b: a + b),
                ("({}-{})", lambda a, b: a - b),
                ("({} * {})", lambda a, b: a * b),
                ("({} / (1 + ABS({})))", lambda a, b: a / (1 + abs(b))),
                ("max({}, {})", max),
                ("IF({0} > {1} + 0.001, {0}, -{1})", lambda a, b: a if a > b + 0.001 else -b),
            ]
        ),
        inner,
        inner,
    ),
    max_leaves=6,
)


@given(TERMS, st.tuples(*[AMOUNTS] * 5))
def test_any_formula_gives_what_python_does(term, amounts):
    known = dict(zip(["a", "Q1", "月租金", "tax2024", "R"], amounts, strict=True))
    assert model_of(**known, x=term[0]).values()[0]["x"] == pytest.approx(term[1](known), abs=1e-6)


@given(AMOUNTS, AMOUNTS, st.floats(0, 0.3), st.integers(1, 40))
def test_rows_balances_and_present_values_give_what_a_loop_does(opening, flow, rate, periods):
    values, errors = model_of(
        opening=opening,
        flow=flow,
        rate=rate,
        cash=("flow * t - interest", periods),
        interest=("-PREV(balance, opening) * rate / 12", periods),
        balance=("PREV(balance, opening) + cash", periods),
        npv="NPV(rate / 12, cash)",
        lowest="MIN(balance)",
        good=("t > 2", periods),
        count="SUM(good)",
    ).values()
    balance, balances, npv = opening, [], 0
    for t in range(1, periods + 1):
        cash = flow * t + balance * rate / 12
        balances.append(balance := balance + cash)
        npv += cash / (1 + rate / 12) ** t
    assert (errors, values["count"]) == ({}, max(0, periods - 2))
    assert [*values["balance"], values["npv"], values["lowest"]] == pytest.approx(
        [*balances, npv, min(balances)], abs=1e-6
    )


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("rent + nope", "no line named nope"),
        ("A1", "no line named A1"),
        ("[other.xlsx]S!A1", "no line named"),
        ("x + 1", "circle of x"),
        ("rent / (rent - 4)", "divides by zero"),
        ("cash * 2", "is a whole row"),
        ("PREV(cash, 0)", "needs `periods`"),
        (("PREV(rent, 0)", 3), "PREV needs a row"),
        (("cash", 4), "cash has only 3"),
        (("1 / (t - 2)", 3), "divides by zero in period 2"),
        ("1,200 * 3", "comma"),
        ('"text"', "does not give a number"),
        ("SUM(", "brackets"),
        ("10 ^ 400", "num"),
        *((f"{name}()", "not among the functions") for name in ("NOW", "RAND", "WEBSERVICE", "INDIRECT", "HYPERLINK")),
    ],
)
def test_an_error_names_its_line_and_not_those_that_rest_on_it(formula, cause):
    _, errors = model_of(rent=4, cash=("t", 3), x=formula, y="x * 2").values()
    assert (list(errors), cause in errors["x"]) == (["x"], True), errors


@pytest.mark.parametrize(
    ("formula", "flips_at"),
    [
        ("55 - x", 55),
        ("500 - x", 500),  # Outside the range.
        ("(x - 40) * (x - 70)", 40),  # The nearer of two.
        ("MIN(10, 300 - x)", 300),  # Flat all over its range.
        ("MIN(200 - x, 700 - 10 * x)", 70),  # Straight there, and bent before the line would cross.
        ("IF(x > 52, -1, 1)", 52),
        ("1000 / x - 10", 100),
        ("1 / (x - 20)", None),
        ("x * x + 1", None),
    ],
)
def test_an_input_flips_at_its_nearest_zero(formula, flips_at):
    [swing] = analyse(model_of(x=(30, 45, 60), gain=formula), "gain").swings
    assert swing.flips_at == (flips_at and pytest.approx(flips_at))


def test_only_inputs_with_a_range_swing_and_the_widest_comes_first():
    analysis = analyse(model_of(idle=(1, 2, 3), a=(0, 1, 2), fixed=5, b=(0, 1, 9), gain="fixed + a - b"), "gain")
    assert [tuple(dict(each).values()) for each in analysis.swings] == [
        ("b", 6, -3, 6),
        ("a", 4, 6, -4),
        ("idle", 5, 5, None),
    ]


RANGES = st.lists(st.integers(1, 50), min_size=3, max_size=3).map(sorted).filter(lambda each: each[0] < each[2])


@settings(max_examples=8, deadline=None)
@given(RANGES, RANGES, RANGES, st.sampled_from([1, 400]))
def test_the_chance_is_within_two_points_of_a_million_draws(a, b, c, periods):
    """With many periods, it is given few draws."""
    draw = np.random.default_rng(1).triangular
    results = draw(*a, 10**6) * draw(*b, 10**6) - draw(*c, 10**6) * a[1] * b[1] / c[1]
    gain = f"a * b - c * {a[1] * b[1] / c[1]}"
    analysis = analyse(model_of(a=tuple(a), b=tuple(b), c=tuple(c), idle=("t", periods), gain=gain), "gain")
    assert analysis.chance_above_zero == pytest.approx(np.mean(results > 0), abs=0.02)
    for share, value in ((0.1, analysis.p10), (0.5, analysis.p50), (0.9, analysis.p90)):
        assert np.mean(results < value) == pytest.approx(share, abs=0.04)
    assert math.isclose(sum(analysis.histogram.shares), 1, abs_tol=0.02)


def test_an_analysis_is_the_same_each_time():
    assert analyse(Model(business(periods=6).lines), "npv") == analyse(Model(business(periods=6).lines), "npv")
