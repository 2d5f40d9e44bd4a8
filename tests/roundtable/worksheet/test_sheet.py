"""The fold over turns, the tool that adds to it, and what is said of the result."""

import json

import pytest

from roundtable.tools.toolbox import Toolbox
from roundtable.tools.worksheet import Desk, worksheet_kit
from roundtable.worksheet.computing import compute, compute_stored
from roundtable.worksheet.lines import Change, Clash, Line
from roundtable.worksheet.sheet import Entry, Sheet
from tests.roundtable.tools.bench import call_of
from tests.support.worksheets import sheet_with

pytestmark = pytest.mark.process

GAIN = Line(name="gain", formula="100 - rent")


def rent(value, **more):
    return Line(name="rent", value=value, **more)


async def values(sheet):
    return {line.name: line.value for line in (await compute_stored(sheet, "en", analyse=False)).lines}


async def use(sheet, tool, **arguments):
    desk = Desk(sheet, 2, "legal", lambda line: False)
    outcome = await Toolbox([worksheet_kit(desk)]).call(call_of(tool, json.dumps(arguments)))
    return outcome, desk.after(outcome.change or Change())


async def test_a_line_keeps_its_history():
    sheet = sheet_with(rent(40, basis="[1]"), GAIN).after(
        Entry(3, "sceptic", Change(lines=[rent(45, basis="Reviews")]))
    )
    line = (await compute(sheet, "en")).line("RENT")
    assert [(each.turn, each.agent_id, each.value, each.basis) for each in (*line.history, line)] == [
        (1, "finance", 40, "[1]"),
        (3, "sceptic", 45, "Reviews"),
    ]


async def test_there_are_no_odds_where_no_range_bears_on_the_line_that_decides():
    sheet = sheet_with(Line(name="rent", value=40), Line(name="aside", value=2, low=1, high=3), GAIN)
    worksheet = await compute(sheet.after(Entry(2, "finance", Change(decides="gain"))), "en")
    assert (worksheet.analysis.swings, worksheet.verdict) == ((), "Worth it on these figures.")


async def test_blind_seats_each_keep_their_reckoning_until_the_clash_is_settled():
    wage = Line(name="wage", value=9)
    blind = [
        Entry(2, "finance", Change(lines=[rent(40), wage, GAIN], decides="gain", blind=True)),
        Entry(
            3,
            "sceptic",
            Change(lines=[rent(70), wage, GAIN, Line(name="net", formula="gain - wage")], decides="net", blind=True),
        ),
    ]
    sheet = Sheet.of(blind)
    assert await values(sheet) == {"rent": 40, "wage": 9, "gain": 60, "rent_sceptic": 70, "gain_sceptic": 30, "net": 21}
    assert (sheet.decides, sheet.clashes) == ("gain", (Clash(name="rent", other="rent_sceptic"),))
    assert (await compute(sheet, "en")).verdict.endswith("differ on rent, and this is the first one's reckoning.")
    assert Sheet.of([*blind, Entry(5, "finance", Change(lines=[rent(55)]))]).clashes == ()


async def test_the_good_lines_are_taken_and_each_bad_one_goes_back():
    sent = [{"name": "a", "formula": "rent * 2"}, {"name": "b", "formula": "nope"}, {"name": "c", "formula": "b + 1"}]
    outcome, sheet = await use(sheet_with(rent(4)), "update_worksheet", lines=sent, decides="c")
    assert [line.partition(":")[0] for line in outcome.text.splitlines()[1:4]] == ["- b", "- c", "- decides"]
    assert (outcome.failed, "- a = rent * 2 = 8" in outcome.text, await values(sheet)) == (
        True,
        True,
        {"rent": 4, "a": 8},
    )


@pytest.mark.parametrize("sent", [{"lines": [{"name": "rent", "value": 0}]}, {"lines": [], "remove": ["rent"]}])
async def test_a_change_that_would_break_an_earlier_line_is_refused(sent):
    outcome, sheet = await use(sheet_with(rent(4), Line(name="share", formula="2 / rent")), "update_worksheet", **sent)
    assert ("- rent: with this change, share fails" in outcome.text, await values(sheet)) == (
        True,
        {"rent": 4, "share": 0.5},
    )


async def test_a_worksheet_past_its_limits_is_refused():
    rows = [{"name": f"r_{number}", "formula": "t", "periods": 600} for number in range(21)]
    outcome, sheet = await use(Sheet(), "update_worksheet", lines=rows)
    assert ("12000 values at most" in outcome.text, sheet.versions) == (True, {})


async def test_calculate_reads_the_worksheet_and_stores_nothing():
    outcome, _ = await use(sheet_with(rent(4)), "calculate", formula="=rent × (680-774)/774")
    assert (outcome.text, outcome.change) == ("rent * (680-774)/774 = -0.485788113695", None)
    assert "divides by zero" in (await use(Sheet(), "calculate", formula="1/0"))[0].text


async def test_lines_that_two_changes_leave_with_no_value_are_left_out():
    sheet = sheet_with(rent(0), GAIN, Line(name="share", formula="2 / rent"), Line(name="more", formula="share + 1"))
    assert await values(sheet) == {"rent": 0, "gain": 100}


@pytest.mark.parametrize(
    ("line", "english", "chinese"),
    [
        (
            rent(80, low=60, high=120, unit="£/month"),
            "Worth it unless rent passes £100/month; about 8 chances in 10 on these ranges.",
            "值得做，除非rent高于 £100/month；按这些区间估算，划算的把握约为 8 成。",
        ),
        (
            rent(150, low=140, high=160, unit="元", label="月租金"),
            "Not worth it unless 月租金 falls below 100 元; less than 1 chance in 20 that it pays on these ranges.",
            "不值得做，除非月租金低于 100 元；按这些区间估算，划算的把握不到 5%。",
        ),
        (rent(80), "Worth it on these figures.", "按这些数字算，值得做。"),
    ],
)
async def test_the_analysis_is_put_in_a_sentence(line, english, chinese):
    sheet = sheet_with(line, GAIN, decides="gain")
    assert [(await compute(sheet, language)).verdict for language in ("en", "zh")] == [english, chinese]
