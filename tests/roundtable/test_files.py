import pytest

from roundtable.errors import ConfigError
from roundtable.files import read_text, read_yaml


@pytest.fixture
def saved(tmp_path):
    def saved(content):
        path = tmp_path / "file.yaml"
        path.write_bytes(content)
        return path

    return saved


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize(
    "text",
    [
        "name: 财务\n",
        "name: finance\n",
        "你是财务顾问。\n给出数字，并说明假设。\n",
        "name: 法务与风险\nmodel: a\n",
    ],
)
def test_what_notepad_saves_reads_like_a_clean_file(saved, text, encoding):
    assert read_text(saved(text.replace("\n", "\r\n").encode(encoding))) == text


def test_a_few_chinese_names_among_english_rows_are_read(saved):
    text = "".join(f"{number},{'绿茶' if number == 777 else 'Acme Ltd'}\n" for number in range(2000))
    assert read_text(saved(text.encode("gbk"))) == text


def test_big_endian_utf16_is_read(saved):
    assert read_yaml(saved("\ufeffname: 财务".encode("utf-16-be"))) == {"name": "财务"}


def test_an_empty_file_holds_no_keys(saved):
    assert read_yaml(saved(b"")) == {}


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (b"a: 1\nb: [2\nc: 3\n", "line 3"),
        (b"just words", "line 1"),
        (b"day: 2026-13-45", "month"),
        (bytes(range(256)), "not text"),
    ],
)
def test_a_fault_names_the_file_and_the_cause(saved, content, fault):
    with pytest.raises(ConfigError, match=rf"file\.yaml.*{fault}"):
        read_yaml(saved(content))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ConfigError, match=r"absent\.md"):
        read_text(tmp_path / "absent.md")


@pytest.mark.parametrize("text", ["押金退還", "name: 財務顧問\n", "押金 96,000 元於交屋後十四日內退還。\n"])
@pytest.mark.parametrize("encoding", ["big5", "gbk"])
def test_traditional_chinese_is_read_in_either_encoding(saved, text, encoding):
    assert read_text(saved(text.encode(encoding))) == text


@pytest.mark.parametrize("text", ["£m,2019\nRent,£k", "Größe;5°C", "the tenant’s rent"])
def test_western_text_is_not_taken_for_chinese(saved, text):
    assert read_text(saved(text.encode("cp1252"))) == text


def test_spaces_copied_from_a_page_are_spaces(saved):
    text = "name:\xa0hard\xa0decisions\nlimits:\n\xa0\xa0rounds:\u30003\ntools:\n\u3000\u3000-\xa0甲\u3000乙\n"
    assert read_yaml(saved(text.encode())) == {
        "name": "hard decisions",
        "limits": {"rounds": 3},
        "tools": ["甲\u3000乙"],
    }
