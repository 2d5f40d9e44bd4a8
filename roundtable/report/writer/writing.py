"""Asks the report model for the content, and reads its reply."""

import json
from collections.abc import Sequence
from datetime import date

from roundtable.documents.dossier import NO_DOCUMENTS, Briefing
from roundtable.errors import RoundtableError
from roundtable.models.calls import Prompt, Reply
from roundtable.models.parsing.lenient_json import read_json
from roundtable.models.shapes import tokens_to_fill
from roundtable.models.tokens import cut_to
from roundtable.prompting import defuse
from roundtable.report.content import Content
from roundtable.report.evidence.tracing import retrieved_in, shown_to_writer
from roundtable.report.render.templating import environment
from roundtable.report.report import Report
from roundtable.report.words import words_in
from roundtable.report.writer.coercion import coerce_content
from roundtable.report.writer.schemas import brief_schema, full_schema, small_schema, with_goes_ahead
from roundtable.sources import in_prompt
from roundtable.talk.prompts import cue_message, shared_messages
from roundtable.talk.stances import final_positions, standing_proposal
from roundtable.talk.summaries import Summary
from roundtable.talk.table import Table
from roundtable.talk.turns import StopReason, Turn
from roundtable.talk.vote import closing_vote
from roundtable.worksheet.lines import NO_WORKSHEET, Worksheet

_TEMPLATES = environment(autoescape=False)
_PASSAGE_TOKENS = 2400
_REPORT_TOKENS = 3000
_LEAST_TOKENS_A_PASSAGE = 240


class UnreadableReport(RoundtableError):
    """Ask again, with the message as `fault`."""

    code = "unreadable_report"


def report_prompt(
    table: Table,
    turns: Sequence[Turn],
    reason: StopReason,
    *,
    today: date,
    small: bool,
    held: bool = False,
    fault: str | None = None,
    summary: Summary | None = None,
    documents: Briefing = NO_DOCUMENTS,
    worksheet: Worksheet = NO_WORKSHEET,
    earlier: Report | None = None,
) -> Prompt:
    """`earlier` is the report that is to be rewritten."""
    schema = small_schema(table.language) if small else brief_schema(table.language) if held else full_schema()
    schema = with_goes_ahead(schema) if worksheet.decides else schema
    vote = closing_vote(table, turns)
    task = _TEMPLATES.get_template("prompt-small.jinja" if small else "prompt.jinja").render(
        table=table,
        ending=words_in("en")["ending"][reason],
        heard={turn.agent_id for turn in turns if turn.role == "seat"},
        vote=vote,
        proposal=vote.proposal if vote else standing_proposal(turns),
        positions=final_positions(table, turns),
        passages="" if small else _passages(turns, summary, documents),
        has_sources=bool(documents.sources or retrieved_in(turns)),
        fault=fault,
        brief=held,
        worksheet=worksheet,
        wish=defuse(table.revision.message) if table.revision and table.rewrite else "",
        earlier=defuse(report_in_prompt(earlier)) if earlier else "",
    )
    settings = table.writer.model_settings
    return Prompt(
        messages=[
            *shared_messages(table, turns, today=today, small=small, summary=summary, documents=documents),
            cue_message("", worksheet, task),
        ],
        schema=schema,
        is_held=fault is not None,
        max_tokens=tokens_to_fill(schema) if small or held else settings.max_tokens,
        temperature=settings.temperature,
    )


def report_in_prompt(report: Report) -> str:
    """What the writer wrote. The rest of a report is the talk, which its reader has."""
    if report.content is None:
        return ""
    written = report.content.model_dump(mode="json", exclude_defaults=True)
    return cut_to(json.dumps(written, ensure_ascii=False), _REPORT_TOKENS)


def _passages(turns: Sequence[Turn], summary: Summary | None, documents: Briefing) -> str:
    """Those that do not stand above. However many there are, they take a bounded room."""
    tokens = min(_PASSAGE_TOKENS, summary.room // 8) if summary else _PASSAGE_TOKENS
    found = shown_to_writer(retrieved_in(turns))
    unseen = [each for each in found if each.number not in documents.sources and (summary or not each.cited)]
    shown = unseen[: tokens // _LEAST_TOKENS_A_PASSAGE]
    return in_prompt(shown, tokens // len(shown)) if shown else ""


def read_content(reply: Reply) -> Content:
    # Repair would make cut JSON look whole, with the risks missing from its end.
    if reply.truncated:
        raise UnreadableReport("The reply was cut off before its end. Write a shorter report.")
    data = read_json(reply.content)
    if not isinstance(data, dict | list):
        raise UnreadableReport("The reply held no JSON object.")
    content = coerce_content(data)
    if not content.recommendation:
        raise UnreadableReport('The JSON had no "recommendation", or it was empty.')
    return content
