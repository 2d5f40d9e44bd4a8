import pytest

from roundtable.errors import InvalidInput
from roundtable.settings import Settings
from roundtable.talk.seating import SeatChoice, Wishes, known_seat_ids, set_table

CONFIG = """
models:
  - {name: large, model: openai/large}
  - {name: tiny, model: openai/tiny, small: true, english_only: true}
"""
CHINESE = "要不要开第二家店？"


@pytest.fixture
def settings(tmp_path):
    (tmp_path / "config.yaml").write_text(CONFIG)
    return Settings(home=tmp_path)


@pytest.fixture
def table(settings):
    return lambda intent="Open a shop?", **wishes: set_table(settings, Wishes(intent, **wishes))


def ids(agents):
    return [agent.id for agent in agents]


def test_seats_are_found_by_id_or_name_and_seated_once(table):
    chinese_name = table(CHINESE, seats=["legal"]).seats[0].name
    assert ids(table(seats=[" Finance ", chinese_name, "finance"]).seats) == ["finance", "legal"]


def test_the_defaults(table):
    made = table(" Open a shop?\n")
    assert (made.intent, made.language, made.mode, made.max_cycles) == ("Open a shop?", "en", "recommend", 8)
    assert ids([made.leader, made.writer]) == ["roundtable-coordinator", "roundtable-report"]
    assert (made.seats, ids(made.bench)[:3]) == ((), ["strategy", "finance", "sceptic"])


def test_a_seat_that_leads_is_off_the_bench(table):
    made = table(leader="strategy")
    assert (made.leader.id, "strategy" in ids(made.bench)) == ("strategy", False)


def test_a_seat_with_a_soul_needs_no_folder(table):
    [seat] = table(seats=[SeatChoice(agent_id="Baker", soul="You bake.")]).seats
    assert (seat.id, seat.name, seat.soul) == ("baker", "Baker", "You bake.")


def test_a_renamed_seat_keeps_its_soul_and_answers_to_its_old_name(table):
    [usual], [renamed] = table(seats=["finance"]).seats, table(seats=[SeatChoice(agent_id="finance", name="Fay")]).seats
    assert (renamed.name, renamed.soul, renamed.aliases[0]) == ("Fay", usual.soul, usual.name)


def test_a_chain_keeps_its_repeats_and_takes_its_seats_souls_from_the_selection(table):
    seats = ["legal", SeatChoice(agent_id="baker", soul="You bake.")]
    made = table(mode="chain", seats=seats, chain=["baker", "finance", "baker"])
    assert (made.chain, ids(made.seats)) == (("baker", "finance", "baker"), ["baker", "finance"])


def test_a_chain_with_no_order_takes_that_of_the_seats(table):
    assert table(mode="chain", seats=["legal", "data", "legal"]).chain == ("legal", "data", "legal")


@pytest.mark.parametrize(("asked", "cycles"), [(None, 2), (5, 5)])
def test_a_small_model_gets_fewer_cycles_unless_told(table, asked, cycles):
    assert table(model="tiny", max_cycles=asked).max_cycles == cycles


@pytest.mark.parametrize(
    ("wishes", "cause"),
    [
        ({"intent": " \n"}, "intent is empty"),
        ({"intent": "x" * 50_001}, "50,000"),
        ({"intent": "a\x00b"}, "NUL"),
        ({"intent": CHINESE, "model": "tiny"}, "only English"),
        ({"model": "huge"}, "'huge'.*large, tiny"),
        ({"seats": ["astrologer"]}, "'astrologer'.*finance"),
        ({"seats": ["finance"] * 17}, "16 seats"),
        ({"mode": "chain", "chain": ["finance"] * 17}, "16 seats"),
        ({"seats": ["roundtable-report"]}, "cannot also be seats"),
        ({"seats": ["finance"], "leader": "finance"}, "cannot also be seats"),
        ({"seats": [SeatChoice(agent_id="../up", soul="x")]}, "cannot be an agent id"),
        ({"seats": [SeatChoice(agent_id="User", soul="x")]}, "user's own turns"),
        ({"leader": "nobody"}, "'nobody'"),
    ],
)
def test_a_wish_that_cannot_be_met_is_refused_with_its_cause(table, wishes, cause):
    with pytest.raises(InvalidInput, match=cause):
        table(**wishes)


def test_a_stored_chain_holds_only_seats(settings):
    assert known_seat_ids(settings, ["Legal", "data", "legal"]) == ("legal", "data", "legal")
    with pytest.raises(InvalidInput, match="roundtable-coordinator cannot be a seat"):
        known_seat_ids(settings, ["legal", "roundtable-coordinator"])


def test_the_local_model_gets_one_cycle(tmp_path):
    assert set_table(Settings(home=tmp_path), Wishes("Open a shop?")).max_cycles == 1
