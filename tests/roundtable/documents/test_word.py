import lzma
from pathlib import Path

import pytest

from roundtable.documents.readers import elements_of
from roundtable.documents.readers.richtext import parts
from roundtable.documents.readers.richtext.numbering import numeral
from roundtable.documents.structure import Grid, Paragraph
from tests.support.documents import Heading, docx
from tests.support.office import (
    SPACES,
    field,
    lease,
    level,
    numbered,
    paragraph,
    picture,
    png,
    run,
    setting,
    word_file,
    zipped,
)
from tests.support.readings import markdown, texts, warnings

# Each is `lease()` after `soffice --headless --convert-to FORMAT`, then xz.
CONVERTED = Path(__file__).parent / "converted"
FORMATS = ["docx", "doc", "rtf", "odt"]


def lease_as(suffix):
    content = lease() if suffix == "docx" else lzma.decompress((CONVERTED / f"lease.{suffix}.xz").read_bytes())
    return f"lease.{suffix}", content


@pytest.fixture(autouse=True)
def pictures_read(monkeypatch):
    """Stands in for OCR, and lists what it was given."""
    given = []

    def read(_, content):
        given.append(content)
        return [Paragraph("Scanned words")]

    monkeypatch.setattr(parts, "elements_of", read)
    return given


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_format_reads_as_the_page_shows(suffix):
    read = "\n".join(filter(None, markdown(*lease_as(suffix)).splitlines()))
    for shown in (
        "Header: Draft 2\n# Lease\n## 第一条 Rent\nIt is ~~900~~ ~~850~~ 800 😀.\nDue in five days.\n",
        "Keys for 10⁶ turns, CO₂\nFree months[^1] are three. [Footnote 1: If open by June.] Then it is due.\n",
        "## 第二条 Repairs\n1. Roof\n  1(a) Tiles\n2. Door\nBetween.\n3. Lock\n  3(a) Bolt\n7. Anew\n",
        "By transfer\n☑insured, see the terms\nBeside\nBoxed\nScanned words\n## 第四条 Fees\n",
    ):
        assert shown in read


@pytest.mark.parametrize("suffix", ["docx", "doc", "odt"])  # LibreOffice writes neither to RTF.
def test_ticks_and_the_authors_of_comments_are_read(suffix):
    read = markdown(*lease_as(suffix))
    assert "☐monthly ☒yearly" in read
    assert "涨幅不超过三成。 [批注（李梅）：房东不同意。]" in read
    assert set(warnings(*lease_as(suffix))) == {parts.HIDDEN.en, parts.DELETED.en}


def test_a_check_box_whose_state_is_not_saved_is_named():
    assert any("check box" in warning for warning in warnings(*lease_as("rtf")))


@pytest.mark.parametrize("suffix", FORMATS)
def test_merged_cells_span_and_a_nested_table_stands_by_itself(suffix):
    outer, inner = (each for each in elements_of(*lease_as(suffix)) if isinstance(each, Grid))
    assert [(row[0].text, row[0].rows) for row in outer.rows] == [("Region", 1), ("West", 2), ("", 1), ("North", 1)]
    assert [[cell.text for cell in row] for row in inner.rows] == [["Van", "Day", "Night"], ["Cold", "", "260"]]
    assert inner.caption == "North · Fee"


def test_a_table_stays_in_place_and_under_its_heading():
    found = texts(
        "a.docx", docx("Before.", Heading("Prices"), [["城市", "Price"], ["成都", 12], ["杭州", 7]], "After.")
    )
    assert found == ["Before.", "Prices\n城市: 成都 | Price: 12", "Prices\n城市: 杭州 | Price: 7", "Prices\nAfter."]


def test_tracked_changes_read_as_accepted_and_a_deleted_item_has_no_number():
    gone = paragraph(f"<w:del>{run('Old')}</w:del>", properties=f"{numbered(1)}<w:rPr><w:del/></w:rPr>")
    body = gone + paragraph("The fee is ", f"<w:ins>{run('twelve')}</w:ins>", properties=numbered(1))
    assert texts("a.docx", word_file(body, numbering=one_list(level(0, "decimal", "%1.")))) == ["1. The fee is twelve"]


def one_list(*levels):
    shared = f'<w:abstractNum w:abstractNumId="0">{"".join(levels)}</w:abstractNum>'
    return f'{shared}<w:num w:numId="1">{setting("abstractNumId", 0)}</w:num>'


def test_a_level_may_count_on_across_chapters_and_show_them_in_digits():
    clause = level(1, "decimal", "%1.%2", setting("lvlRestart", 0) + "<w:isLgl/>")
    body = "".join(paragraph("x", properties=numbered(1, depth)) for depth in (0, 1, 0, 1))
    content = word_file(body, numbering=one_list(level(0, "upperRoman", "%1"), clause))
    assert texts("a.docx", content) == ["I x\n  1.1 x\nII x\n  2.2 x"]


@pytest.mark.parametrize(
    ("number", "style", "shown"),
    [
        (10, "chineseCounting", "十"),
        (21, "chineseCountingThousand", "二十一"),
        (105, "chineseCounting", "一百零五"),
        (110, "chineseCounting", "一百一十"),
        (12, "chineseLegalSimplified", "壹拾贰"),
        (49, "lowerRoman", "xlix"),
        (28, "upperLetter", "BB"),
        (28, "lowerAlpha", "ab"),
        (21, "decimalEnclosedCircle", "㉑"),
        (11, "ideographTraditional", "11"),
        (112, "ordinal", "112th"),
    ],
)
def test_a_number_shows_in_its_style(number, style, shown):
    assert numeral(number, style) == shown


def test_a_heading_is_known_by_its_base_style_its_local_name_or_its_outline_level():
    styles = (
        f'<w:style w:styleId="1">{setting("name", "标题 1")}</w:style>'
        f'<w:style w:styleId="own">{setting("name", "Chapter")}{setting("basedOn", 1)}</w:style>'
    )
    body = paragraph("A", style="own") + paragraph("B", properties=setting("outlineLvl", 2)) + paragraph("Text")
    assert markdown("a.docx", word_file(body, styles=styles)) == "# A\n\n### B\n\nText"


def test_a_note_stays_with_its_sentence_in_a_paragraph_that_is_cut():
    filler = "Nothing is said here. " * 100
    body = paragraph("Rent is waived.", '<w:r><w:endnoteReference w:id="1"/></w:r>', f" {filler}")
    found = texts("a.docx", word_file(body, endnotes=f'<w:endnote w:id="1">{paragraph("Until May.")}</w:endnote>'))
    assert len(found) > 1
    assert found[0].startswith("Rent is waived. [Endnote i: Until May.] Nothing")


def test_a_long_struck_paragraph_is_marked_in_every_passage():
    found = texts("a.docx", word_file(paragraph(run("租金为四万二千元。" * 200, "<w:strike/>"))))
    assert len(found) > 1
    assert all(text.replace("~~租金为四万二千元~~。", "") == "" for text in found)


def test_a_footer_loses_its_page_number_and_keeps_other_numbers():
    footer = paragraph("第 ", field("PAGE", "1"), " 页") + paragraph("- 3 -") + paragraph("400 820 8820") * 2
    body = paragraph("Text") + '<w:sectPr><w:footerReference r:id="footer"/></w:sectPr>'
    assert texts("a.docx", word_file(body, footer=footer)) == ["Footer: 400 820 8820\nText"]


def math(tag, **terms):
    inner = "".join(f"<m:{name}><m:r><m:t>{text}</m:t></m:r></m:{name}>" for name, text in terms.items())
    return f"<m:oMath><m:{tag}>{inner}</m:{tag}></m:oMath>"


@pytest.mark.parametrize(
    ("inner", "shown"),
    [
        (math("f", num="a+b", den="365"), "((a+b)/365)"),
        (math("sSup", e="1+r", sup="t"), "(1+r)^(t)"),
        (math("rad", deg="3", e="x"), "³√(x)"),
        (math("nary", sub="0", sup="1", e="x"), "∫₀¹ x"),
        (run("1") + run("st", setting("vertAlign", "superscript")), "1st"),
        (run("m", '<w:rFonts w:ascii="Symbol"/>') + run("g"), "μg"),
        ('<w:r><w:sym w:font="Wingdings 2" w:char="0052"/></w:r>', "☑"),
        (f"<w:sdt><w:sdtPr><w:checkbox>{setting('checked', 1)}</w:checkbox></w:sdtPr></w:sdt>", "☒"),
        (field(r"EQ \o\ac(□,√)"), "☑"),
        (field(r"EQ \f(1,a+b)"), "1/(a+b)"),
        (field(r'SYMBOL 163 \f "Symbol"'), "≤"),
        (field("REF _Ref1 \\r", "5.2"), "5.2"),
    ],
    ids=range(12),
)
def test_signs_equations_and_fields_read_as_they_show(inner, shown):
    assert texts("a.docx", word_file(paragraph(inner))) == [shown]


def test_a_text_box_is_read_once_though_it_is_stored_twice():
    box = f"<w:txbxContent>{paragraph('Boxed')}</w:txbxContent>"
    both = f"<mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent>"
    assert texts("a.docx", word_file(paragraph(f"<w:r>{both}</w:r>"))) == ["Boxed"]


def test_smart_art_reads_as_its_outline():
    points = "".join(f'<pt modelId="{name}"><t><p><r><t>{name}</t></r></p></t></pt>' for name in ("Cook", "Chief"))
    links = '<cxn srcId="0" destId="Chief"/><cxn srcId="Chief" destId="Cook"/>'
    model = f'<dataModel><ptLst><pt modelId="0" type="doc"/>{points}</ptLst><cxnLst>{links}</cxnLst></dataModel>'
    body = paragraph('<w:r><w:drawing><a:relIds r:dm="data.xml"/></w:drawing></w:r>')
    assert texts("a.docx", word_file(body, {"data.xml": model})) == ["- Chief\n  - Cook"]


def test_a_page_within_a_docx_is_read_in_place():
    content = word_file(paragraph("Before") + '<w:altChunk r:id="a.html"/>', {"a.html": "<p>Within"})
    assert texts("a.docx", content) == ["Before\nWithin"]


def test_large_pictures_are_read_once_each_up_to_a_limit(pictures_read):
    files = {"logo.png": png(60), **{f"{shade}.png": png(shade=shade) for shade in range(parts.MOST_PICTURES + 1)}}
    content = word_file(paragraph(*map(picture, [*files, "0.png"])), files)
    assert warnings("a.docx", content) == ["Only the first 30 pictures were read for text."]
    assert pictures_read == list(files.values())[1:-1]


def test_what_cannot_be_read_is_named():
    body = paragraph("Text", "<w:r><w:object/></w:r>", picture("drawing.emf"))
    assert warnings("a.docx", word_file(body, {"drawing.emf": b"\1\0\0\0"})) == [parts.OBJECT.en, parts.PICTURE.en]


def test_an_entity_is_not_resolved(tmp_path):
    (other := tmp_path / "other.txt").write_text("Other")
    start = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{other.as_uri()}">]><w:document {SPACES}>'
    content = zipped({"word/document.xml": f"{start}<w:body>{paragraph('Own &e;text')}</w:body></w:document>"})
    assert texts("a.docx", content) == ["Own text"]


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        (r"\f1 \'d7\'e2" + "\r\n" + r"\'bd\'f0 \f0 \'a3500 caf\'e9s {\'d7\'e2}", "租金 £500 cafés 租"),
        (r"\uc2\u31199\'d7\'e2{\uc0\u-28207}\u8364??5", "租金€5"),
        (r"a{\*\unknown b}{\v c}{\deleted d}\{e\}", "a{e}"),
        (r"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres25\ffdefres1}}}{\fldrslt}} yes", "☒ yes"),
        (r"{\mmath{\*\moMath{\mf{\mfPr}{\mnum{\mr a}}{\mden{\mr 2}}}}{\mmathPict x}}", "(a/2)"),
        (r"Rent{\*\atnauthor Mei}\chatn{\*\annotation Too high}", "Rent [Comment by Mei: Too high]"),
    ],
    ids=range(6),
)
def test_rtf_as_word_writes_it(body, shown):
    fonts = r"{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset134 SimSun;}}"
    assert texts("a.rtf", rf"{{\rtf1\ansi\ansicpg936{fonts}{body}\par}}") == [shown]
