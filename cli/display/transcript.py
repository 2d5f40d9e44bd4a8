"""Prints a job's finished turns, its question, and how it stands."""

from typing import Any

from rich.console import Console
from rich.text import Text

from cli.display.terminal import clean, one_line, say
from cli.display.words import wait_in_words, words_for
from roundtable.agents.agent import WRITER_ID
from roundtable.language import language_of
from roundtable.models.calls import Usage
from roundtable.report.words import tally
from roundtable.talk.turns import Ledger, Vote
from roundtable.views import Bubble, Job

_ROLE_STYLES = {"leader": "bold magenta", "seat": "bold cyan", "user": "bold"}
_STANCE_STYLES = {"agree": "green", "reserve": "yellow", "object": "red"}


def print_heading(console: Console, job: Job) -> None:
    intent = Text(one_line(job.intent), "bold")
    intent.truncate(3 * console.width, overflow="ellipsis")
    console.print(intent, soft_wrap=True)
    say(console, f"Job {job.id}\n", "dim")


def print_turn(console: Console, job: Job, bubble: Bubble) -> None:
    words = words_for(job)
    cycle = words["cycle_of"].format(bubble.cycle, job.max_cycles)
    speaker = Text.assemble((one_line(bubble.name), _ROLE_STYLES[bubble.role]), (f"  {cycle} · #{bubble.turn}", "dim"))
    console.print(speaker, soft_wrap=True)
    if bubble.task:
        say(console, f"{words['task']}{words['colon']}{one_line(bubble.task)}", "dim")
    _print_prose(console, bubble.content)
    if comment := bubble.comment:
        say(
            console,
            f"{words['guest_comment'].format(one_line(comment.name))}{words['colon']}{one_line(comment.content)}",
        )
    for correction in bubble.corrections or ():
        say(console, one_line(correction.in_words(language_of(job.intent))), "yellow")
    for source in bubble.sources or ():
        if source.cited:
            say(console, one_line(f"[{source.number}] {source.label} {source.url or source.sql or ''}"), "dim")
    if bubble.ledger:
        _print_ledger(console, bubble.ledger, words)
    if bubble.fallback_model:
        say(console, words["fallback"].format(bubble.fallback_model), "yellow")
    if bubble.truncated:
        say(console, words["truncated"], "yellow")
    if position := bubble.position:
        reason = f"{words['colon']}{one_line(position.reason)}" if position.reason else ""
        say(console, f"» {words['stance'][position.stance]}{reason}", _STANCE_STYLES[position.stance])
    say(console)


def print_question(console: Console, job: Job) -> None:
    words = words_for(job)
    say(console, f"{words['question']}{words['colon']}{job.pending_clarification}", "bold yellow")
    for number, option in enumerate(job.clarification_options, start=1):
        say(console, f"  {number}. {one_line(option)}")


def print_standing(console: Console, job: Job) -> None:
    """How the talk ended, or how far it has come, and what it has cost."""
    words = words_for(job)
    if job.status == "done" and job.stop_reason:
        say(console, f"{words['ended'][job.stop_reason]}{words['colon']}{words['ending'][job.stop_reason]}", "bold")
    else:
        say(console, f"Status: {job.status}", "bold")
    if job.model_wait:
        say(console, wait_in_words(job.model_wait, language_of(job.intent)), "yellow")
    cycle = words["cycle_of"].format(job.cycle, job.max_cycles)
    say(console, f"{cycle} · {tally(job.vote, language_of(job.intent))}" if job.stop_reason else cycle)
    if job.vote:
        _print_vote(console, job.vote, words)
    if job.error:
        say(console, job.error, "red")
    if job.step3 and job.step3.degraded:
        say(console, f"The report is degraded. {words['degraded']}", "yellow")
    say(console, _spent(job.usage, words))
    names = {job.coordinator_name: words["the_leader"], WRITER_ID: words["the_writer"]}
    names |= {node.agent_id: node.name for node in job.dispatch_chain}
    for agent_id, usage in job.usage_by_agent.items():
        say(console, f"  {one_line(names.get(agent_id, agent_id))} · {_spent(usage, words)}", "dim")


def _print_ledger(console: Console, ledger: Ledger, words: dict[str, Any]) -> None:
    if ledger.proposal:
        say(console, f"{words['proposal']}{words['colon']}{one_line(ledger.proposal)}", "bold")
    for kind, entries in (("ledger_settled", ledger.settled), ("ledger_open", ledger.open)):
        for entry in entries:
            say(console, f"{words[kind]}{words['colon']}{one_line(entry)}", "dim")


def _print_vote(console: Console, vote: Vote, words: dict[str, Any]) -> None:
    say(console, f"{words['voted_on']}{words['colon']}{one_line(vote.proposal)}")
    for ballot in vote.ballots:
        stance = words["stance"][ballot.stance] if ballot.stance else words["no_ballot"]
        reason = f"{words['colon']}{one_line(ballot.reason)}" if ballot.reason else ""
        say(console, f"  {one_line(ballot.name)} » {stance}{reason}", _STANCE_STYLES.get(ballot.stance or "", "dim"))


def _spent(usage: Usage, words: dict[str, Any]) -> str:
    cost = words["unpriced"] if usage.cost_usd is None else words["priced"].format(usage.cost_usd)
    tokens: str = words["tokens"].format(usage.prompt_tokens, usage.completion_tokens)
    return f"{tokens} {cost}" if usage.tokens else tokens


def _print_prose(console: Console, prose: str) -> None:
    """A terminal gets it broken between words; a file gets the lines as they were written."""
    console.print(Text(clean(prose)), soft_wrap=not console.is_terminal)
