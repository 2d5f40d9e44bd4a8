import pytest
from hypothesis import given
from hypothesis import strategies as st

from roundtable.documents import isolation
from roundtable.documents.excerpts import excerpts_of, markdown_of
from roundtable.documents.passages import Cutter
from roundtable.documents.structure import Column, Heading, Item, Paragraph, Row, Spot, Table
from roundtable.errors import InvalidInput
from tests.support.documents import pdf

PRICES = Table([Column("Tea"), Column("Price")], [Row(["a|b", "4"]), Row(["green", ""])], "In euros")


def cut(*blocks):
    return list(Cutter().cut(blocks))


def test_the_passages_make_the_markdown_and_each_stands_under_its_headings():
    passages = cut(
        Heading("Shop"),
        Heading("Rent", 2),
        Paragraph("# Due"),
        Item("Cash", "1."),
        Item("Card", "a)", 1),
        PRICES,
        Heading("Blank", 2),
        Heading("End"),
        Paragraph("Bye"),
    )
    assert [passage.text for passage in passages] == [
        "Shop\nRent\n# Due\n1. Cash\n  a) Card",
        "Shop\nRent\nIn euros\nTea: a|b | Price: 4",
        "Shop\nRent\nIn euros\nTea: green",
        "Shop\nBlank",
        "End\nBye",
    ]
    assert markdown_of(passages) == (
        "# Shop\n\n## Rent\n\n\\# Due\n\n1. Cash\n  a) Card\n\nIn euros\n\n| Tea | Price |\n| --- | --- |\n"
        "| a\\|b | 4 |\n| green |  |\n\n## Blank\n\n# End\n\nBye"
    )


def test_a_heading_holds_over_pages_but_not_over_slides():
    for first, second, expected in ((Spot(page=1), Spot(page=2), "Rent\nb"), (Spot(slide=1), Spot(slide=2), "b")):
        assert cut(Heading("Rent", 1, first), Paragraph("a", first), Paragraph("b", second))[-1].text == expected


def test_a_table_is_shown_in_runs_that_each_have_its_header():
    table = Table([Column("N")], [Row([str(number)]) for number in range(250)])
    excerpts = list(excerpts_of("id", "a.csv", 1, cut(Paragraph("Before"), table, Paragraph("After"))))
    assert [(each.find.position, each.find.span) for each in excerpts] == [
        (1, None),
        (2, 99),
        (101, 100),
        (201, 51),
        (252, None),
    ]
    assert all(each.markdown.startswith("| N |\n| --- |\n") for each in excerpts[1:-1])


@given(st.lists(st.tuples(st.sampled_from(["word", "汉字汉字", "😀"]), st.sampled_from([" ", "。", ". ", "", "\n"]))))
def test_cutting_a_long_paragraph_loses_nothing_and_its_markdown_repeats_nothing(parts):
    text = "".join(f"<{number}>{word * 20}{end}" for number, (word, end) in enumerate(parts * 4))
    passages = cut(Paragraph(text))
    assert markdown_of(passages) == text.strip()
    assert all(each.body.strip() in each.text and len(each.text.encode()) < 3500 for each in passages)


@pytest.mark.process
def test_a_reader_that_runs_out_of_time_is_ended(monkeypatch):
    monkeypatch.setattr(isolation, "MAX_READING_SECONDS", 0.001)
    with pytest.raises(InvalidInput) as refused:
        isolation.read_apart("a.pdf", pdf("Hello."))
    assert refused.value.code == "too_complex"
