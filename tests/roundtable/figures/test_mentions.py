"""Figures are matched by value, as people write them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roundtable.figures.mentions import figures_in
from roundtable.report.content import Content
from tests.roundtable.report.talks import ENGLISH


def _traced(written, said):
    table = ENGLISH.table.model_copy(update={"intent": said})
    return ENGLISH.but(table=table, turns=(), content=Content(recommendation=written)).report().evidence.figures


@pytest.mark.parametrize(
    "spellings",
    [
        ("86.4万", "864,000", "864k", "８６．４万元", "８６４，０００", "八十六万四千", "八十六点四万", "$0.864M"),
        ("86.4 万元", "**86.4** 万", "86.4\n万", "86万4千", "RMB864000", "86.4w", "864\u202f000", "租金，864000，很高"),
        ("1.2 million", "120万", "£1.2m", "1,200,000", "一百二十万", "one million two hundred thousand", "1.2-million"),
        ("15%", "百分之十五", "百分之15", "15 percent", "fifteen per cent", "１５％", "15.0 %", "15 个百分点"),
        ("0.5%", ".5%", "百分之零点五"),
        ("30%", "三成", "百分之三十"),
        ("15000", "一万五", "1万5", "1.5万", "一万五千元", "fifteen thousand"),
        ("10万一年", "十万", "100K", "10多万", "a hundred thousand"),
        ("1.2亿", "1亿2000万", "120 million", "一亿两千万"),
        ("2万亿", "2 trillion", "$2,000bn", "$2000B"),
        ("500,000", "half a million", "五十万"),
        ("一百零五家", "105 shops", "one hundred and five"),
        ("80-90万", "80万至90万", "800k–900k", "八十到九十万", "between 800 and 900 thousand", "£0.8-0.9m"),
        ("10–15%", "10% to 15%", "百分之十到百分之十五", "百分之十到十五", "10～15％"),
        ("5000-1万", "5,000 to 10,000"),
        ("six months", "6 个月", "六个月", "a six-month pilot", "6mo"),
        ("2000 元", "两千元", "2k"),
        ("2048 元", "¥2048", "2,048"),
    ],
    ids=lambda spellings: spellings[0],
)
def test_one_value_in_many_spellings(spellings):
    first, *others = spellings
    pairs = [pair for other in others for pair in ((first, other), (other, first))]

    assert [pair for pair in pairs if {figure.found for figure in _traced(*pair)} != {True}] == []


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("86.4万", "86.4"),
        ("87万", "86.4万"),
        ("15%", "15 shops"),
        ("15 shops", "15%"),
        ("64,000", "864,000"),
        ("80-95万", "80-90万"),
        ("80 shops", "80-90万"),
        ("3 years", "3. Hire a cook [3], in Q3"),
        ("5000 元", "5千克"),
        ("`45%`", "nothing"),
        ("[45%](https://example.invalid/)", "https://example.invalid/"),
        ("In May 45% left", "nothing"),
    ],
)
def test_another_value_vouches_for_nothing(written, said):
    assert [figure.found for figure in _traced(written, said)] == [False]


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("86.4 万元", "| 项目 | 金额（万元） |\n|-|-|\n| 租金 | 86.4 |"),
        ("£1.2m", "Costs (£m): 1.2"),
        ("12%", "Waste (%): 12"),
        ("18 months", "1.5 years"),
        ("3 options", "three options"),
        ("20 customers", "Each week 20 customers leave"),
    ],
)
def test_a_figure_is_found_by_what_its_text_means(written, said):
    assert [figure.found for figure in _traced(written, said)] == [True]


@pytest.mark.parametrize(
    "text",
    [
        "1. Hire\n2. Train",
        "Do this: (1) hire; 2) train. See [3], step 2, Phase 1 and turns 4-6.",
        "In 2027, by Q3 or H1, on 2027-03-01, 15 March, March 15, 2027 or the 3rd, at 10:30 or 9am, in FY2026",
        "Weeks 1–4, 2026–2028, 2026/27",
        "B2B, GPT-4, 5G, 3D, v2.1, ISO 27001, S3, 24/7, https://example.invalid/45",
        "One of the two reasons is someone's tenant, often.",
        "2027年3月15日，第 3 轮，第二阶段，一季度，7 月，3-6月，十二月，周五，双十一，二〇二七年",
        "千万不要冒险，万一失败十分被动；统一、一致、一些、三条路、两个原因、一年、两三家、一成不变、三思而行",
    ],
)
def test_what_is_no_figure_raises_no_alarm(text):
    assert _traced(text, "nothing") == ()


@given(
    st.lists(st.sampled_from([*"019.,-%$ 万亿千百十零点一两五成kmw１，٣²", "百分之", "million", "a ", " to "])).map(
        "".join
    )
)
def test_figures_never_overlap_in_any_text(text):
    edges = [edge for mention in figures_in(text) for edge in (mention.start, mention.end)]

    assert edges == sorted(edges)


@pytest.mark.parametrize(
    ("written", "said", "found"),
    [
        ("30 clinics", "30 days", False),
        ("30 weeks", "30 days", False),
        ("3 months", "3 years", False),
        ("$500", "£500", False),
        ("30 万美元", "30 万元", False),
        ("30 元", "30 家", False),
        ("30 clinics", "30 practices", True),
        ("30 days", "30 working days", True),
        ("30 天", "30 days", True),
        ("30 天", "30 个工作日", True),
        ("36 months", "3 年", True),
        ("£500", "500 annually", True),
        ("¥500", "500 元", True),
        ("30 days", "Days to open: 30.", True),
    ],
)
def test_a_figure_in_another_measure_vouches_for_nothing(written, said, found):
    assert [figure.found for figure in _traced(written, said)] == [found]
