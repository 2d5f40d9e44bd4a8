import pytest

from roundtable.sources import Find, Sources
from roundtable.talk.reckoning import giver
from roundtable.worksheet.lines import Line
from tests.roundtable.report.talks import ENGLISH


@pytest.mark.parametrize(
    ("value", "basis", "is_given"),
    [
        (43_700, "Clause 2 [1]", True),
        (4.37, "[1]", True),
        (0.05, "[1]", True),
        (864_000, "[2]", True),
        (90_000, "my guess", True),
        (43_700, "[2]", False),
        (43_700, "[7]", False),
        (1400, "[1]", False),
    ],
)
def test_an_input_is_given_if_the_user_or_the_source_that_it_cites_has_its_value(value, basis, is_given):
    sources = Sources()
    sources.show(Find(title="a", passage=text) for text in ("月租金 4.37 万元，每年递增 5%。", "销售额（万元）: 86.4"))
    table = ENGLISH.table.model_copy(update={"intent": "I have £90,000. Should I sign?"})
    assert giver(table, (), sources)(Line(name="x", value=value, basis=basis)) == is_given
