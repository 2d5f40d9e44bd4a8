import pytest

from roundtable.documents.readers import csv
from roundtable.errors import InvalidInput
from roundtable.limits import MAX_UNPACKED_BYTES
from tests.support.readings import tables, texts, warnings

ROWS = ["城市: 成都 | Price: 12", "城市: 杭州 | Price: 7.5"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_a_csv_is_read_however_it_was_saved(encoding, delimiter):
    lines = [["价目表, 2024"], [], ["城市", "Price"], ["成都", 12], ["", ""], ["杭州", 7.5], ["城市", "Price"]]
    text = "".join(delimiter.join(f'"{cell}"' for cell in line) + "\r\n" for line in lines)
    assert texts("a.csv", text.encode(encoding)) == [f"价目表, 2024\n{row}" for row in ROWS]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_fields_padded_with_nuls_are_read(encoding):
    assert texts("a.csv", "城市,Price\n成都\0\0,12\0\n杭州,7.5\0\0".encode(encoding)) == ROWS


@pytest.mark.parametrize("form", ["sep=|\n{}", "```csv\n{}```\n"])
def test_what_excel_or_a_chat_puts_around_it_is_no_row(form):
    assert texts("a.csv", form.format("城市|Price\n成都|12\n杭州|7.5\n")) == ROWS


def test_a_code_that_is_guarded_from_excel_is_the_code():
    assert tables("a.csv", 'Branch,Rent\n="007",1\n="012",2\n')[0].columns[0].values == ["007", "012"]


def test_a_quotation_mark_that_is_never_closed_swallows_no_rows():
    text = 'Shop,Rent\n"Elm,1\nOak,2\n"Ash, Fir",4\n'
    assert tables("a.csv", text)[0].columns[1].values == [1, 2, 4]
    assert "line 2" in warnings("a.csv", text)[0]


def test_a_line_break_in_a_quoted_cell_stays_in_its_row():
    assert texts("a.csv", 'Shop,Rent\n"Elm\nRoad",1\n') == ["Shop: Elm Road | Rent: 1"]


def test_rows_that_swell_past_the_limit_are_refused_before_any_is_laid_out():
    text = "Name," + "x" * 2**14 + "\n" + "a,1\n" * (MAX_UNPACKED_BYTES // 2**14)
    with pytest.raises(InvalidInput, match="200 MB") as refused:
        next(csv.elements(text))
    assert refused.value.code == "unpacks_too_large"


@pytest.mark.parametrize("label", ["Summe", "Gesamt", "Gesamtergebnis", "Summe Nord", "Total général", "Totale"])
def test_a_german_csv_has_its_prices_scales_and_total(label):
    text = "Filiale;Umsatz (T€);Kosten in Mio. €;Miete\nKöln;1.200;1,5;1.200,- €\nBonn;950;0,5;950,- €\nUlm;1;1;-  €\n"
    content = f"{text}{label};2.151;3,0;2.150,- €\n".encode("cp1252")
    (table,) = tables("a.csv", content)
    assert [row.is_total for row in table.rows] == [False, False, False, True]
    assert [column.unit for column in table.columns] == [None, "€ thousands", "€ millions", "€"]
    assert (table.columns[3].values, warnings("a.csv", content)) == ([1200, 950, None, 2150], [])
