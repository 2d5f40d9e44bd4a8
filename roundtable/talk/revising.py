"""The terms on which a closed talk goes on, or its report is written again."""

from collections.abc import Mapping, Sequence

from roundtable.documents.document import Attachment
from roundtable.talk.rules import cycles_used
from roundtable.talk.speaking import user_says, words_for
from roundtable.talk.table import Revision, Rewrite, Table
from roundtable.talk.turns import GuestComment, Question, Turn

_WEIGH_IT = {
    "en": "A reader of the report left a comment. Weigh it on its merits, and change the advice only if it holds up.",
    "zh": "报告的一位读者留下了评论。请就事论事地掂量，只有站得住脚时才修改建议。",
}
_WRITE_AGAIN = {"en": "Write the report again.", "zh": "请重新撰写报告。"}


def revised_table(table: Table, turns: Sequence[Turn], message: str) -> Table:
    revision = _revision(table, turns, message)
    return table.model_copy(update={"revision": revision, "max_cycles": cycles_used(table, turns) + revision.cycles})


def rewriting_table(table: Table, turns: Sequence[Turn], message: str | None, rewrite: Rewrite) -> Table:
    revision = _revision(table, turns, message or _WRITE_AGAIN[table.language])
    return table.model_copy(update={"revision": revision.model_copy(update={"rewrite": rewrite})})


def reopening(
    table: Table,
    turns: Sequence[Turn],
    message: str | None,
    report: str,
    documents: Sequence[Attachment],
    values: Mapping[str, float],
    comment: GuestComment | None,
) -> Turn:
    """The user's turn with which a revision begins. It answers a question that the talk had ended on."""
    unasked = [_WEIGH_IT[table.language] if comment else "", words_for(table, turns, documents, values)]
    last_decision = next((turn for turn in reversed(turns) if turn.decision or turn.is_answer), None)
    is_answer = last_decision is not None and isinstance(last_decision.decision, Question)
    content = message or "\n".join(unasked).strip()
    turn = user_says(table, turns, content, is_answer=is_answer, documents=documents, values=values)
    return turn.model_copy(update={"report": report, "comment": comment})


def only_passes_on(turn: Turn) -> bool:
    """Its words are ours: the user took a comment to the table, and added nothing."""
    return turn.comment is not None and turn.content in _WEIGH_IT.values()


def _revision(table: Table, turns: Sequence[Turn], message: str) -> Revision:
    cycles = table.revision.cycles if table.revision else table.max_cycles
    return Revision(after_turn=len(turns), message=message, cycles=cycles)
