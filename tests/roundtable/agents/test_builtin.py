import pytest

from roundtable.agents.agent import LEADER_ID, WRITER_ID
from roundtable.agents.chains import builtin_chains
from roundtable.agents.library import load_library
from roundtable.language import language_of


def test_the_table_can_be_set_from_the_built_in_agents(settings):
    library = load_library(settings)
    assert library.broken == []
    assert library.get(LEADER_ID).kind == "leader"
    assert library.get(WRITER_ID).kind == "writer"
    assert len(library.seats) >= 10
    assert all(seat.avatar_type == seat.id for seat in library.seats)


@pytest.mark.parametrize("language", ["zh", "en"])
def test_each_is_named_and_described_in_both_languages(settings, language):
    agents = [entry.agent(language) for entry in load_library(settings).entries]
    assert {language_of(text) for agent in agents for text in (agent.name, agent.description)} == {language}
    assert len({agent.name for agent in agents}) == len(agents)


def test_each_seat_opens_with_a_persona_that_a_small_model_gets_whole(settings):
    for seat in load_library(settings).seats:
        persona = seat.soul.split("\n\n")[0]
        assert persona.startswith("You ")
        assert len(persona) <= 400


@pytest.mark.parametrize("language", ["zh", "en"])
def test_chains_are_titled_in_the_language_and_seat_real_agents(settings, language):
    chains = builtin_chains(language)
    assert len(chains) == 3
    assert {language_of(text) for chain in chains for text in (chain.title, chain.description)} == {language}
    bench = {seat.id for seat in load_library(settings).seats}
    assert {seat for chain in chains for seat in chain.seats} <= bench
