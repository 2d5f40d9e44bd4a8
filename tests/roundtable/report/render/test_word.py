import shutil
import subprocess
from io import BytesIO
from zipfile import ZipFile

import pytest
from pypdf import PdfReader

from roundtable.report.content import Content
from roundtable.report.render.word.document import render_docx
from tests.roundtable.report.reading import word_file
from tests.roundtable.report.talks import CHINESE, ENGLISH


def test_headings_tables_and_fonts_are_words_own():
    document = word_file(CHINESE.report())
    styled = [(each.style.name, each.text) for each in document.paragraphs]
    tables = [[[cell.text for cell in row.cells] for row in table.rows] for table in document.tables]

    assert {("Title", CHINESE.content.title), ("Heading 1", "风险"), ("Heading 2", "理由")} < {*styled}
    assert [["项目", "数值"], ["目前", "12%估"], ["试点中期", "10%［记录中未见］"], ["试点结束", "8%估"]] in tables
    assert ["自建工厂", "800 万元", "160 万元", "5 年"] in tables[-1]
    assert {*document.styles.element.xpath("//w:rFonts/@w:eastAsia")} == {"Microsoft YaHei"}
    assert {*document.element.xpath("//w:pStyle/@w:val | //w:rStyle/@w:val")} < {
        each.style_id for each in document.styles
    }


def test_each_numbered_list_counts_from_its_own_start():
    document = word_file(ENGLISH.but(content=Content(recommendation="3. Third\n4. Fourth", reasons=["First"])).report())
    numbering = document.part.numbering_part.element

    def start(text):
        (number,) = document.element.xpath(f"//w:p[.//w:t='{text}']//w:numId/@w:val")
        return numbering.xpath(f"//w:num[@w:numId={number}]//w:startOverride/@w:val")

    assert [start(text) for text in ("Third", "Fourth", "First")] == [["3"], ["3"], ["1"]]


def test_the_file_carries_no_time_of_day():
    assert {each.date_time for each in ZipFile(BytesIO(render_docx(ENGLISH.report()))).infolist()} == {
        (1980, 1, 1, 0, 0, 0)
    }


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_opens_it(tmp_path):
    (tmp_path / "report.docx").write_bytes(render_docx(ENGLISH.report()))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", "pdf", "report.docx"], cwd=tmp_path, check=True)

    assert "Enter Germany" in PdfReader(tmp_path / "report.pdf").pages[0].extract_text()
