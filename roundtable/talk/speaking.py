"""Makes the next turn out of what a speaker said."""

from collections.abc import Iterable, Mapping, Sequence

from roundtable.documents.document import Attachment
from roundtable.figures.sums import corrections_in
from roundtable.models.calls import Reply
from roundtable.sources import Source, Sources
from roundtable.talk.reckoning import sheet_of, users_change, words_for_values
from roundtable.talk.replies.positions import split_position
from roundtable.talk.rules import SeatSpeaks, cycle_of, cycles_left
from roundtable.talk.stances import standing_proposal
from roundtable.talk.table import Table
from roundtable.talk.turns import USER_ID, Decision, Dispatch, Failure, Ledger, Turn

_USER_NAME = {"en": "User", "zh": "用户"}
_COMMA = {"en": ", ", "zh": "、"}
_ADDED = {"en": "Please take this into account too: {}", "zh": "请一并参考：{}"}
_OVER_TO = {"en": "Over to {}.", "zh": "请{}发言。"}
_LEFT_UNDONE = {"en": "No cycle is left, though work remains for {}.", "zh": "轮次已用完，{}仍有未完成的任务。"}
_LEADER_FAILED = {
    "en": "The leader was asked three times and gave no usable decision.",
    "zh": "总控连续三次未能给出可用的决定。",
}


def sources_of(table: Table, turns: Iterable[Turn], heard: Iterable[Turn], attached: Iterable[Source] = ()) -> Sources:
    """`attached` are the documents' excerpts. Which of them a speaker may cite depends on its model's room."""
    cited = {source.number for turn in heard for source in turn.sources if source.cited}
    return Sources([*(source for turn in turns for source in turn.sources), *attached], cited, table.highest_number)


def with_added_documents(table: Table, turns: Iterable[Turn]) -> tuple[Attachment, ...]:
    """The table's, then those that the user's turns have brought since."""
    attached = {each.id: each for each in table.documents}
    for turn in turns:
        for each in turn.documents:
            attached.setdefault(each.id, each.model_copy(update={"after_turn": turn.number}))
    return tuple(attached.values())


def seat_says(
    table: Table,
    turns: Sequence[Turn],
    step: SeatSpeaks,
    reply: Reply,
    sources: Sources | None = None,
    files: Iterable[str] = (),
) -> Turn:
    content, position = split_position(reply.content)
    return Turn(
        number=len(turns) + 1,
        cycle=cycle_of(table, turns),
        role="seat",
        agent_id=step.seat.id,
        name=step.seat.name,
        content=content,
        task=step.task,
        reasoning=reply.reasoning or None,
        truncated=reply.truncated,
        position=position and position.model_copy(update={"proposal": standing_proposal(turns)}),
        sources=(sources or Sources()).behind(reply.content),
        files=tuple(files),
        corrections=corrections_in(content),
    )


def leader_says(
    table: Table,
    turns: Sequence[Turn],
    content: str,
    decision: Decision | None,
    reasoning: str = "",
    ledger: Ledger | None = None,
    sources: Sources | None = None,
) -> Turn:
    said = "\n".join([content, *(ledger.entries if ledger else ())])
    cited = (sources or sources_of(table, turns, turns)).behind(said)
    return Turn(
        number=len(turns) + 1,
        cycle=cycle_of(table, turns, decision),
        role="leader",
        agent_id=table.leader.id,
        name=table.leader.name,
        content=content or _in_words(table, turns, decision),
        reasoning=reasoning or None,
        sources=cited,
        corrections=corrections_in(content),
        ledger=ledger,
        decision=decision,
    )


def _in_words(table: Table, turns: Sequence[Turn], decision: Decision | None) -> str:
    """Many models say nothing beside their calls, and a bubble should not be empty."""
    assignments = decision.assignments if isinstance(decision, Dispatch) else ()
    names = [seat.name for each in assignments if (seat := table.seat(each.agent_id))]
    if not names:
        return ""
    sentence = _OVER_TO if cycles_left(table, turns) else _LEFT_UNDONE
    return sentence[table.language].format(_COMMA[table.language].join(names))


def leader_fails(table: Table, turns: Sequence[Turn]) -> Turn:
    return leader_says(table, turns, _LEADER_FAILED[table.language], Failure())


def user_says(
    table: Table,
    turns: Sequence[Turn],
    content: str,
    *,
    is_answer: bool = False,
    documents: Sequence[Attachment] = (),
    values: Mapping[str, float] | None = None,
) -> Turn:
    return Turn(
        number=len(turns) + 1,
        cycle=cycle_of(table, turns),
        role="user",
        agent_id=USER_ID,
        name=_USER_NAME[table.language],
        content=content,
        is_answer=is_answer,
        documents=tuple(documents),
        worksheet=users_change(sheet_of(turns), values, table.language) if values else None,
    )


def words_for(table: Table, turns: Sequence[Turn], documents: Sequence[Attachment], values: Mapping[str, float]) -> str:
    """For files or values that come with no message."""
    language = table.language
    names = _COMMA[language].join(each.file_name for each in documents)
    added = _ADDED[language].format(names) if documents else ""
    return f"{added}\n{words_for_values(sheet_of(turns), values, language) if values else ''}".strip()
