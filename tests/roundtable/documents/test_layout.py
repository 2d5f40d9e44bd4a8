import random
from datetime import date

import pytest

from roundtable.documents.layout import lay_out
from roundtable.documents.structure import Cell, Grid, Paragraph, Spot, Table, Unread


def laid_out(text, **grid):
    """Rows are set off by `/` between spaces, and cells by `|`."""
    rows = [row.split("|") for row in text.split(" / ")] if isinstance(text, str) else text
    return list(lay_out(Grid(rows, **grid)))


def tables(text, **grid):
    return [block for block in laid_out(text, **grid) if isinstance(block, Table)]


def names(table):
    return "|".join(column.name for column in table.columns)


def drawn(text, **grid):
    """Each table as its names and rows, with `=` before a total and `form` before a form; prose as it is."""
    return [
        " / ".join(
            ["form " * block.is_form + names(block), *("=" * row.is_total + "|".join(row.cells) for row in block.rows)]
        )
        if isinstance(block, Table)
        else block.text
        for block in laid_out(text, **grid)
        if not isinstance(block, Unread)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Shop|Rent / Elm|100 / Oak|200",
        "Shop|Rent / Elm|2000 / Oak|3500",
        "Shop|Rent / Elm|100 / Oak|TBD / Ash|300",
        "Shop|Rent / Elm|100 / Oak| / Ash|300",
        "Shop|Rent / Elm|100 / Oak|",
        "Name|City / Ann|Leeds / Bob|York",
        "门店|负责人 / 城东|张三 / 城西|李四",
        "Shop||Rent / Elm|paid|100 / Oak|late|200",
        "Shop||Rent / Elm|paid|TBD / Oak|late|200 / Ash|paid|300",
        "Firm|Quote|| / Elm|100|with tax|a week / Oak|200|no tax|a day",
        "Firm|Contact|| / Elm|Ann|with tax|a week / Oak|Bob|no tax|a day",
        "Shop|Rent|Rent / Elm|1|2 / Oak|3|4",
        "Item|2023|2024 / Rent|100|200 / Tax|30|40",
        "Item|2024 / Rent|100 / Tax|30",
        "|2024-01-31|2024-02-29 / Rent|100|200 / Tax|30|40",
        "Shop|1|2|3|4 / Elm|50|70|20|10 / Oak|30|40|90|20",
        "|5%|10% / Low|100|200 / High|300|500",
        "Name|Start|End / Ann|2019|2020 / Bob|2021|2023",
        "Year|Sales / 2022|100 / 2023|200",
        "Shop|Rent|Area / Elm|100|5 / Oak|pending|unknown / Ash|300|7 / Fir|400|8",
        "Shop|Rent|Area / Elm|100|10 / Oak|200|20 / Ash|300|30",
        "Firm|Sales / Shell|300 / Total Energies|200 / BP|150",
        "公司|销售额 / 甲|300 / 合计科技|200 / 总装厂|150",
        "Firm|City|Sector|Sales / Total|Paris|Oil|200 / Shell|London|Oil|300",
        "Shop|Rent / Elm| / Oak|200 / Ash|300",
        "Name|Note / Ann| / Bob|late / Cy| / Di|ill",
        "Name|City| / Ann|Leeds| / Bob|York|moved / Cy|Bath|",
        "Grade|Count / Good|10 / Poor|4 / Average|30",
        "Name|Grade|Score / Ann|Good|1 / Bob|Poor|3 / Cy|Average|2",
        "Payer|Kind|Amount / Ann|Fee|100 / Bob|Fee|200 / Cy|Interest income|300",
        "|Elm|Oak / Place|York|Bath / Price|10|20 / Days|1|5",
        "Feature|A|B|C / Support|Mail|Call|Chat / Price|1|2|3 / Seats|4|5|6",
        "Item|Qty|Price / Desk|2|90 / Lamp|3|20 / |Freight|5 / |VAT|22 / |Fee|1",
        "Amount / 10 / 20 / 30",
        "Shop|Rent / Elm|100",
    ],
)
def test_a_plain_table_is_left_as_it_is(text):
    assert drawn(text) == [text]


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("Region|2024||2025| / |H1|H2|H1|H2", "Region|2024 H1|2024 H2|2025 H1|2025 H2"),
        ("|2024||2025| / Region|H1|H2|H1|H2", "Region|2024 H1|2024 H2|2025 H1|2025 H2"),
        ("||2024||2025 / Region|H1|H2|H1|H2", "Region|2024 H1|2024 H2|2025 H1|2025 H2"),
        ("Region|Plan||| / |Tea||Cake| / |In|Out|In|Out", "Region|Plan Tea In|Plan Tea Out|Plan Cake In|Plan Cake Out"),
        ("||Year ended|| / |2021|2022|2023|2024", "|Year ended 2021|Year ended 2022|Year ended 2023|Year ended 2024"),
        ("Region|Load|Fee|Area|Staff / |kg|EUR|m²|-", "Region|Load kg|Fee EUR|Area m²|Staff"),
        ("Region|Load|Fee|Area|Staff / ||-|-|-", "Region|Load|Fee|Area|Staff"),
        ("Place||Sums|| / Region|A|B|C|D", "Place Region|Place A|Sums B|Sums C|Sums D"),
    ],
)
def test_the_tiers_of_a_header_are_joined(header, expected):
    assert drawn(f"{header} / West|1|2|3|4 / East|5|6|7|8") == [f"{expected} / West|1|2|3|4 / East|5|6|7|8"]


def test_a_merged_name_stands_over_its_own_columns_alone():
    rows = [
        [Cell("Shop", rows=2), Cell("Sales", columns=2), "", ""],
        ["", "Tea", "Cake", "Rent"],
        ["Elm", "1", "2", "3"],
    ]
    assert names(*tables(rows)) == "Shop|Sales Tea|Sales Cake|Rent"


def test_a_table_with_no_header_keeps_its_first_row():
    assert drawn("Elm|100|2024-03-15 / Oak|200|2024-04-01") == ["|| / Elm|100|2024-03-15 / Oak|200|2024-04-01"]


def test_a_header_that_the_file_states_is_one():
    assert drawn("Size|10 / Rent|20", header_rows=1) == ["Size|10 / Rent|20"]


def test_a_row_longer_than_the_header_loses_nothing():
    assert drawn("Shop|Rent / Elm|100 / Oak|200|late") == ["Shop|Rent| / Elm|100| / Oak|200|late"]


def test_the_nearest_title_is_the_caption_and_a_note_gives_the_unit():
    text = "青禾公司 / 门店收入 / ||单位：万元 / 门店|收入|人数 / 城东|35.5|4 / 城西|20|3 / 注：未经审计"
    above, table, below = laid_out(text)
    assert (above.text, table.caption, below.text) == ("青禾公司", "门店收入 单位：万元", "注：未经审计")
    assert [column.unit for column in table.columns] == [None, "万元", None]


def test_details_above_a_table_are_not_its_header():
    found = drawn("Author|Ann / Date|2024-03-15 / Shop|Rent|Area / Elm|100|5 / Oak|200|6")
    assert found == ["Author | Ann", "Date | 2024-03-15", "Shop|Rent|Area / Elm|100|5 / Oak|200|6"]


@pytest.mark.parametrize(
    "text",
    [
        "Shop|City|Rent / Elm|York|100 /  / Oak|Bath|200",
        "Shop|City|Rent /  / Elm|York|100 /  /  / Oak|Bath|200",
        "Shop|City||Rent / Elm|York||100 / Oak|Bath||200",
        "Shop||City|Rent / Elm||York|100 / Oak||Bath|200",
        " / ||Shop|City|Rent / ||Elm|York|100 / ||Oak|Bath|200",
        "Shop|City|Rent / Elm|York|100 / Shop|City|Rent / Oak|Bath|200",
        "Shop|City|Rent / Elm|York|100 /  / Shop|City|Rent / Oak|Bath|200",
    ],
)
def test_a_stray_gap_or_a_repeated_header_does_not_split_a_table(text):
    assert drawn(text) == ["Shop|City|Rent / Elm|York|100 / Oak|Bath|200"]


@pytest.mark.parametrize(
    "text",
    [
        "Shop|Rent / Elm|100 / Oak|200 /  / Role|Staff / Cook|3 / Host|4",
        "Shop|Rent / Elm|100 / Oak|200 / People / Role|Staff / Cook|3 / Host|4",
        "Shop|Rent / Elm|100 / Oak|200 / Role|Staff / Cook|3 / Host|4",
        "Shop|Rent||Role|Staff / Elm|100||Cook|3 / Oak|200||Host|4",
        "Rents|||People / Shop|Rent||Role|Staff / Elm|100||Cook|3 / Oak|200||Host|4",
        "Shop|Rent / Elm|100||Role|Staff / Oak|200||Cook|3 / |||Host|4",
    ],
)
def test_several_tables_are_told_apart(text):
    assert drawn(text) == ["Shop|Rent / Elm|100 / Oak|200", "Role|Staff / Cook|3 / Host|4"]


def test_each_of_several_tables_has_its_own_title_and_notes():
    text = "March / Shop|Rent / Elm|100 / Source: ledger /  / April /  / Shop|Rent / Elm|120"
    march, note, april = laid_out(text)
    assert (march.caption, note.text, april.caption) == ("March", "Source: ledger", "April")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Monthly rent|4000 / Headcount|6", "Monthly rent|Headcount / 4000|6"),
        ("Tenant|Elm Ltd / Rent|4000 / Deposit|8000", "Tenant|Rent|Deposit / Elm Ltd|4000|8000"),
        ("Colour:|red / Size:|large", "Colour|Size / red|large"),
        ("姓名|张三|性别|男 / 电话|13800138000|部门|财务", "姓名|性别|电话|部门 / 张三|男|13800138000|财务"),
        (
            "Site|Elm Road / Opens|2024-03-15 / Seats|40 / Kind|Café",
            "Site|Opens|Seats|Kind / Elm Road|2024-03-15|40|Café",
        ),
    ],
)
def test_labels_with_values_beside_them_are_a_form(text, expected):
    assert drawn(text) == [f"form {expected}"]


def test_each_value_of_a_form_has_its_own_type():
    (form,) = tables("租期|五年 / 月租金（元）|38,600 / 起租日|2026年3月5日")
    assert [column.values[0] for column in form.columns] == ["五年", 38600, date(2026, 3, 5)]


def test_a_form_and_a_table_share_a_sheet():
    found = drawn(
        "Client|Elm Ltd / Date|2024-03-15 /  / Item|Qty|Price / Desk|2|90 / Lamp|3|20 /  / Tax|5% / Terms|30 days"
    )
    assert found == [
        "form Client|Date / Elm Ltd|2024-03-15",
        "Item|Qty|Price / Desk|2|90 / Lamp|3|20",
        "form Tax|Terms / 5%|30 days",
    ]


def test_a_cell_merged_downwards_is_in_each_row_but_an_amount_is_summed_once():
    rows = [
        ["Region", "Shop", "Rent"],
        [Cell("West", rows=2), "Elm", Cell("500", rows=2)],
        ["", "Oak"],
        ["East", "Ash", "70"],
    ]
    (table,) = tables(rows)
    assert table.rows[1].cells == ["West", "Oak", "500 (merged)"]
    assert [column.values for column in table.columns[::2]] == [["West", "West", "East"], [500, None, 70]]


def test_groups_that_are_named_once_are_filled_in_and_that_is_said():
    blocks = laid_out("Region|Shop|Rent / West|Elm|1 / |Oak|2 / East|Ash|4 / |Fir|8")
    assert [each.columns[0].values for each in blocks if isinstance(each, Table)] == [["West", "West", "East", "East"]]
    assert any("Region" in each.en for each in blocks if isinstance(each, Unread))


def test_section_rows_become_a_column():
    text = "Work|Cost / Phase 1 / Pipes|10 / Roof|20 / Subtotal|30 /  / Phase 2 / Pipes|40 / Subtotal|40 / Total|70"
    assert drawn(text) == [
        "Section|Work|Cost / Phase 1|Pipes|10 / Phase 1|Roof|20 / =Phase 1|Subtotal|30"
        " / Phase 2|Pipes|40 / =Phase 2|Subtotal|40 / =|Total|70"
    ]


@pytest.mark.parametrize(
    "label",
    [
        "合计",
        "合 计",
        "小计",
        "华东区合计",
        "总计（元）",
        "Total",
        "TOTAL:",
        "Net total",
        "Total Europe",
        "Total sales",
        "",
    ],
)
def test_a_total_is_marked(label):
    (table,) = tables(f"Shop|Rent / Elm|100 / Oak|250 / {label}|350")
    assert [row.is_total for row in table.rows] == [False, False, True]


def test_a_mean_is_kept_apart_like_a_total():
    (table,) = tables("Shop|Rent / Elm|100 / Oak|250 / Total|350 / Average|175")
    assert [row.is_total for row in table.rows] == [False, False, True, True]


def test_a_profit_is_kept_apart_like_a_total():
    (table,) = tables("Item|Q1 / Tea|10 / Cake|5 / Total sales|15 / Rent|4 / Wages|7 / Total costs|11 / Net profit|4")
    assert [row.cells[0] for row in table.rows if row.is_total] == ["Total sales", "Total costs", "Net profit"]


def test_a_row_that_is_part_of_another_is_named():
    assert "其中：茶" in laid_out("项目|金额|人数 / 收入|100|3 / 其中：茶|60|1")[-1].en


def test_signatures_under_a_total_are_no_rows():
    found = drawn("品名|数量|金额 / 桌|2|200 / 椅|3|150 / 合计||350 / 大写：叁佰伍拾元整 / 制表：张三||审核：李四")
    assert found[1:] == ["大写：叁佰伍拾元整", "制表：张三 | 审核：李四"]


def test_an_unlabelled_row_that_does_not_add_up_is_data():
    assert not any(row.is_total for row in tables("Shop|Rent / Elm|100 / Oak|250 / |300")[0].rows)


def test_a_total_does_not_spoil_the_type_of_the_column_that_names_it():
    blocks = laid_out("Day|Sales / 2024-03-15|1 / 2024-03-16|2 / Total|3")
    assert [column.type for table in blocks for column in table.columns] == ["date", "integer"]


def test_each_row_knows_its_page():
    pages = [Spot(page=page) for page in (1, 1, 2, 2)]
    (table,) = tables("Shop|Rent / Elm|1 / Shop|Rent / Oak|2", row_spots=pages)
    assert [row.spot.page for row in table.rows] == [1, 2]


def test_lines_of_one_cell_are_prose():
    assert laid_out("Dear Ann, / It is late.") == [Paragraph("Dear Ann,"), Paragraph("It is late.")]


def random_rows(chance):
    kinds = ["w{}x", "w{}x", "w{}x:", "Total w{}x", "{}", "{}", "{}.5", "({})", "{}%", "${}", "~~{}~~", "单位：w{}x"]
    common = ["2024", "2024-03-15", "01/02/2024", "合计", "(in millions)", "kg", "N/A"]
    numbers = iter(range(100_001, 999_999))
    width, blanks = chance.randint(1, 7), chance.choice([0, 0.1, 0.4, 0.7])
    usual = chance.choices(kinds, k=width + 1)

    def cell(at):
        if chance.random() < blanks:
            return ""
        text = chance.choice(kinds + common) if chance.random() < 0.4 else usual[at]
        text = text.format(next(numbers))
        return Cell(text, None, chance.randint(1, 3), chance.randint(1, 3)) if chance.random() < 0.05 else text

    sizes = chance.choices([0, 1, width, width + 1], [2, 2, 9, 1], k=chance.randint(1, 14))
    return [[cell(at) for at in range(size)] for size in sizes]


def test_no_cell_is_ever_lost():
    for seed in range(3000):
        chance = random.Random(seed)
        rows = random_rows(chance)
        kept = []
        for block in laid_out(rows, header_rows=chance.choice([0, 0, 0, 1, 2])):
            if isinstance(block, Table):
                assert {len(row.cells) for row in block.rows} == {len(block.columns)}, seed
                assert {len(column.values) for column in block.columns} == {len(block.rows)}, seed
                kept += [block.caption, names(block), *(cell for row in block.rows for cell in row.cells)]
            elif isinstance(block, Paragraph):
                kept.append(block.text)
        texts = [(cell if isinstance(cell, str) else cell.text).rstrip(":") for row in rows for cell in row]
        assert [text for text in texts if text not in "\n".join(kept)] == [], seed


def test_ebitda_is_a_total_where_it_adds_up():
    (table,) = tables("Item|FY24 / Revenue|1000 / Cost|-400 / Gross profit|600 / Wages|-300 / EBITDA|300")
    assert [row.is_total for row in table.rows] == [False, False, True, False, True]


@pytest.mark.parametrize(
    ("text", "totals"),
    [
        ("Month|Sales / Jan|10 / Feb|20 / Mar|31 / Q1|61 / Apr|11 / May|12 / Jun|13 / Q2|36 / YTD|97", "Q1 Q2 YTD"),
        ("月份|收入 / 1月|10 / 2月|20 / 3月|31 / 一季度|61 / 4月|11", "一季度"),
        ("Quarter|Sales / Q1|10 / Q2|20 / Q3|30 / Q4|60", ""),
        ("Month|Sales / Jan|10 / Feb|20 / Mar|31 / Q2|70", ""),
        ("摘要|借方 / 货款|50 / 房租|20 / 本月合计|70 / 本年累计|470", "本月合计 本年累计"),
        ("地区|销售额|订单 / 全国|600|61 / 北京|100|10 / 上海|200|20 / 广州|300|31", "全国"),
        ("Shop|Staff / Elm|6 / Oak|1 / Ash|2 / Yew|3", ""),
        ("行标签|金额 / 华东|300 / 一店|100 / 二店|200 / 华南|50 / 三店|50 / 总计|350", "华东 华南 总计"),
        ("Shop|Rent / Elm|300 / Oak|100 / Ash|200 / Yew|50 / Fir|50 / Total|700", "Total"),
    ],
)
def test_quarters_among_months_and_groups_above_their_parts_are_totals(text, totals):
    (table,) = tables(text)
    assert [row.cells[0] for row in table.rows if row.is_total] == totals.split()
