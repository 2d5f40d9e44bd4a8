"""The router's choice of a mode, and the check of that mode's answer."""

from roundtable.models.calls import IncompleteReply, Json, Prompt, Reply, Role
from roundtable.router.deciding import HITS_SHOWN, Ask, choose_mode, judge
from roundtable.router.outcomes import Answer
from roundtable.router.prompts import Setting
from tasks.question.question import Question
from tasks.shared.model_calls import ask_once
from tasks.shared.model_task import model_task


@model_task("route", key=lambda given: given["question"].key("route"), label=lambda given: "Route")
async def route(question: Question) -> Json:
    router = question.inquiry.router
    assert router, "only an agent with modes routes"
    await question.announce(question.name("routing"), stage="routing")
    setting = await question.setting(question.model_named(router.model))
    hits = await question.search(HITS_SHOWN)
    choice = await choose_mode(setting, hits, _asking(question, setting, "route", router.id))
    return choice.model_dump(mode="json")


@model_task("check", key=lambda given: given["question"].key("check"), label=lambda given: "Check")
async def check(question: Question, answer: Answer) -> Json:
    inquiry = question.inquiry
    await question.announce(question.name("checking"), stage="checking", mode=answer.mode)
    setting = await question.setting(question.model_named(inquiry.check_model))
    verdict = await judge(setting, answer, _asking(question, setting, "check", inquiry.assistant_id))
    return verdict.model_dump(mode="json")


def _asking(question: Question, setting: Setting, role: Role, agent_id: str) -> Ask:
    async def ask(attempt: int, prompt: Prompt) -> Reply:
        name = f"{question.name(role)}-reply-{attempt}"
        try:
            return await ask_once(question.run, name, setting.model, prompt, role, agent_id)
        except IncompleteReply:
            return Reply()  # Unreadable, and so asked for again.

    return ask
