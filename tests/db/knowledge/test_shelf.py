"""Reading on in a document, and querying its tables, through the tools that a model has."""

from dataclasses import replace
from uuid import uuid4

import pytest

from roundtable.tools.knowledge import knowledge_kit
from roundtable.tools.toolbox import Toolbox
from tests.roundtable.tools.bench import call_of
from tests.support.documents import pdf

pytestmark = pytest.mark.process

SALES = "Shop;Sales;Account\nMill;1.200,50;0012\nQuay;(200,25);0013\nTotal;1.000,25;\n"


async def use(shelf, tool, **arguments):
    return await Toolbox([knowledge_kit(shelf)]).call(call_of(tool, **arguments))


async def test_a_query_is_a_source_with_its_sql_and_counts_no_total_twice(base):
    added, sql = (
        await base.add("Sales 2026.csv", SALES),
        'SELECT SUM("Sales") AS sum, MIN(Account) AS a FROM sales_2026',
    )
    [find] = (await use(base.shelf(), "query_table", sql=sql)).finds
    assert (find.sql, find.document_id, find.title) == (sql, added.id, "Sales 2026.csv")
    assert find.passage == "| sum | a |\n| --- | --- |\n| 1000.25 | 0012 |"
    assert (await base.shelf().query("SELECT Shop FROM sales_2026_totals", 5))[0].rows == [["Total"]]


async def test_a_query_of_no_table_is_no_source(base):
    outcome = await use(base.shelf(), "query_table", sql="SELECT 100000 AS rent")
    assert (outcome.finds, "100000" in outcome.text) == ((), True)


async def test_a_query_sees_only_the_tables_in_reach(base):
    attached, _ = await base.add("a.csv", SALES), await base.add("b.csv", SALES)
    await replace(base, user=uuid4().hex).add("theirs.csv", SALES)
    for shelf, table, known in ((base.shelf([attached]), "b", "a"), (base.shelf(), "theirs", "a, b")):
        outcome = await use(shelf, "query_table", sql=f"FROM {table}")
        assert (outcome.failed, outcome.text.endswith(f"The tables are: {known}.")) == (True, True)
    assert (await base.shelf([attached]).query("SHOW TABLES", 9))[0].rows == [["a"], ["a_totals"]]


async def test_a_table_keeps_its_name_whatever_comes_and_goes(base):
    first, second = await base.add("order.csv", SALES), await base.add("Order.csv", SALES)
    assert [table.name for table in await base.shelf().tables()] == ["t_order", "t_order_2"]
    await base.remove(first)
    assert [table.name for table in await base.shelf([second]).tables()] == ["t_order_2"]


async def test_a_search_tells_of_the_tables_behind_its_rows(base):
    await base.add("sales.csv", SALES)
    assert "SQL table sales, 2 rows" in (await use(base.shelf(), "knowledge_search", query="Quay")).text


@pytest.mark.parametrize(
    ("section", "expected"),
    [
        ("deposit", ["Deposit\nThree months.", "Deposit\nReturn\nIn ten days."]),
        ("## Ret", ["Deposit\nReturn\nIn ten days."]),
    ],
)
async def test_a_section_is_read_with_those_under_it(base, section, expected):
    await base.add("Lease.md", "# Rent\n400.\n# Deposit\nThree months.\n## Return\nIn ten days.\n# End\nBy notice.")
    outcome = await use(base.shelf(), "read_document", document="lease", section=section)
    assert [find.passage for find in outcome.finds] == expected


async def test_pages_are_read_by_number_and_a_wrong_one_is_explained(base):
    await base.add("a.pdf", pdf("Tea is green.", "Coffee is black.", "Milk is white."))
    for section, pages in (("page 2", [2]), ("第3页", [3]), ("1-2", [1, 2])):
        outcome = await use(base.shelf(), "read_document", document="a.pdf", section=section)
        assert [find.page for find in outcome.finds] == pages
    assert "Pages: 3" in (await use(base.shelf(), "read_document", document="a.pdf", section="page 9")).text
    assert "documents: a.pdf" in (await use(base.shelf(), "read_document", document="b.pdf")).text


async def test_reading_on_by_offset_gives_each_row_once_under_its_header(base):
    await base.add("a.csv", "Item,Code\n" + "".join(f"a part of the machine,{number}\n" for number in range(900)))
    rows, offset = [], 0
    while offset is not None:
        outcome = await use(base.shelf(), "read_document", document="a.csv", offset=offset)
        assert all(find.passage.startswith("| Item | Code |") for find in outcome.finds)
        rows += [line for find in outcome.finds for line in find.passage.splitlines()[2:]]
        offset = int(outcome.text.split()[-1].rstrip(".]")) if outcome.text else None
    assert rows == [f"| a part of the machine | {number} |" for number in range(900)]


async def test_a_result_says_the_units_of_its_columns(base):
    await base.add("a.csv", "单位：万元\n门店,销售额\n东店,30.25\n西店,40")
    [find] = (await use(base.shelf(), "query_table", sql='SELECT SUM("销售额") FROM a')).finds
    assert find.passage.endswith("| 70.25 |\n\nUnits: 销售额 (万元)")
