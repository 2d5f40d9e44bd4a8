"""What the router, the modes and the check are told."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from roundtable.documents.dossier import SHARE, Briefing, Dossier
from roundtable.models.calls import Json, Prompt
from roundtable.models.catalog import ModelSpec
from roundtable.models.shapes import array_of, held_to, object_of, one_of, short_text, tool, unbounded
from roundtable.models.tokens import cut_to, tokens_in
from roundtable.prompting import prompt_templates, spoken_by, user_message
from roundtable.router.inquiry import Inquiry, Mode
from roundtable.router.outcomes import Answer, Execution, Message
from roundtable.search.hits import Hit
from roundtable.sources import Source, in_prompt

MOST_QUERIES = 4
_SMALL_ANSWER_TOKENS = 300
_GLIMPSE_MESSAGES, _GLIMPSE_TOKENS = 4, 300  # Of the thread, for the router and the check.
_ROLES = {"human": "user", "ai": "assistant", "system": "system"}
_TEMPLATES = prompt_templates("roundtable.router")


@dataclass(frozen=True)
class Setting:
    """All that any of these prompts is made from."""

    inquiry: Inquiry
    history: Sequence[Message]  # The thread before the question.
    failed: Sequence[Execution]
    today: date
    model: ModelSpec
    dossier: Dossier = field(default_factory=Dossier)

    @property
    def documents(self) -> Briefing:
        return self.dossier.fitted(int(self.model.prompt_room * SHARE))


def route_prompt(setting: Setting, modes: Sequence[Mode], hits: Sequence[Hit], faults: Sequence[str]) -> Prompt:
    router = setting.inquiry.router
    assert router, "only an agent with modes routes"
    system = _render("route-system", setting, router=router, modes=modes)
    cue = _render("route", setting, hits=hits, faults=faults, documents=setting.documents)
    prompt = spoken_by(router, [{"role": "system", "content": system}, user_message(cue)])
    mode = one_of(mode.id for mode in modes)
    if setting.model.small:
        return held_to(object_of(mode=mode), prompt)
    schema = object_of(reason=short_text(160), mode=mode)
    if setting.model.by_schema:
        return held_to(schema, prompt)
    reason = {"type": "string", "description": "One sentence, in the user's language."}
    select = tool("select_mode", "Pick the mode that answers.", required=["mode", "reason"], mode=mode, reason=reason)
    return replace(prompt, tools=[select], schema=unbounded(schema) if faults else None, is_held=bool(faults))


def check_prompt(setting: Setting, answer: Answer, faults: Sequence[str]) -> Prompt:
    shown = cut_to(answer.content, setting.model.prompt_room // 2)
    sources = [] if setting.model.small else [each for each in answer.sources if each.cited] or answer.sources
    found = in_prompt(sources, setting.model.prompt_room // 4 // max(1, len(sources)))
    cue = f"{found}\n\n{_render('check', setting, answer=answer, shown=shown, faults=faults)}".lstrip()
    prompt = Prompt([{"role": "system", "content": _render("check-system", setting)}, user_message(cue)])
    # Given a list for the missing parts, a small model always fills it, and so no answer would ever pass.
    if setting.model.small:
        return held_to(object_of(passed={"type": "boolean"}), replace(prompt, temperature=0))
    missing = array_of(short_text(120), fewest=0, most=3)
    schema = object_of(reason=short_text(200), passed={"type": "boolean"}, missing_parts=missing)
    if setting.model.by_schema:
        return held_to(schema, prompt)
    return replace(prompt, schema=unbounded(schema), is_held=True) if faults else prompt


def answer_prompt(setting: Setting, mode: Mode, material: str = "") -> Prompt:
    """`material` comes ahead of the question, which reaches the model as the user wrote it."""
    documents = setting.documents
    system = _render("answer-system", setting, agent=mode.agent, documents=documents)
    opening = [{"role": "system", "content": system}, *(user_message(part.text) for part in documents.parts)]
    asked = "\n\n".join(filter(None, (material, setting.inquiry.question, _render("missing", setting))))
    room = setting.model.prompt_room * 3 // 4 - tokens_in(system + asked) - documents.tokens  # The rest is for tools.
    prompt = spoken_by(mode.agent, [*opening, *_newest(setting.history, room), user_message(asked)])
    if setting.model.small:
        return replace(prompt, max_tokens=min(_SMALL_ANSWER_TOKENS, prompt.max_tokens or _SMALL_ANSWER_TOKENS))
    return prompt


def sourced_prompt(setting: Setting, mode: Mode, found: str, sources: Sequence[Source]) -> Prompt:
    """A small model is held to a short answer, and copies names and figures faithfully only if it does not sample."""
    prompt = answer_prompt(setting, mode, f"{found}\n\n{_render('found', setting, mode=mode)}")
    if setting.model.small and sources:
        return held_to(object_of(answer=short_text(400)), replace(prompt, temperature=0))
    return prompt


def plan_prompt(setting: Setting, mode: Mode) -> Prompt:
    prompt = answer_prompt(setting, mode, _render("plan", setting, most=MOST_QUERIES))
    schema = object_of(queries=array_of(short_text(80), fewest=1, most=2))
    return held_to(schema, prompt) if setting.model.by_schema else prompt


def merge_prompt(setting: Setting, mode: Mode, drafts: Sequence[tuple[str, str]]) -> Prompt:
    """`drafts` are each model's name and answer."""
    share = setting.model.prompt_room // 2 // len(drafts)
    shown = [(name, cut_to(text, share)) for name, text in drafts]
    return answer_prompt(setting, mode, _render("merge", setting, drafts=shown))


def _newest(history: Sequence[Message], room: int) -> list[Json]:
    kept: list[Json] = []
    for message in reversed(history):
        if (room := room - tokens_in(message.content)) < 0:
            break
        said = f"{message.name}: {message.content}" if message.name and message.type == "human" else message.content
        kept.append({"role": _ROLES[message.type], "content": said})
    return kept[::-1]


def _render(name: str, setting: Setting, **values: Any) -> str:
    inquiry = setting.inquiry
    glimpse = [(each.type, cut_to(each.content, _GLIMPSE_TOKENS)) for each in setting.history[-_GLIMPSE_MESSAGES:]]
    template = _TEMPLATES.get_template(f"{name}.jinja")
    return template.render(
        values,
        question=cut_to(inquiry.question, setting.model.prompt_room // 3),
        language=inquiry.language,
        glimpse=glimpse,
        failed=setting.failed,
        today=setting.today,
        small=setting.model.small,
        held=setting.model.by_schema,
    ).strip()
