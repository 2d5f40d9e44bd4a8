"""A notice has a title, what happened and a link. It holds nothing of the talk."""

from datetime import datetime
from typing import Literal

from pydantic import computed_field

from roundtable.language import Language, language_of
from roundtable.pages import decision_page, draft_page
from roundtable.record import Record

Kind = Literal["question", "done", "error", "comment", "review"]

_WHAT_HAPPENED: dict[Language, dict[Kind, str]] = {
    "en": {
        "question": "The table has a question for you.",
        "done": "The report is ready.",
        "error": "The talk has failed. You can retry it.",
        "comment": "A reader has commented on the report.",
        "review": "It is time to look at this decision again.",
    },
    "zh": {
        "question": "圆桌有问题需要你回答。",
        "done": "报告已生成。",
        "error": "讨论出错中止，可以重试。",
        "comment": "有读者评论了这份报告。",
        "review": "到了复盘这项决定的时候。",
    },
}


class Notice(Record):
    id: str
    kind: Kind
    draft_id: str
    title: str
    created_at: datetime

    @computed_field  # type: ignore[prop-decorator]
    @property
    def text(self) -> str:
        return _WHAT_HAPPENED[language_of(self.title)][self.kind]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def page(self) -> str:
        if self.kind == "review":
            return decision_page(self.draft_id)
        return draft_page(self.draft_id, 2 if self.kind in ("question", "error") else 3)
