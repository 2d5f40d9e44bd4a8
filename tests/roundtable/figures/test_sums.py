"""Wrong sums are corrected, and nothing else is."""

import random

import pytest

from roundtable.figures.corrections import Correction
from roundtable.figures.sums import corrections_in, sums_in

# Each with its right result, and a wrong one.
SUMS = [
    ("300万×(1-30%)={}", "210万", "200万"),
    ("年租金为4.37万 × 12 = {}。", "52.44万元", "54.44万元"),
    ("(680-774)/774 ≈ {}", "-12.1%", "12.1%"),
    ("（680－774）÷774×100＝{}", "-12.1%", "-13.1%"),
    ("(680-774)/774 × 100% = {}", "-12.1%", "-14.1%"),
    ("£4,200 + £350 = {} a month", "£4,550", "£4,500"),
    ("$1.2m x 3 = {}", "$3.6m", "$3.9m"),
    ("$1.2m x 3 = {}", "$3,600,000", "$360,000"),
    ("43,700 × 12 = {}", "52.44万", "5.24万"),
    ("4.37 × 12 = {}", "52.44万", "62.44万"),
    ("[(4+6)/2] - {{2+1}} = {}", "2 million", "3 million"),
    ("-114 - (71) = {}", "-43", "-53"),
    ("4.3% - 3.3% = {}", "1.0 percentage points", "2.0 percentage points"),
    ("15% of £2,000 is {}.", "£300", "£350"),
    ("200 × (1 + 5%)^2 = {}", "220.5", "210.5"),
    ("4,200 rent + 350 service = {}", "4,550", "4,650"),
    ("Rent £4,200 (fixed) + service £350 [1] = a total of {}", "£4,550", "£4,650"),
    ("租金4200元+物业费350元=合计{}", "4550元", "4650元"),
    ("3.5万/月 × 12个月 = {}/年", "42万", "420万"),
    ("£4,200 per month × 12 = {} a year", "£50,400", "£54,000"),
    ("12 months = 4,200 × 12 = {}", "50,400", "52,400"),
    ("4,200 × 12 + 350 × 12 = 50,400 + 4,200 = {}", "54,600", "55,600"),
    ("94 / 774 = 0.1214 = {}", "12.14%", "12.94%"),
    ("5 + 3 = 8 × 2 = {}", "16", "18"),
    ("- **4,200** × **12** = **{}**", "50,400", "50,900"),
    (r"$\frac{{680 - 774}}{{774}} \times 100 \approx {}\%$", "-12.1", "-15.1"),
    (r"\(4{{,}}200 \times 12 = {}\ \text{{pounds}}\)", "50,400", "51,400"),
    ("{} = 4.37万 × 12", "52.44万", "53.44万"),
    ("It costs {} (£4,200 + £350).", "£4,550", "£4,750"),
    ("4,200 plus 350 equals {}", "4,550", "4,450"),
    ("4.37万乘以12等于{}", "52.44万元", "51.44万元"),
    ("1. 4200*12\n   = {}", "50400", "50040"),
    ("4 + 4 = 8 and 50 + 50 = {}", "100", "110"),
]


@pytest.mark.parametrize(("sentence", "right", "wrong"), SUMS)
def test_a_wrong_result_is_corrected_as_it_was_written(sentence, right, wrong):
    (correction,) = corrections_in(text := sentence.format(wrong))

    assert correction.shown.removesuffix("%") == right.removesuffix("%")
    assert correction.text in text
    assert {each.correction for each in sums_in(sentence.format(right))} == {None}


def test_values_are_whole_and_percentages_are_in_points():
    assert corrections_in("租金 4.37万 × 12 = 54万元，占 1/8 = 15%。") == (
        Correction(text="4.37万 × 12 = 54万元", stated=540_000, computed=524_400, shown="52.44万元"),
        Correction(text="1/8 = 15%", stated=15, computed=12.5, shown="12.5%"),
    )


def test_a_slip_within_a_chain_is_corrected_at_its_end():
    (correction,) = corrections_in("4,200 × 12 + 350 × 12 = 48,400 + 4,200 = 52,600")

    assert (correction.stated, correction.computed) == (52_600, 54_600)


@pytest.mark.parametrize(
    "text",
    [
        "月租4.37万 × 3年 = 157.32万",
        "每天500元 × 1年 = 18.25万元",
        "400万 × 3.6% = 每月1.2万",
        "$10k × 3 = 3-year cost of $30k",
        "4.37万 × 12 = 3倍押金",
        "2 × 20ft = 1 container",
        *("4.37万 × 12 = 52.47万", "4,370 × 12 ≈ 50,000", "2/3 = 0.66", "33% × 900 = 300", "1.2 + 3.4 = 4.7"),
        *("680 - 774 = a loss of 94", "(680-774)/774 = 下降12.1%", "680 - 774 = (94)", "3 + 5万 = 8万"),
        *("rent + 350 × 2 = 4,900", "2x + 3 = 7", "max(3, 5) + 2 = 7", "sqrt(16) + 2 = 6", "3(4 + 5) = 27"),
        *("3 shops at 500 + 200 = 1,700", "half of 500 + 20 = 270", "4,200 + 350 with VAT = 5,460"),
        *("100\n+ 200 + 300 = 600", "a: 10 + b: 20 + 30 = 60", "200 + 10% = 220", "100 × 8折 = 80"),
        *("3-5 × 12 = 36-60", "4 × 13 = 50 to 60", "10-15% × 200 = 25", "about 50 (45-55)", "3-5 months = 120 days"),
        *("2024-01-15 = day 1", "12/31 为 500万", "24/7 is 3 shifts", "3:1 + 2 = 5", "2019 - 2018 = 94"),
        *("Year 1 = 4,200 × 12", "Phase 1 + Phase 2 = 9 months", "Shop 1 + Shop 2 = 5", "方案1 + 方案2 = 80万"),
        *("`2 + 2 = 5`", "```\nx = 2 + 2 = 5\n```", "https://example.invalid/?a=2+2=5", "2 + 2 != 5", "2+2不等于5"),
        *("2 hours + 30 minutes = 150 minutes", "£100 × 2 = $250", "500g × 4 = 2kg", "4,200 + 350 = 54,600 a year"),
        *("2 years × £500/month = £12,000", "200 / 60 = 3 hours 20 minutes", "10 / 3 = 3 remainder 1"),
        *("4,200 × 12 is 20% of sales", "4,200 + 350 is 1,500 more than planned", "1,5 × 2 = 3", "1 200 + 300 = 1500"),
        *("5% + CPI 2% = £4,494", "Open 9-5 = 8 hours", "9am-5pm = 8", "100 / 12 = 9 boxes", "1/3 are 25 or older"),
        *("1万5 × 2 = 3万", "5 / 0 = 1", "9^9999 = 1", "2 plus 3 times 4 equals 20", "4200 × 12 = 5万多"),
    ],
)
def test_what_is_right_or_unclear_is_left_alone(text):
    assert corrections_in(text) == ()


def test_no_text_breaks_it():
    chance = random.Random(0)
    pieces = [*"0159()[]{}+-*/^=≈%$万,.: \n", "12", "0.5", " is ", " a ", "\\frac", "**", "元", "月", "等于"]
    texts = ["".join(chance.choices(pieces, k=chance.randrange(30))) for _ in range(3000)]

    for text in [*texts, "(" * 3000 + "1=2", "1+" * 3000 + "1=2", "1=" * 3000, "9" * 3000 + "+1=2"]:
        assert all(each.text in text for each in corrections_in(text))
