import pytest

from roundtable.documents.formats import format_of
from roundtable.errors import InvalidInput
from tests.support.documents import docx, pdf
from tests.support.office import compound_file, png, zipped
from tests.support.readings import texts


def open_document(kind, more=""):
    entry = f'<file-entry full-path="/" media-type="application/vnd.oasis.opendocument.{kind}"/>'
    return zipped({"META-INF/manifest.xml": f"<manifest>{entry}{more}</manifest>"})


def word_stream(version, flags):
    return compound_file({"WordDocument": bytes([0xEC, 0xA5, version, *[0] * 8, flags])})


def shown(value):
    return value if isinstance(value, str) else ""


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.wps", compound_file({"WordDocument": b"x", "ObjectPool/Workbook": b"x"}), "doc"),
        ("a.docx", compound_file({"Workbook": b"x", "Embedded/WordDocument": b"x"}), "spreadsheet"),
        ("a.dps", compound_file({"PowerPoint Document": b"x"}), "ppt"),
        ("a.xlsb", zipped({"xl/workbook.bin": ""}), "spreadsheet"),
        ("a", open_document("spreadsheet"), "spreadsheet"),
        ("a", open_document("presentation"), "opendocument"),
        ("a.doc", rb"{\rtf1 a}", "rtf"),
        ("a.doc", b"MIME-Version: 1.0\r\nContent-Type: multipart/related", "mail"),
        ("a.doc", "<html>".encode("utf-16"), "html"),
        ("a.xls", b"\xef\xbb\xbf\r\n<table>", "html"),
        ("a.xls", b"a\tb\n1\t2", "csv"),
        ("a.doc", b"Hello.", "text"),
        ("a.md", b"<html>", "markdown"),
        ("a.txt", png(), "image"),
    ],
    ids=shown,
)
def test_a_format_is_told_by_its_content(name, content, expected):
    assert format_of(name, content) == expected


def test_the_content_goes_before_a_wrong_name():
    assert texts("a.doc", docx("Hello.")) == texts("a.txt", pdf("Hello.")) == ["Hello."]


@pytest.mark.parametrize(
    ("name", "content", "code", "cause"),
    [
        ("a.docx", compound_file({"EncryptedPackage": b"x"}), "locked_file", "password"),
        ("a.doc", word_stream(193, 1), "locked_file", "password"),
        ("a.odt", open_document("text", "<encryption-data/>"), "locked_file", "password"),
        ("a.doc", word_stream(104, 0), "word_95", "Word 95"),
        ("a.xls", b'<?xml version="1.0"?><Workbook/>', "office_xml", ".xlsx"),
        ("cut.doc", word_stream(193, 0)[:512], "damaged_file", "damaged"),
        ("cut.docx", docx("Hello.")[:5000], "damaged_file", "damaged"),
        ("a.docx", zipped({"word/styles.xml": "<styles/>"}), "damaged_file", "damaged"),
        ("a.doc", bytes(range(256)), "damaged_file", "damaged"),
        ("a.vsd", compound_file({"VisioDocument": b"x"}), "unknown_format", "PDF, Word"),
        ("a.zip", zipped({"a.txt": "Hello."}), "unknown_format", "PDF, Word"),
        ("a.txt", bytes(range(256)), "not_text", "UTF-8"),
        ("empty.txt", b"", "empty_file", "no text"),
        ("blank.docx", docx(""), "empty_file", "no text"),
    ],
    ids=shown,
)
def test_a_refusal_names_the_cause(name, content, code, cause):
    with pytest.raises(InvalidInput, match=cause) as refused:
        texts(name, content)
    assert refused.value.code == code


def test_a_file_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("roundtable.documents.formats.MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InvalidInput, match="200 MB") as refused:
        format_of("a", zipped({"word/document.xml": bytes(600), "word/styles.xml": bytes(600)}))
    assert refused.value.code == "unpacks_too_large"
