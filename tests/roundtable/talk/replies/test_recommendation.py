import pytest
from hypothesis import given
from hypothesis import strategies as st

from roundtable.agents.agent import Agent
from roundtable.limits import MAX_SEATS
from roundtable.models.calls import Reply
from roundtable.talk.replies.recommendation import read_recommendation

BENCH = (
    Agent(id="finance", name="财务顾问", soul=""),
    Agent(id="legal", name="Law and Compliance", aliases=("法务",), soul=""),
    Agent(id="data", name="Analyst", soul=""),
)


def recommended(content, bench=BENCH):
    return [agent.id for agent in read_recommendation(Reply(content=content), bench)]


@pytest.mark.parametrize(
    "content",
    [
        '{"recommendedAgents": ["legal", "finance"]}',
        '```json\n{"reason": "data", "recommended_agents": ["Legal", "nobody", "finance", "legal",]}\n```',
        '{"excluded": ["data"], "team": ["legal", "finance"]}',
        '{"result": {"agents": "legal, finance"}}',
        '{"recommendedAgents": "[\\"legal\\", \\"finance\\"]"}',
        '["Law and Compliance", "财务顾问"]',
        '{"recommendedAgents": [{"agentId": "legal", "why": "data"}, {"name": "财务顾问"}]}',
        "[legal, finance]",
        "I recommend legal and finance.",
        "推荐：法务、财务顾问。",
        "The table:\n1. **Law and Compliance** - contracts, data\n2. finance: costs, data",
    ],
)
def test_near_forms_are_read(content):
    assert recommended(content) == ["legal", "finance"]


@pytest.mark.parametrize(
    "content", ["", "I lack the data to say.", '{"recommendedAgents": [], "others": ["data"]}', "[1, null]"]
)
def test_nothing_is_made_up(content):
    assert recommended(content) == []


def test_a_table_has_only_so_many_seats():
    ids = [f"seat{number}" for number in range(MAX_SEATS + 4)]
    bench = [Agent(id=agent_id, name=agent_id, soul="") for agent_id in ids]
    assert recommended(", ".join(ids), bench) == ids[:MAX_SEATS]


@given(st.lists(st.sampled_from([*'{}[]",:\n', "legal", "data", '"id"', "- "]) | st.text(max_size=3)))
def test_any_reply_gives_distinct_agents_of_the_bench(pieces):
    ids = recommended("".join(pieces))
    assert len(ids) == len(set(ids) & {agent.id for agent in BENCH})
