"""Leads the model's content back to the record."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from roundtable.citations import cited_in
from roundtable.figures.mentions import Amount, units_declared
from roundtable.figures.sums import corrections_in
from roundtable.report.content import Content
from roundtable.report.evidence.claims import claims_of
from roundtable.report.evidence.findings import Evidence, Figure, FigureKey
from roundtable.report.evidence.index import FigureIndex
from roundtable.report.evidence.marking import figures_of
from roundtable.report.evidence.vetting import Passage, Vetting, addresses_in
from roundtable.report.prose import parse
from roundtable.report.remarks import Remark
from roundtable.sources import Source
from roundtable.talk.table import Table
from roundtable.talk.turns import Turn
from roundtable.worksheet.lines import Worksheet

_COMPARISON = re.compile(r"comparisons\.(\d+)\.rows\.\d+\.cells")
_MOST_PASSAGES = 10


def retrieved_in(turns: Sequence[Turn]) -> dict[int, Source]:
    """By number. A source is `cited` if any turn cited it."""
    sources = sorted((source for turn in turns for source in turn.sources), key=lambda each: (each.number, each.cited))
    return {source.number: source for source in sources}


def shown_to_writer(retrieved: Mapping[int, Source]) -> list[Source]:
    """The sources that the speakers cited come first."""
    return sorted(retrieved.values(), key=lambda source: not source.cited)[:_MOST_PASSAGES]


def citable_by_writer(retrieved: Mapping[int, Source], *, small: bool) -> set[int]:
    """What it read the speakers cite, and the passages that it was shown. A small model is shown none."""
    cited = {number for number, source in retrieved.items() if source.cited}
    return cited if small else cited | {source.number for source in shown_to_writer(retrieved)}


def trace(
    table: Table,
    record: Sequence[Remark],
    retrieved: Mapping[int, Source],
    citable: Collection[int],
    content: Content | None,
    worksheet: Worksheet,
) -> tuple[Content | None, Evidence]:
    """The content as it may be shown, and what it rests on."""
    vetting = Vetting(citable, _addresses(table, record, retrieved))
    content = content and vetting.vetted(content)
    request = f"{table.intent}\n\n{table.own_words}"
    written = [passage.text for passage in vetting.passages]
    figures = {}
    if content:
        index = FigureIndex(request, record, retrieved.values(), worksheet, written)
        figures = _figures(content, vetting.passages, index, citable)
    cited = set[int]().union(*(remark.cites for remark in record), *(passage.sources for passage in vetting.passages))
    cited.update(*(cited_in(line.basis or "", retrieved) for line in worksheet.lines))
    shown = cited.union(*(figure.sources for figure in figures.values()))
    return content, Evidence(
        documents=tuple(document.file_name for document in table.documents),
        consulted=len(retrieved),
        sources=tuple(retrieved[number].model_copy(update={"cited": number in cited}) for number in sorted(shown)),
        claims=tuple(claims_of(vetting.passages, record, figures)),
        figures=tuple(figures.values()),
        corrections=tuple(dict.fromkeys(each for text in written for each in corrections_in(text))),
    )


def _addresses(table: Table, record: Sequence[Remark], retrieved: Mapping[int, Source]) -> set[str]:
    """A seat's link is no source: it may have made it up."""
    found = (f"{source.url or ''} {source.passage}" for source in retrieved.values())
    users = (remark.content for remark in record if remark.role == "user")
    return {address for text in (table.intent, table.own_words, *users, *found) for address in addresses_in(text)}


def _figures(
    content: Content, passages: Sequence[Passage], index: FigureIndex, citable: Collection[int]
) -> dict[FigureKey, Figure]:
    figures: dict[FigureKey, Figure] = {}
    for text, declared in _texts(content, passages):
        for key, mention in figures_of(parse(text), citable):
            if key not in figures or not figures[key].found:
                figures[key] = index.trace(key, mention, declared)
    return figures


def _texts(content: Content, passages: Sequence[Passage]) -> Iterator[tuple[str, set[Amount]]]:
    """Each with the units that its table's headings give to bare numbers."""
    headings = (
        "\n".join([each.title, *each.columns, *(row.label for row in each.rows)]) for each in content.comparisons
    )
    declared = [units_declared(text) for text in headings]
    for passage in passages:
        cell = _COMPARISON.match(passage.path)
        yield passage.text, declared[int(cell[1])] if cell else set()
    for chart in content.charts:
        yield from ((chart.amount(point), units_declared(chart.title)) for point in chart.points)
