from datetime import date
from decimal import Decimal
from io import BytesIO
from pathlib import Path
from struct import pack
from zipfile import ZipFile

import pytest
from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Font
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from xlsxwriter import Workbook as Writer

from roundtable.documents.readers.spreadsheet.number_formats import BUILT_IN, NumberFormat
from roundtable.documents.structure import Spot
from roundtable.errors import InvalidInput
from tests.support.readings import markdown, passages, tables, texts, warnings

FIXTURES = Path(__file__).parent / "fixtures"


def workbook(*rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    return book


def saved(book):
    book.save(file := BytesIO())
    return file.getvalue()


def edited(content, old, new):
    with ZipFile(BytesIO(content)) as source, ZipFile(file := BytesIO(), "w") as copy:
        assert any(old in source.read(name) for name in source.namelist())
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(old, new))
    return file.getvalue()


def ods(rows):
    spaces = (
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    with ZipFile(FIXTURES / "rents.ods") as source, ZipFile(file := BytesIO(), "w") as copy:
        copy.writestr("META-INF/manifest.xml", source.read("META-INF/manifest.xml"))
        table = f'<table:table table:name="A">{rows}</table:table>'
        copy.writestr("content.xml", f"<office:document-content {' '.join(spaces)}>{table}</office:document-content>")
    return file.getvalue()


def rents():
    """The fixtures are this workbook, as LibreOffice saves it."""
    raised, struck = TextBlock(InlineFont(vertAlign="superscript"), "2"), TextBlock(InlineFont(strike=True), "gone")
    book = workbook(
        ["Region", "Shop", "Secret", "Rent", "Opened", "Hours"],
        ["West", "Elm", "x", 1200.5, date(2024, 3, 15), 1.5],
        [None, "望澜街店", "x", -300, date(2023, 1, 2), 0.25],
        ["East", "Hidden", "x", 999],
        ["East", "Old", "x", 42000],
        ["East", CellRichText("m", raised, " ", struck), "x", "=1/0"],
        ["East", "Folded", "x", 7],
    )
    sheet = book.active
    sheet.title = "Rents"
    for row in range(2, 8):
        sheet.cell(row, 4).number_format = r"[$€-2]#,##0.00;[Red]\([$€-2]#,##0.00\)"
        sheet.cell(row, 6).number_format = "[h]:mm"
    sheet.merge_cells("A2:A3")
    sheet.row_dimensions[4].hidden = sheet.column_dimensions["C"].hidden = True
    sheet.row_dimensions.group(7, 7, hidden=True)
    sheet["D5"].font, sheet["B2"].comment = Font(strike=True), Comment("Lease ends soon", "")
    book.create_sheet("Draft").append(["a", 1])
    book["Draft"].sheet_state = "hidden"
    return saved(book)


@pytest.mark.parametrize("name", ["rents.xlsx", "rents.xls", "rents.ods"])
def test_each_format_reads_as_a_person_sees_it(name):
    content = rents() if name.endswith("xlsx") else (FIXTURES / name).read_bytes()
    assert texts(name, content) == [
        "Region: West | Shop: Elm | Rent: €1,200.50 | Opened: 2024-03-15 | Hours: 36:00",
        "Region: West | Shop: 望澜街店 | Rent: (€300.00) | Opened: 2023-01-02 | Hours: 06:00",
        "Region: East | Shop: Old | Rent: ~~€42,000.00~~",
        "Region: East | Shop: m² ~~gone~~ | Rent: #DIV/0!",
        "Region: East | Shop: Folded | Rent: €7.00",
        "Comment on B2 (West, Elm): Lease ends soon",
    ]
    rent, _, hours = tables(name, content)[0].columns[2:]
    assert (rent.values, rent.unit) == ([Decimal("1200.5"), -300, None, None, 7], "€")
    assert (hours.values[:2], hours.unit) == ([36, 6], "hours")
    said = " ".join(warnings(name, content))
    for words in ("rows were left out: 4", "columns were left out: C", "count in sums: 7", "no value: D6", "“Draft”"):
        assert words in said


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (13800138000, "General", "13800138000"),
        (0.125, "0.0%", "12.5%"),
        (1234.5, "#,##0.00", "1,234.50"),
        (2.5, "0", "3"),
        (1.5, "0.0#", "1.5"),
        (42, "00000", "00042"),
        (1234.5, "#,##0.00 [$€-407]", "1,234.50 €"),
        (-12, '"¥"#,##0', "-¥12"),
        (35.5, '0.0"万元"', "35.5万元"),
        (355000, r'0\.0,"万"', "35.5万"),
        (500, r'0!.0,"万"', "0.1万"),
        (12843000, r"0\!.0,", "1284.3"),
        (1284300, "#,##0,", "1,284"),
        (1284300, '£0.0,,"m"', "£1.3m"),
        (1500, '[>=1000000]0.0,,"M";[>=1000]0.0,"k";0', "1.5k"),
        (-5, "0_);(0)", "(5)"),
        (-5, "0;[Red]0", "-5"),
        (0, '_(* #,##0_);_(* (#,##0);_(* "-"??_);_(@_)', "-"),
        (12345.678, "0.00E+00", "1.23E+04"),
        (1.5, "# ?/?", "1 1/2"),
        (0.26, "?/8", "2/8"),
        (13800138000, "000-0000-0000", "138-0013-8000"),
        (5, '0" days"', "5 days"),
        (45366, BUILT_IN[31], "2024-03-15"),
        (45366, '[DBNum1][$-804]yyyy"年"m"月"d"日"', "2024-03-15"),
        (45366, "mmm-yy", "2024-03"),
        (45366.5, "d/m/yy h:mm", "2024-03-15 12:00"),
        (0.75, "h:mm AM/PM", "18:00"),
        (1.5, "[h]:mm:ss", "36:00:00"),
    ],
)
def test_a_number_reads_as_its_format_shows_it(value, code, shown):
    assert NumberFormat(code).cell(value).text == shown


def test_dates_may_be_counted_from_1904():
    book = workbook(["Shop", "Opened"], ["Elm", date(2024, 3, 15)])
    book.epoch = CALENDAR_MAC_1904
    assert texts("a.xlsx", saved(book)) == ["Shop: Elm | Opened: 2024-03-15"]


def test_each_of_several_sheets_is_under_its_name():
    book = workbook(["Shop", "Rent"], ["Elm", 1])
    book.create_sheet("Blank")
    book.copy_worksheet(book.active).title = "三月"
    found = [(passage.spot, passage.text) for passage in passages("a.xlsx", saved(book))]
    assert found == [(Spot(sheet=name), f"{name}\nShop: Elm | Rent: 1") for name in ("Sheet", "三月")]


def test_rows_that_a_filter_hides_count():
    book = workbook(["Shop", "Rent"], ["Elm", 1], ["Oak", 2])
    book.active.auto_filter.ref = "A1:B3"
    book.active.auto_filter.add_filter_column(0, ["Elm"])
    book.active.row_dimensions[3].hidden = True
    assert tables("a.xlsx", saved(book))[0].columns[1].values == [1, 2]
    assert "filtered" in warnings("a.xlsx", saved(book))[0]


def test_a_merged_cell_is_seen_though_its_first_row_is_hidden():
    book = workbook(["Region", "Rent"], ["West", 1], [None, 2], ["East", 3])
    book.active.merge_cells("A2:A3")
    book.active.row_dimensions[2].hidden = True
    assert texts("a.xlsx", saved(book)) == ["Region: West | Rent: 2", "Region: East | Rent: 3"]


def test_formulas_with_no_saved_value_are_computed_or_named():
    formulas = ["=2*21", "=B2+1", "=[1]Other!A1", "=IFERROR(NOSUCH(1),0)", "=B6", "=Unnamed*2", "=SUM(B2:B3)"]
    content = saved(workbook(["Item", "Amount"], *([f"item {at}", each] for at, each in enumerate(formulas))))
    assert tables("a.xlsx", content)[0].columns[1].values == [42, 43, None, None, None, None, 85]
    assert any("computed" in each and "B4, B5, B6, B7." in each for each in warnings("a.xlsx", content))


def test_a_zero_saved_in_place_of_a_result_is_computed_and_a_text_box_is_read():
    with Writer(file := BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["Item", "Desk", "Lamp"])
        sheet.write_column(0, 1, ["Amount", "=B3*2"])
        sheet.write_formula(2, 1, "=[1]Other!A1", None, 21)
        sheet.insert_textbox(5, 5, "Draft only")
    assert texts("a.xlsx", file.getvalue()) == ["Item: Desk | Amount: 42", "Item: Lamp | Amount: 21", "Draft only"]


def test_the_text_boxes_of_an_xls_are_read_and_its_charts_named():
    content = (FIXTURES / "drawings.xls").read_bytes()  # Saved by LibreOffice. One box is longer than a record.
    shown = markdown("a.xls", content)
    assert (shown.count("Net"), "Rents rise 5% a year." in shown, shown.count("押金另计。")) == (1, True, 1000)
    assert warnings("a.xls", content) == ["The pictures and charts of the sheet “Rents” were not read."]


def test_the_formulas_of_an_xls_that_no_program_computed_are_named_and_so_is_a_sheet_that_is_a_chart():
    content = (FIXTURES / "uncomputed.xls").read_bytes()  # Written by xlwt.
    formulas, chart = warnings("a.xls", content.replace(b"\0\x05\0Trend", b"\x02\x05\0Trend"))
    assert ("no saved value" in formulas, formulas.endswith(": C2, C3."), "“Trend”" in chart) == (True, True, True)


def test_a_zero_that_stands_for_every_result_of_an_xls_is_no_value():
    content = (FIXTURES / "uncomputed.xls").read_bytes().replace(b"\x03\0\0\0\0\0\xff\xff", bytes(8))
    assert texts("a.xls", content) == ["Shop: Elm | Month: 1200", "Shop: Quay | Month: 900"]


def test_a_wrong_size_and_styled_empty_rows_do_no_harm():
    content = edited(saved(workbook(["Shop", "Rent"], ["Elm", 1])), b'ref="A1:B2"', b'ref="A1"')
    content = edited(content, b"</sheetData>", b'<row r="1048576"><c r="XFD1048576" s="0"/></row></sheetData>')
    assert texts("a.xlsx", content) == ["Shop: Elm | Rent: 1"]


def test_an_open_document_formula_with_no_saved_value_is_computed():
    label = "<table:table-cell><text:p>Rent:</text:p></table:table-cell>"
    number = '<table:table-cell office:value-type="float" office:value="20"/>'
    formula = '<table:table-cell table:formula="of:=SUM([$A.B1:.B1];1)"/>'
    rows = "".join(f"<table:table-row>{label}{cell}</table:table-row>" for cell in (number, formula))
    blanks = '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row>'
    assert markdown("a.ods", ods(rows + blanks)) == "Rent: 20\n\nRent: 21"


def test_a_cell_repeated_over_a_whole_sheet_is_refused():
    cell = '<table:table-cell table:number-columns-repeated="16000"><text:p>a</text:p></table:table-cell>'
    with pytest.raises(InvalidInput) as refused:
        texts("a.ods", ods(f'<table:table-row table:number-rows-repeated="1000000">{cell}</table:table-row>'))
    assert refused.value.code == "unpacks_too_large"


def xlsb(rows):
    def record(kind, body=b""):
        return (bytes([kind]) if kind < 128 else bytes([kind, 1])) + bytes([len(body)]) + body

    def wide(text):
        return pack("<I", len(text)) + text.encode("utf-16-le")

    sheet = record(148, pack("<4I", 0, len(rows) - 1, 0, 1)) + record(145)
    for number, row in enumerate(rows):
        sheet += record(0, pack("<I13x", number))
        for at, cell in enumerate(row):
            kind, body = (6, wide(cell)) if isinstance(cell, str) else (5, pack("<d", cell))
            sheet += record(kind, pack("<I4x", at) + body)
    book = record(131) + record(156, pack("<2I", 0, 1) + wide("r") + wide("A")) + record(144) + record(132)
    listing = '<Relationships><Relationship Id="r" Type="{}" Target="{}"/></Relationships>'
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    with ZipFile(file := BytesIO(), "w") as archive:
        archive.writestr("_rels/.rels", listing.format(f"{kinds}/officeDocument", "xl/workbook.bin"))
        archive.writestr("xl/workbook.bin", book)
        archive.writestr("xl/_rels/workbook.bin.rels", listing.format(f"{kinds}/worksheet", "worksheets/a.bin"))
        archive.writestr("xl/worksheets/a.bin", sheet + record(146))
    return file.getvalue()


def test_a_binary_workbook_gives_its_values_and_says_what_it_lacks():
    content = xlsb([["Shop", "Rent"], ["Elm", 12.5]])
    assert texts("a.xlsb", content) == ["Shop: Elm | Rent: 12.5"]
    assert "only the values" in warnings("a.xlsb", content)[0]


def test_a_figure_that_its_format_hides_is_marked():
    workbook = Workbook()
    for row in (["Tea", "Price"], ["Green", 168], ["Black", 152]):
        workbook.active.append(row)
    workbook.active["B3"].number_format = ";;;"
    assert texts("a.xlsx", saved(workbook))[-1] == "Tea: Black | Price: 152 (hidden)"
