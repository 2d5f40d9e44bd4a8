"""The group `knowledge`."""

from collections.abc import Sequence
from functools import partial

from roundtable.errors import InvalidInput
from roundtable.limits import MAX_SQL_CHARS
from roundtable.models.calls import Json
from roundtable.models.tokens import cut_to
from roundtable.search.hits import Hit
from roundtable.sources import Find
from roundtable.tools.arguments import filled, parameters, string
from roundtable.tools.output import PAGE_CHARS
from roundtable.tools.tool import Kit, Knowledge, Outcome, Tool

_HITS = 5
_ROWS = 50
_TABLES_TOKENS = 1000


def knowledge_kit(knowledge: Knowledge) -> Kit:
    search = Tool(
        "knowledge_search",
        "Search the user's documents. Gives the passages that fit best.",
        parameters({"query": string("Words that the passage would hold, in the language of the documents.")}),
        partial(_search, knowledge),
    )
    read = Tool(
        "read_document",
        "Read a section or page of one of the user's documents, or all of it from its beginning.",
        parameters(
            {"document": string("Its file name.")},
            {
                "section": string("A title from its outline, a sheet's name, or pages, as in `page 3` or `pages 3-5`."),
                "offset": {"type": "integer", "description": "How many passages to pass over, to read on."},
            },
        ),
        partial(_read, knowledge),
    )
    query = Tool(
        "query_table",
        "Run one SELECT in DuckDB's SQL over the SQL tables of the user's documents. It sees all their rows, so use "
        "it for every sum, count, average, ranking or look-up in a table. Put column names in double quotes.",
        parameters({"sql": string('For example: SELECT "Shop", SUM("Sales") FROM sales GROUP BY 1 ORDER BY 2 DESC')}),
        partial(_query, knowledge),
    )
    return Kit((search, read, query))


async def tables_behind(knowledge: Knowledge, hits: Sequence[Hit]) -> str:
    """A few rows that were found say little of a table, and it cannot be queried without its name."""
    tables = await knowledge.tables([hit.document_id for hit in hits]) if hits else []
    return cut_to("\n".join(table.described() for table in tables), _TABLES_TOKENS)


async def _search(knowledge: Knowledge, arguments: Json) -> Outcome:
    if hits := await knowledge.search(filled(arguments, "query"), _HITS):
        return Outcome(text=await tables_behind(knowledge, hits), finds=tuple(map(Find.of, hits)))
    return Outcome(text="Nothing was found in the knowledge base for this query.")


async def _read(knowledge: Knowledge, arguments: Json) -> Outcome:
    excerpts, section = await knowledge.read(
        arguments["document"], arguments.get("section", ""), arguments.get("offset", 0)
    )
    finds: list[Find] = []
    room = PAGE_CHARS
    for find in (each.find for each in excerpts):
        if (room := room - len(find.passage) - len(find.title)) < 0 and finds:
            break
        finds.append(find)
    done = (finds[-1].position or 1) + (finds[-1].span or 1) - section.start
    note = f"[{done} of {len(section)} passages are read. To read on, call again with offset {done}.]"
    return Outcome(text=note if done < len(section) else "", finds=tuple(finds))


async def _query(knowledge: Knowledge, arguments: Json) -> Outcome:
    if len(sql := filled(arguments, "sql")) > MAX_SQL_CHARS:
        raise InvalidInput(f"A query is {MAX_SQL_CHARS} characters at most.")
    result, files = await knowledge.query(sql, _ROWS)
    if not files:  # It would make a source of any figure that a model cares to write.
        return Outcome(text=f"{result.as_markdown()}\n\nThis read no table, so it is no source.")
    columns = (
        column for table in await knowledge.tables(list(files)) if table.name in sql.lower() for column in table.columns
    )
    units = dict.fromkeys(
        f"{each.name} ({each.unit})"
        for each in columns
        if each.unit and (each.name.lower() in sql.lower() or each.name in result.columns)
    )
    shown = result.as_markdown() + (f"\n\nUnits: {', '.join(units)}" if units else "")
    alone = dict(zip(("document_id", "file_name"), *files.items(), strict=True)) if len(files) == 1 else {}
    return Outcome(finds=(Find(title=", ".join(files.values()), passage=shown, sql=sql, **alone),))
