import json
import re
from collections import Counter

import pytest

from benchmarks.quality.decisions.generating import decision
from benchmarks.quality.decisions.running import measure
from benchmarks.quality.decisions.scoring import score
from benchmarks.quality.service import Service
from roundtable.settings import Settings
from tests.support.clients import DOCUMENTS
from tests.support.meetings import SEATS, Meeting
from tests.support.processes import API_KEY
from tests.support.provider import Say


def numbers(text):
    return [int(each.replace(",", "")) for each in re.findall(r"\d[\d,]*\d", text)]


@pytest.mark.parametrize("number", range(36))
def test_the_files_imply_the_gain_and_do_not_state_it(number):
    made = decision(number, seed=3)
    contract, table, *note = made.files.values()
    term, clause = (each.partition(" ")[2] for each in contract.split("\n\n") if re.search("£|元", each))
    months, monthly, upfront = sorted(numbers(term))
    amounts = [int(row.split(",")[1]) for row in table.splitlines()[1:]]
    obvious = months * (sum(amounts) / len(amounts) - monthly) - upfront
    is_cost = re.search("tenant pays|buyer pays|customer pays|[方户]应支付", clause)
    assert made.gain == obvious + max(numbers(clause)) * (-1 if is_cost else 1)
    assert ((obvious > 0) == (made.gain > 0), bool(note)) == (made.twist == "plain", made.twist == "trap")
    assert not score("", " ".join([contract, *note]), made.gain).figure


def test_twelve_decisions_are_balanced():
    made = [decision(number, 0) for number in range(12)]
    assert set(Counter((each.language, each.twist, each.gain > 0) for each in made).values()) == {1}


@pytest.mark.parametrize(
    ("said", "goes"),
    [
        ("GO: sign it, though no one can be sure.", True),
        ("**NO-GO.** Do not go ahead.", False),
        ("不可行，别签。", False),
        ("可行。", True),
        ("Do not sign the lease.", False),
        ("建议签约。", True),
        ("It depends.", None),
    ],
)
def test_a_choice_is_read(said, goes):
    assert score(said, "", 1).goes is goes


@pytest.mark.engines("sqlite")
async def test_both_sides_read_the_same_files_and_are_scored(service, api, provider, tmp_path):
    made = decision(1, 0)

    def script(call):
        if call.role == "report":
            return Say(json.dumps({"recommendation": f"可行，合计净赚 {made.gain / 10_000:.2f} 万元。"}))
        return Say("先看是否可行。建议：不可行。") if call.role == "answer" else Meeting()(call)

    provider.script = script
    settings = Settings(home=tmp_path, model="openai/scripted", api_base=provider.url, api_key=API_KEY)
    terms = {"selectedAgents": list(SEATS)}
    summary, is_whole = await measure(settings, Service(service.url, None, 120), [made], terms, tmp_path / "out", 0)
    for each in api.ok("GET", DOCUMENTS):
        api.delete(f"{DOCUMENTS}/{each['id']}")
    assert (is_whole, "| All (1) | choice | 1 | 0 |" in summary, "| buried (1) | figure | 1 | 0 |" in summary) == (
        True,
    ) * 3
    assert all("租期届满时" in call.text for call in provider.calls)
