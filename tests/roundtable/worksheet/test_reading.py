import pytest

from roundtable.worksheet.lines import Line
from roundtable.worksheet.reading import formula_of, number_of, read_lines
from roundtable.worksheet.words import is_percent


@pytest.mark.parametrize(
    ("written", "number"),
    [
        ("3‰", 0.003),
        ("千分之三", 0.003),
        ("三成", 0.3),
        ("8折", 0.8),
        ("85折", 0.85),
        ("50 bps", 0.005),
        ("4.37万", 43_700),
        ("４．３７万元", 43_700),
        ("8%", 0.08),
        ("百分之八", 0.08),
        ("£4,200 a month", 4200),
        ("(500)", -500),
        ("-¥1,200.50", -1200.5),
        ("1.2 million", 1_200_000),
        ("约三万五", 35_000),
        ("USD 90k", 90_000),
        ("1e3", 1000),
        (0, 0),
        ("36 months", 36),
        ("twelve", 12),
        ("4200元/月", 4200),
        ("4000-5000", None),
        ("1.200,50", None),
        ("a lot", None),
        ("nan", None),
        (10**400, None),
        (True, None),
        ("3*4", None),
    ],
)
def test_a_number_is_read_as_it_is_written(written, number):
    assert number_of(written) == (number and pytest.approx(number))


def test_a_formula_is_put_in_excels_signs():
    assert formula_of("＝（月租金＋4.37万）×12 ÷ £4,200 − 2**3") == "(月租金+43700)*12 / 4200 - 2^3"


@pytest.mark.parametrize("formula", ["AVERAGE(2,025,2,082)", "SUM(1,200.50, 3)"])
def test_commas_that_may_be_in_a_number_are_refused(formula):
    assert formula_of("IF(t>1,200,0)") == "IF(t>1,200,0)"
    assert "without commas" in read_lines([{"name": "x", "formula": formula}], {})[1]["x"]


def test_lines_are_read_as_they_were_meant():
    lines, errors = read_lines(
        [
            {"Name": "Monthly rent", "value": "4.37万", "unit": "万元", "low": "5万", "high": "4万"},
            '{"name": "成本（含税）", "low": 2, "high": 4}',
            {"name": "rate", "formula": "=8%"},
            {"name": "KNOWN", "value": 7, "low": 7, "high": 7},
            {"name": "gain", "value": "=monthly rent * 2 - 成本（含税）"},
            {"name": "cash", "formula": "5", "value": 0, "periods": "12"},
        ],
        {"known": Line(name="known", label="Kept", unit="kg", value=1, low=0, high=2)},
    )
    assert (errors, lines) == (
        {},
        [
            Line(name="Monthly_rent", unit="元", value=43_700, low=40_000, high=50_000),
            Line(name="成本_含税", value=3, low=2, high=4),
            Line(name="rate", unit="%", value=0.08, percent=True),
            Line(name="known", label="Kept", unit="kg", value=7),
            Line(name="gain", formula="Monthly_rent * 2 - 成本_含税"),
            Line(name="cash", formula="5", periods=12),
        ],
    )


@pytest.mark.parametrize(
    ("given", "read"),
    [
        ({"value": "4.37万", "low": 4, "high": 60000}, (43700, 40000, 60000)),
        ({"value": "30%", "low": 25, "high": 0.35}, (0.3, 0.25, 0.35)),
        ({"value": 18, "low": "15万"}, (180000, 150000, 180000)),
        ({"value": 7, "low": 0, "high": 0}, (7, None, None)),
        ({"low": 1, "high": 9}, (2, 1, 9)),
        ({"value": "50m", "unit": "m"}, (50, None, None)),
    ],
)
def test_a_value_and_its_range_are_read_together(given, read):
    [line], _ = read_lines([{"name": "x", **given}], {"x": Line(name="x", value=2)})
    assert (line.value, line.low, line.high) == read


@pytest.mark.parametrize(
    ("given", "formula", "is_fraction"),
    [
        ({"value": "95%", "high": "110%"}, "fee * 2", True),
        ({"value": 0.08, "unit": "%"}, "fee * 2", True),
        ({"value": 8, "unit": "%"}, "fee * 2", False),
        ({"value": 0.5, "unit": "%"}, "9 * Fee / 100", False),
    ],
)
def test_a_percentage_is_shown_as_it_is_used(given, formula, is_fraction):
    lines, _ = read_lines([{"name": "fee", **given}, {"name": "cost", "formula": formula}], {})
    assert is_percent(lines[0], lines[0].value, lines) == is_fraction
    assert is_percent(lines[0].set_to(1.2), 1.2, lines) == is_fraction


def test_what_cannot_be_read_is_named():
    given = [
        5,
        {"name": "t", "value": 1},
        {"name": "a"},
        {"name": "b", "value": "much"},
        {"name": "c", "value": "4-5万"},
    ]
    given += [{"name": "d", "formula": "t", "periods": 601}, {"name": "e", "value": [1, 2]}]
    lines, errors = read_lines(given, {})
    assert (lines, list(errors)) == ([], ["line 1", "t", "a", "b", "c", "d", "e"])
