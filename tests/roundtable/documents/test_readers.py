from datetime import date
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from docx import Document
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pypdf import PdfWriter
from pypdf.generic import NameObject, StreamObject

from roundtable.documents import isolation
from roundtable.documents.document import Block, Spot
from roundtable.documents.passages import cut
from roundtable.documents.reading import read
from roundtable.errors import InvalidInput
from roundtable.limits import MAX_UNPACKED_BYTES
from tests.support.documents import Heading, docx, pdf, pptx, saved, scanned_pdf, xlsx

TABLE = [["城市", "Price"], ["成都", 12], ["杭州", 7.5]]
ROWS = ["城市: 成都 | Price: 12", "城市: 杭州 | Price: 7.5"]
LEAVE = "员工每年享有十天带薪年假，须提前一周向部门经理申请。未休完的年假可以顺延到次年三月底，逾期作废，不折算为工资。"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)


def passages(name, content):
    batches = read(name, content.encode() if isinstance(content, str) else content)
    return [passage for batch in batches for passage in batch.passages()]


def texts(name, content):
    return [passage.text for passage in passages(name, content)]


def placed(name, content):
    return [(passage.spot, passage.text) for passage in passages(name, content)]


def zipped(name, pieces):
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive, archive.open(name, "w") as member:
        member.writelines(pieces)
    return file.getvalue()


def test_a_pdf_passage_knows_its_page_and_wrapped_chinese_is_whole():
    found = placed("a.pdf", pdf("Welcome.", "", f"休假\n{LEAVE}"))
    assert found == [(Spot(page=1), "Welcome."), (Spot(page=3), f"休假\n{LEAVE}")]


def test_a_pdf_that_only_forbids_copying_is_read():
    assert texts("a.pdf", pdf("Welcome.", password="")) == ["Welcome."]


def test_a_docx_keeps_its_tables_in_place_and_under_their_heading():
    found = texts("a.docx", docx("Before.", Heading("Prices"), TABLE, "After."))
    assert found == ["Before.", *(f"Prices\n{text}" for text in (*ROWS, "After."))]


def test_a_docx_reads_as_if_its_tracked_changes_were_accepted():
    document = Document()
    paragraph = document.add_paragraph("The fee is ")._p
    paragraph.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>ten</w:delText></w:r></w:del>"))
    paragraph.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>twelve</w:t></w:r></w:ins>"))
    assert texts("a.docx", saved(document)) == ["The fee is twelve"]


def test_a_cell_merged_downwards_counts_in_each_row():
    document = Document(BytesIO(docx([["Region", "City"], ["West", "Chengdu"], ["", "Xi'an"]])))
    document.tables[0].cell(1, 0).merge(document.tables[0].cell(2, 0))
    page = "<table><tr><th>Region<th>City<tr><td rowspan=2>West<td>Chengdu<tr><td>Xi'an</table>"
    expected = ["Region: West | City: Chengdu", "Region: West | City: Xi'an"]
    assert texts("a.docx", saved(document)) == texts("a.html", page) == expected


def test_a_slide_gives_its_number_tables_charts_and_notes():
    deck, sales = Presentation(BytesIO(pptx(["Prices", TABLE], ["Sales"]))), CategoryChartData()
    sales.categories = ["Q1", "Q2"]
    sales.add_series("Tea", [3, 4.5])
    deck.slides[1].shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, 100, 100, sales)
    deck.slides[1].notes_slide.notes_text_frame.text = "Speak slowly."
    assert placed("a.pptx", saved(deck)) == [
        *((Spot(slide=1), f"Prices\n{row}") for row in ROWS),
        (Spot(slide=2), "Sales\nTea: Q1 3, Q2 4.5\nSpeak slowly."),
    ]


def test_a_row_knows_its_sheet():
    found = placed("a.xlsx", xlsx({"三月": TABLE, "Blank": [], "April": TABLE[:2]}))
    assert found == [(Spot(sheet="三月"), ROWS[0]), (Spot(sheet="三月"), ROWS[1]), (Spot(sheet="April"), ROWS[0])]


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.125, "0.0%", "12.5%"),
        (1234.5, "#,##0.00", "1,234.50"),
        (42, "00000", "00042"),
        (0.1 + 0.2, "General", "0.3"),
        (date(2024, 3, 5), "yyyy-mm-dd", "2024-03-05"),
    ],
)
def test_a_cell_reads_as_it_shows(value, number_format, shown):
    workbook = Workbook()
    workbook.active.append(["Name", "Value"])
    workbook.active.append(["x", value])
    workbook.active["B2"].number_format = number_format
    assert texts("a.xlsx", saved(workbook)) == [f"Name: x | Value: {shown}"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_a_csv_is_read_however_it_was_saved(encoding, delimiter):
    lines = [["价目表, 2024"], [], TABLE[0], TABLE[1], ["", ""], TABLE[2], TABLE[0]]
    text = "".join(delimiter.join(f'"{cell}"' for cell in line) + "\r\n" for line in lines)
    assert texts("a.csv", text.encode(encoding)) == ["价目表, 2024", *ROWS]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_fields_padded_with_nuls_are_read(encoding):
    assert texts("a.csv", "城市,Price\n成都\0\0,12\0\n杭州,7.5\0\0".encode(encoding)) == ROWS


@pytest.mark.parametrize("header", ["Region,2024,,2025,\n,H1,H2,H1,H2", ",2024,,2025,\nRegion,H1,H2,H1,H2"])
def test_a_header_of_two_rows_is_joined(header):
    found = texts("a.csv", f"{header}\nWest,1,2,3,4\n")
    assert found == ["Region: West | 2024 H1: 1 | 2024 H2: 2 | 2025 H1: 3 | 2025 H2: 4"]


def test_html_gives_what_a_reader_sees_in_the_encoding_it_was_saved_in():
    page = (
        f"<meta charset=gb2312><nav>Home</nav><script>var a</script><h1>休假</h1><p>{LEAVE}<p>A <b>b</b>ig &lt;tag&gt;"
    )
    assert texts("a.html", page.encode("gbk")) == [f"休假\n{LEAVE}\nA big <tag>"]


def test_markdown_keeps_headings_tables_and_angle_brackets():
    text = "# Types\n\nUse *a* List<String>.<br>Or not.\n\n| 城市 | Price |\n|---|---|\n| 成都 | 12 |\n"
    assert texts("a.md", text) == ["Types\nUse a List<String>.\nOr not.", f"Types\n{ROWS[0]}"]


def test_the_colours_of_a_log_are_dropped():
    assert texts("a.log", "\x1b[1;31mFailed\x1b[0m twice") == ["Failed twice"]


def test_the_content_goes_before_a_wrong_name():
    assert texts("a.doc", docx("Hello.")) == texts("a.txt", pdf("Hello.")) == ["Hello."]


@given(st.lists(st.tuples(st.sampled_from(["word", "汉字汉字", "😀"]), st.sampled_from([" ", "。", ". ", "", "\n"]))))
def test_cutting_a_long_paragraph_loses_nothing(parts):
    words = [f"<{number}>{word * 20}{end}" for number, (word, end) in enumerate(parts * 4)]
    pieces = [piece.text for piece in cut([Block("".join(words))])]
    remaining = iter("".join(pieces))
    assert all(character in remaining for character in "".join("".join(words).split()))
    assert all(len(piece.encode()) < 3500 for piece in pieces)


@pytest.mark.parametrize(
    ("name", "content", "code", "cause"),
    [
        ("a.pdf", scanned_pdf(), "scanned_pdf", "OCR"),
        ("stamped.pdf", scanned_pdf(stamp="扫描全能王 创建"), "scanned_pdf", "scanned"),
        ("locked.pdf", pdf("Secret", password="x"), "locked_file", "password"),
        ("a.docx", COMPOUND_FILE + "EncryptedPackage".encode("utf-16-le"), "locked_file", "password"),
        ("a.doc", COMPOUND_FILE, "old_format", ".docx"),
        ("renamed.xlsx", COMPOUND_FILE, "old_format", ".xlsx"),
        ("cut.docx", docx("Hello.")[:5000], "damaged_file", "damaged"),
        ("cut.pdf", pdf("Hello.")[:200], "damaged_file", "damaged"),
        ("a.png", b"\x89PNG\r\n", "unknown_format", "PDF, DOCX"),
        ("a.zip", zipped("a.txt", [b"Hello."]), "unknown_format", "PDF, DOCX"),
        ("a.txt", bytes(range(256)), "not_text", "UTF-8"),
        ("empty.txt", b"", "empty_file", "no text"),
        ("blank.csv", b",,\n,,\n", "empty_file", "no text"),
        ("blank.pdf", pdf(""), "empty_file", "no text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_cause(name, content, code, cause):
    with pytest.raises(InvalidInput, match=cause) as refused:
        read(name, content)
    assert refused.value.code == code


def swelling_docx():
    return zipped("word/document.xml", [bytes(2**20)] * (MAX_UNPACKED_BYTES // 2**20 + 1))


def swelling_pdf():
    writer, spaces = PdfWriter(), StreamObject()
    spaces.set_data(b" " * (MAX_UNPACKED_BYTES // 20))
    shared = writer._add_object(spaces.flate_encode())
    for _ in range(21):
        writer.add_blank_page(595, 842)[NameObject("/Contents")] = shared
    writer.write(file := BytesIO())
    return file.getvalue()


def swelling_csv():
    return b"Name," + b"x" * 2**14 + b"\n" + b"a,1\n" * (MAX_UNPACKED_BYTES // 2**14)


@pytest.mark.parametrize(("name", "make"), [("a", swelling_docx), ("a", swelling_pdf), ("a.csv", swelling_csv)])
@pytest.mark.process
def test_a_file_that_unpacks_past_the_limit_is_refused(name, make):
    with pytest.raises(InvalidInput, match="200 MB") as refused:
        isolation.read_apart(name, make())
    assert refused.value.code == "unpacks_too_large"


@pytest.mark.process
def test_a_reader_that_runs_out_of_time_is_ended(monkeypatch):
    monkeypatch.setattr(isolation, "MAX_READING_SECONDS", 0)
    with pytest.raises(InvalidInput) as refused:
        isolation.read_apart("a.pdf", pdf("Hello."))
    assert refused.value.code == "too_complex"
