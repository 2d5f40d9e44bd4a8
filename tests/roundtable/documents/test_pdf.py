from io import BytesIO

import pytest
from pypdf import PdfReader, PdfWriter
from pypdf.generic import StreamObject

from roundtable.documents.readers.pdf import elements
from roundtable.documents.structure import Grid, Heading, Item, Paragraph, Spot
from roundtable.errors import InvalidInput
from roundtable.limits import MAX_UNPACKED_BYTES
from tests.support.documents import pdf
from tests.support.pdfs import annotation, bookmarked, cells, drawn, fill, lines, rule, ruled, text
from tests.support.readings import passages, texts, warnings

LEAVE = "员工每年享有十天带薪年假，须提前一周向部门经理申请。未休完的年假可以顺延到次年三月底，逾期作废，不折算为工资。"
LEFT = ("The tenant pays for all", "repairs to the roof and", "to the drains.")
MIDDLE = ("The landlord insures it", "and pays for the lift,", "and for the stairs.")
RIGHT = ("Either side may end the", "lease after three years", "by written notice.")
HEADER, SHOPS = ["Shop", "Rent", "Deposit"], [["Quay", "4,200", "8,400"], ["Mill", "", "900"], ["Yard", "310", ""]]
EDGES = (50, 200, 300, 400)


def prose(content):
    return [each.text for each in elements(content) if isinstance(each, Heading | Paragraph | Item)]


def headings(content):
    return [(each.level, each.text) for each in elements(content) if isinstance(each, Heading)]


def grids(content):
    return [each for each in elements(content) if isinstance(each, Grid)]


def shown(content):
    return [[[cell.text for cell in row] for row in grid.rows] for grid in grids(content)]


def field(y, entries, x=200, width=150):
    return annotation("Widget", x, y - 12, width, 16, entries)


def test_a_passage_knows_its_page_and_wrapped_chinese_is_whole():
    found = [(each.spot, each.text) for each in passages("a.pdf", pdf("Welcome.", "", f"休假\n{LEAVE}"))]
    assert found == [(Spot(page=1), "Welcome."), (Spot(page=3), f"休假\n{LEAVE}")]


def test_a_pdf_that_only_forbids_copying_is_read():
    assert texts("a.pdf", pdf("Welcome.", password="")) == ["Welcome."]


def test_short_lines_are_not_joined():
    written = ["Customer: Marlow Books", "Shop awning, fitted: 3,280", "Valid for a month"]
    assert prose(drawn(lines(50, 200, *written))) == written


def test_a_broken_word_is_joined_and_a_real_hyphen_is_kept():
    page = lines(
        50, 200, "The duty of indemni-", "fication binds a sub-", "tenant and any third-", "party, as a sub-tenant."
    )
    assert prose(drawn(page)) == [
        "The duty of indemnification binds a sub-tenant and any third-party, as a sub-tenant."
    ]


def test_a_sentence_that_runs_over_a_page_is_whole():
    full = "The tenant shall keep the premises in good repair and shall pay the landlord a rent"
    found = passages("a.pdf", drawn(lines(50, 700, full), lines(50, 150, "of 4,200. It is due monthly.")))
    assert [(each.spot.page, each.text) for each in found] == [(1, f"{full} of 4,200."), (2, "It is due monthly.")]


def test_a_list_keeps_its_markers_and_depth():
    page = cells((50, 75), 200, ["4.", "Fit out"]) + cells((75, 100), 215, ["(a)", "Wiring"])
    found = elements(drawn(page + cells((50, 75), 230, ["5.", "Open"])))
    assert [(each.marker, each.depth, each.text) for each in found] == [
        ("4.", 0, "Fit out"),
        ("(a)", 1, "Wiring"),
        ("5.", 0, "Open"),
    ]


def test_headings_take_their_levels_from_size_and_weight():
    page = text(50, 150, "Lease", 20) + text(50, 190, "Rent", 14) + text(50, 220, "Review", bold=True)
    page += lines(50, 240, *LEFT) + text(50, 300, "Total: 4,200", bold=True) + text(50, 340, "Term", 14)
    assert headings(drawn(page)) == [(1, "Lease"), (2, "Rent"), (3, "Review"), (2, "Term")]


def test_bookmarks_make_headings_of_plain_lines():
    pages = drawn(lines(50, 200, "1 Rent", "", "Review", "", *LEFT), lines(50, 200, *RIGHT))
    content = bookmarked(pages, {("Rent", 1): {("Review", 1): {}}, ("Ending", 2): {}})
    assert headings(content) == [(1, "1 Rent"), (2, "Review"), (1, "Ending")]


@pytest.mark.parametrize("columns", [(LEFT, RIGHT), (LEFT, MIDDLE, RIGHT)])
def test_columns_under_a_title_are_read_in_turn_though_drawn_straight_across(columns):
    title = "What each of the two parties undertakes"
    page = text(50, 170, title, 16) + cells((50, 215, 380)[: len(columns)], 200, *zip(*columns, strict=True), pitch=13)
    assert prose(drawn(page + text(50, 260, "Signed."))) == [title, *map(" ".join, columns), "Signed."]


def test_a_justified_line_is_not_a_table():
    page = (
        lines(50, 200, LEFT[0]) + cells((50, 122, 164), 213, ["repairs", "to", "roof"]) + lines(50, 226, "and drains.")
    )
    assert prose(drawn(page)) == ["The tenant pays for all repairs to roof and drains."]


@pytest.mark.parametrize(
    "page",
    [
        ruled(EDGES, 200, HEADER, *SHOPS),
        cells(EDGES[:-1], 214, HEADER, *SHOPS) + "".join(rule(50, y, 400, y) for y in (200, 220, 280)),
        cells(EDGES[:-1], 214, HEADER, *SHOPS),
        cells((54, 204, 304), 214, HEADER, *SHOPS)
        + "".join(rule(50, y, 400, y) for y in (200, 220, 280))
        + "".join(rule(x, 200, x, 280) for x in EDGES),
    ],
    ids=["ruled", "horizontal rules", "no rules", "vertical rules"],
)
def test_a_table_keeps_its_blank_cells(page):
    content = drawn(text(50, 180, "Before.") + page + text(50, 310, "After."))
    assert (shown(content), prose(content)) == ([[HEADER, *SHOPS]], ["Before.", "After."])


def test_merged_cells_say_how_far_they_reach():
    page = "".join(rule(50, y, 400, y) for y in (200, 220, 260)) + rule(200, 240, 400, 240)
    page += "".join(rule(x, 200, x, 260) for x in (50, 200, 400)) + rule(300, 220, 300, 260)
    page += cells((54, 204, 304), 214, ["区域", "销售额", ""], ["西南", "1", "2"], ["", "3", "4"])
    [grid] = grids(drawn(page))
    merged = [(cell.text, cell.rows, cell.columns) for row in grid.rows for cell in row if cell.rows * cell.columns > 1]
    assert merged == [("销售额", 1, 2), ("西南", 2, 1)]


def test_a_wrapped_cell_of_an_unruled_table_is_one():
    rows = [HEADER, ["Corner unit\non the quay", "4,200", "8,400"], SHOPS[1]]
    assert shown(drawn(cells(EDGES[:-1], 200, *rows[:2]) + cells(EDGES[:-1], 253, rows[2]))) == [
        [HEADER, ["Corner unit on the quay", "4,200", "8,400"], SHOPS[1]]
    ]


def single_spaced(*rows, figures_below=False):
    """No wider gap sets a row apart from the second line of a label."""
    page, y = "", 200
    for label, *figures in rows:
        height = 13 * label.count("\n")
        page += lines(50, y, *label.split("\n")) + cells((220, 300), y + height * figures_below, figures)
        y += height + 13
    return shown(drawn(page))


@pytest.mark.parametrize("figures_below", [False, True])
def test_a_label_with_no_room_for_its_next_word_runs_on_and_a_section_does_not(figures_below):
    rows = [
        ["Item", "2025", "2026"],
        ["Rent of the shop and\nYard", "4,200", "4,400"],
        ["Stock", "310", "280"],
        ["Debts", "", ""],
        ["Loan from the Bank\n(2)", "900", "700"],
        ["Total Deferred Tax\nLiabilities", "75", "60"],
    ]
    assert single_spaced(*rows, figures_below=figures_below) == [[[a.replace("\n", " "), b, c] for a, b, c in rows]]


def test_a_section_after_the_longest_label_stays_one_where_nothing_wraps():
    rows = [["Item", "2025", "2026"], ["Total current assets", "9", "8"], ["Liabilities", "", ""], ["Loans", "4", "3"]]
    assert single_spaced(*rows) == [rows]


def test_a_chinese_label_that_fills_its_column_runs_on():
    rows = [["项目", "甲", "乙"], ["销售商品和提供劳务\n收到的现金", "12", "13"], ["小计", "12", "13"]]
    rows += [["投资活动", "", ""], ["购建固定资产", "3", "1"]]
    assert single_spaced(*rows) == [[[a.replace("\n", ""), b, c] for a, b, c in rows]]


@pytest.mark.parametrize("label", ["Net sales in all", "Turnover"], ids=["spaces are written", "none are"])
def test_the_widest_figures_of_a_tight_table_are_apart(label):
    rows = [["Item", "2025", "2026"], [label, "120,400", "131,900"], ["Fees", "310", "280"]]
    assert shown(drawn(cells((50, 200, 246), 200, *rows))) == [rows]


def test_wide_gaps_after_the_sentences_of_justified_prose_make_no_table():
    page = text(50, 200, "The tenant pays for all repairs to the roof and to the drains of the building.")
    page += cells((50, 314), 213, ["The landlord insures all of the building.", "He pays for the lift and for"])
    page += cells((50, 182), 226, ["the stairs as well.", "Either of them may end the lease after a year,"])
    content = drawn(page + text(50, 239, "by a letter that is sent to the other at least three months before."))
    assert grids(content) == []
    assert "building. He pays for the lift and for the stairs as well. Either" in " ".join(prose(content))


def test_a_currency_sign_that_stands_apart_is_its_figures():
    page = cells((50, 200, 240), 200, ["Item", "", "2026"], ["Sales", "$", "120,400"], ["Loss", "", "(4,002)"])
    assert shown(drawn(page)) == [[["Item", "2026"], ["Sales", "$120,400"], ["Loss", "(4,002)"]]]


def test_cells_of_prose_beside_a_label_are_not_columns_of_the_page():
    page = cells((50, 130, 330), 180, ["Option", "For", "Against"], ["Renew", "\n".join(LEFT), "\n".join(MIDDLE)])
    assert shown(drawn(page)) == [[["Option", "For", "Against"], ["Renew", " ".join(LEFT), " ".join(MIDDLE)]]]


def test_chinese_that_is_written_downwards_is_read_downwards():
    written = ["押金如数退还", "逾期按日计息"]
    page = (text(300 - 20 * x, 200 + 10 * y, char) for x, line in enumerate(written) for y, char in enumerate(line))
    assert prose(drawn("".join(page))) == written


def test_a_figure_that_all_but_touches_the_next_cell_is_parted_from_it():
    page = cells((50, 150, 232), 200, ["Job", "Cost", "Owner"]) + cells((50, 200, 232), 215, ["Roof", "58000", "Ada"])
    assert shown(drawn(page + cells((50, 206, 232), 230, ["Lift", "4120", "Bo"]))) == [
        [["Job", "Cost", "Owner"], ["Roof", "58000", "Ada"], ["Lift", "4120", "Bo"]]
    ]


@pytest.mark.parametrize("table", [ruled, lambda xs, y, *rows: cells(xs[:-1], y + 14, *rows)], ids=["ruled", "unruled"])
@pytest.mark.parametrize("repeated", [[], [HEADER]], ids=["bare", "header repeated"])
def test_a_table_runs_over_pages(table, repeated):
    content = drawn(
        table(EDGES, 700, HEADER, *SHOPS[:2]) + text(290, 810, "1"),
        table(EDGES, 50, *repeated, SHOPS[2]) + text(290, 810, "2"),
    )
    assert shown(content) == [[HEADER, *SHOPS]]
    assert [spot.page for spot in grids(content)[0].row_spots] == [1, 1, 1, 2]


def test_a_table_with_a_header_of_its_own_is_another():
    other = [["Role", "Staff", "Pay"], ["Cook", "3", "12"]]
    assert shown(drawn(ruled(EDGES, 700, HEADER, *SHOPS), ruled(EDGES, 50, *other))) == [[HEADER, *SHOPS], other]


@pytest.mark.parametrize("has_form", [True, False])
def test_fields_stand_beside_their_labels(has_form):
    page = (
        text(50, 200, "Credit limit") + text(50, 230, "Contact") + text(70, 260, "Monthly") + text(170, 260, "Yearly")
    )
    box = "/FT/Btn/T({})/V/{state}/AS/{state}"
    fields = [
        field(200, "/FT/Tx/T(a)/V(35,000)"),
        field(230, "/FT/Tx/T(b)"),
        field(260, box.format("c", state="Off"), 50, 12),
        field(260, box.format("d", state="Yes"), 150, 12),
        field(330, "/FT/Tx/T(e)/TU(Branch)/V(Quay)"),
    ]
    found = prose(drawn(page, annotations=fields, has_form=has_form))
    assert found == ["Credit limit: 35,000", "Contact", "☐ Monthly ☒ Yearly", "Branch: Quay"]


def test_a_choice_reads_as_it_shows_and_a_label_may_be_above():
    choice = field(218, "/FT/Ch/Ff 131072/T(a)/Opt[[(n30)(Thirty days)][(n60)(Sixty days)]]/V(n60)", x=50)
    assert prose(drawn(text(50, 200, "Terms"), annotations=[choice])) == ["Terms: Sixty days"]


def test_a_field_in_a_table_is_its_cell():
    content = drawn(ruled(EDGES, 200, HEADER, SHOPS[1]), annotations=[field(234, "/FT/Tx/T(a)/V(450)", 202, 90)])
    assert shown(content) == [[HEADER, ["Mill", "450", "900"]]]


def test_a_comment_names_its_author_and_its_words_and_handwriting_is_reported():
    marks = [
        annotation("Highlight", 50, 190, 26, 14, "/QuadPoints[50 652 76 652 50 638 76 638]/T(Ada)/Contents(Refused.)"),
        annotation("Text", 400, 400, 20, 20, "/F 2/Contents(Hidden.)"),
        annotation("Ink", 50, 500, 90, 30, "/InkList[[50 320 140 330]]"),
    ]
    content = drawn(text(50, 200, "Rent is fixed."), annotations=marks)
    assert prose(content) == ["Rent is fixed.", "Comment by Ada on “Rent”: Refused."]
    assert warnings("a.pdf", content) == ["Handwriting, stamps or files that were added to page 1 were not read."]


def test_struck_out_text_is_marked_and_underlined_text_is_not():
    page = text(50, 200, "Rent is 42,000 36,500.")
    strike = annotation("StrikeOut", 98, 190, 36, 14, "/QuadPoints[98 652 134 652 98 638 134 638]")
    by_line, by_annotation = (
        drawn(page + rule(98, 197, 134, 197) + rule(140, 201, 176, 201)),
        drawn(page, annotations=[strike]),
    )
    assert prose(by_line) == prose(by_annotation) == ["Rent is ~~42,000~~ 36,500."]


def test_raised_and_lowered_figures_do_not_join_a_number():
    page = text(50, 200, "10") + text(62, 196, "6", 7) + text(72, 200, "of CO") + text(102, 202, "2", 7)
    page += text(112, 200, "cost 4,200") + text(172, 196, "a", 7)
    assert prose(drawn(page)) == ["10⁶ of CO₂ cost 4,200^a"]


def test_a_running_header_is_read_once_and_page_numbers_never():
    pages = [
        text(50, 40, "Draft") + text(50, 100, f"Clause {number}.") + text(50, 810, f"Quay Ltd | Page {number} of 3")
        for number in (1, 2, 3)
    ]
    assert prose(drawn(*pages)) == ["Draft", "Clause 1.", "Quay Ltd", "Clause 2.", "Clause 3."]


def test_lines_that_differ_by_a_figure_are_not_a_running_header():
    pages = [text(50, 60, f"Rent is {rent}") + text(50, 100, "Agreed.") for rent in (1, 2, 3)]
    assert [each for each in prose(drawn(*pages)) if "Rent" in each] == ["Rent is 1", "Rent is 2", "Rent is 3"]


@pytest.mark.parametrize(
    "hidden",
    [
        text(50, 300, "Secret", state="3 Tr"),
        text(50, 300, "Secret", state="1 g"),
        text(700, 300, "Secret"),
        text(50, 300, "Secret", size=0.5),
        text(50, 300, "Secret") + fill(45, 285, 100, 22, grey=0),
        text(50, 300, "Secret") + fill(45, 285, 100, 22, grey=1),
        fill(45, 285, 100, 22, grey=0) + text(50, 300, "Secret"),
    ],
    ids=["invisible", "white", "off the page", "tiny", "blacked out", "whited out", "black on black"],
)
def test_hidden_text_is_left_out_and_reported(hidden):
    content = drawn(text(50, 200, "Seen.") + hidden)
    assert (prose(content), warnings("a.pdf", content)) == (["Seen."], ["Hidden text on page 1 is left out."])


def test_white_text_on_a_dark_ground_is_read():
    content = drawn(fill(45, 285, 100, 22, grey=0.2) + text(50, 300, "Seen.", state="1 g"))
    assert (prose(content), warnings("a.pdf", content)) == (["Seen."], [])


@pytest.mark.parametrize("turn", ["1 0 0 1 0 0", "0 1 -1 0 842 0", "-1 0 0 -1 595 842", "0 -1 1 0 -300 842"])
@pytest.mark.parametrize("rotation", [0, 90])
def test_a_rotated_page_reads_upright(turn, rotation):
    content = drawn(f"{turn} cm " + text(50, 380, "Rents.") + ruled(EDGES, 400, HEADER, *SHOPS), rotation=rotation)
    assert (prose(content), shown(content)) == (["Rents."], [[HEADER, *SHOPS]])


def test_a_watermark_is_read_once_and_apart():
    mark = "q 0.7 0.7 -0.7 0.7 600 0 cm " + text(50, 400, "DRAFT COPY", 40, state="0.8 g") + "Q "
    assert prose(drawn(mark + lines(50, 200, *LEFT), mark + lines(50, 200, *RIGHT))) == [
        " ".join(LEFT),
        "DRAFT COPY",
        " ".join(RIGHT),
    ]


def test_text_that_is_drawn_twice_is_read_once():
    first = "".join(text(50, 200 + 30 * at, f"Line {at} is 4,200.") for at in range(8))
    assert prose(drawn(first + text(50.3, 200, "Line 0 is 4,200."))) == [f"Line {at} is 4,200." for at in range(8)]


def test_attached_files_are_named():
    writer = PdfWriter(clone_from=PdfReader(BytesIO(pdf("Hello."))))
    writer.add_attachment("rents.csv", b"1,2")
    writer.write(file := BytesIO())
    assert warnings("a.pdf", file.getvalue()) == ["Files that are attached to the PDF were not read: rents.csv."]


def swelling_pdf():
    writer, spaces = PdfWriter(), StreamObject()
    spaces.set_data(b" " * (MAX_UNPACKED_BYTES // 20))
    for _ in range(21):
        writer.add_blank_page(595, 842).replace_contents(spaces.flate_encode(1))
    writer.write(file := BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda: pdf("Secret", password="x"), "locked_file"),
        (lambda: pdf("Hello.")[:200], "damaged_file"),
        (lambda: pdf(""), "empty_file"),
        (swelling_pdf, "unpacks_too_large"),
    ],
)
def test_what_cannot_be_read_is_refused(make, code):
    with pytest.raises(InvalidInput) as refused:
        texts("a.pdf", make())
    assert refused.value.code == code


def test_a_quantity_at_the_foot_of_a_page_is_not_its_number():
    rows = [["Item", "Count", "Price"], ["Oven", "1", "1,100"], ["Sink", "4", "2,200"], ["Till", "3", "300"]]
    first = text(50, 400, "We need these.") + cells(EDGES[:3], 760, *rows[:2])
    assert shown(drawn(first, cells(EDGES[:3], 150, *rows[2:]))) == [rows]


def test_figures_set_to_the_right_stay_under_a_name_set_to_the_left():
    rows = [["Shop", "Sales", "Staff"], ["Quay", "35", "6"], ["Mill", "12,020.25", "4"], ["Yard", "18", "2"]]
    page = cells(EDGES[:3], 200, rows[0])
    for at, (shop, sales, staff) in enumerate(rows[1:], 1):
        page += cells((50, 275 - 6 * len(sales), 300), 200 + 20 * at, [shop, sales, staff])
    assert shown(drawn(page)) == [rows]


def test_a_broken_word_is_joined_in_a_narrow_column():
    page = text(50, 100, "The supplier is liable as this page sets out below, and in no other way at all.")
    assert prose(drawn(page + lines(50, 200, "Reimburse-", "ment is due.")))[-1] == "Reimbursement is due."
