"""The group `knowledge`."""

from functools import partial

from roundtable.models.calls import Json
from roundtable.sources import Find
from roundtable.tools.arguments import filled, parameters, string
from roundtable.tools.tool import Kit, Knowledge, Outcome, Tool

_HITS = 5


def knowledge_kit(knowledge: Knowledge) -> Kit:
    description = "Search the user's documents. Gives the passages that fit best."
    query = string("Words that the passage would hold, in the language of the documents.")
    return Kit((Tool("knowledge_search", description, parameters({"query": query}), partial(_search, knowledge)),))


async def _search(knowledge: Knowledge, arguments: Json) -> Outcome:
    if hits := await knowledge.search(filled(arguments, "query"), _HITS):
        return Outcome(finds=tuple(map(Find.of, hits)))
    return Outcome(text="Nothing was found in the knowledge base for this query.")
