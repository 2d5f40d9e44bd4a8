import pytest

from roundtable.citations import citations_in, cited_in, without_citations
from roundtable.models.calls import Reply
from roundtable.sources import Find, Source, Sources
from roundtable.talk.speaking import leader_says, seat_says
from tests.roundtable.citation_cases import CITED, DATA
from tests.roundtable.talk.tables import Talk, table_of

CITABLE = range(1, 21)


def find(passage):
    return Find(title="lease.md", passage=passage)


@pytest.mark.parametrize("text", DATA)
def test_data_is_no_citation(text):
    assert (cited_in(text, CITABLE), without_citations(text, CITABLE)) == (set(), text)


@pytest.mark.parametrize(("text", "numbers"), CITED)
def test_citations_are_found_in_their_places(text, numbers):
    assert [each.number for each in citations_in(text, CITABLE)] == numbers
    assert cited_in(text, ()) == set()


def test_a_range_cites_all_that_it_spans():
    assert cited_in("They differ [2-4].", CITABLE) == {2, 3, 4}


@pytest.mark.parametrize("passages", [0, 20])
def test_no_speakers_text_is_changed(passages):
    talk, sources = Talk(table_of()).dispatch("a"), Sources()
    sources.show(find(f"Passage {number}") for number in range(passages))
    text = "\n".join([*DATA, *(text for text, _ in CITED)])

    assert seat_says(talk.table, talk.turns, talk.step, Reply(content=text), sources).content == text
    assert leader_says(talk.table, talk.turns, text, None).content == text


def test_the_leader_cannot_cite_a_passage_that_it_never_heard_of():
    talk, sources = Talk(table_of()).dispatch("a"), Sources()
    sources.show([find("Rent"), find("Term")])
    spoken = seat_says(talk.table, talk.turns, talk.step, Reply(content="It is dear [1]."), sources)

    summing_up = leader_says(talk.table, [*talk.turns, spoken], "Dear [1], and long [2].", None)

    assert [source.number for source in summing_up.sources] == [1]


def test_a_number_that_a_stored_thread_gave_to_two_passages_opens_neither():
    earlier = [Source(number=1, cited=True, **dict(find(passage))) for passage in ("Rent", "Leave")]
    sources = Sources(earlier, [1])

    assert [source.number for source in sources.show([find("Rent")])] == [2]
    assert [(each.number, each.cited) for each in sources.behind("As said [1].")] == [(2, False)]
