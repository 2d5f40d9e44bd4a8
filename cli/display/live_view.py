"""The foot of the terminal while a talk runs: the text coming in, the dispatch chain and the cycle."""

from rich.console import Console, ConsoleOptions, RenderResult
from rich.rule import Rule
from rich.spinner import Spinner
from rich.text import Text

from cli.display.terminal import clean, one_line
from cli.display.words import wait_in_words, words_for
from roundtable.events import (
    ChainEvent,
    DeltaEvent,
    DialogueEvent,
    Event,
    PhaseEvent,
    StatusEvent,
    WaitingEvent,
)
from roundtable.language import language_of
from roundtable.views import Job

_MARKS = {"pending": ("○", "dim"), "active": ("●", "bold cyan"), "done": ("✓", "green")}
_MOST_LINES = 12
_OTHER_LINES = 6  # Rich can only redraw what fits on the screen.


class LiveView:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._words = words_for(job)
        self._spinner = Spinner("dots")
        self._speech = ""
        self._attempt = (0, 0)
        self._is_summed_up = False

    def take(self, event: Event) -> None:
        match event:
            case StatusEvent():
                self._change(status=event.status)
            case WaitingEvent():
                self._change(model_wait=event.model_wait)
            case PhaseEvent():
                self._change(phase=event.phase, cycle=event.cycle)
            case ChainEvent():
                self._change(dispatch_chain=event.nodes)
            case DeltaEvent():
                attempt = (event.turn, event.attempt)
                self._speech = (self._speech if attempt == self._attempt else "") + clean(event.text)
                self._attempt = attempt
            case DialogueEvent():
                self._speech, self._is_summed_up = "", bool(event.bubble.closes)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        if speech := self._speech.strip():
            room = max(1, min(_MOST_LINES, console.height - _OTHER_LINES))
            yield from Text(speech[-2 * room * options.max_width :]).wrap(console, options.max_width)[-room:]
        yield Rule(style="dim")
        if self._job.dispatch_chain:
            yield self._chain()
        self._spinner.update(text=self._status())
        yield self._spinner

    def _change(self, **fields: object) -> None:
        self._job = self._job.model_copy(update=fields)

    def _chain(self) -> Text:
        marked = ((one_line(node.name), *_MARKS[node.state]) for node in self._job.dispatch_chain)
        return Text(" → ").join(Text(f"{mark} {name}", style) for name, mark, style in marked)

    def _status(self) -> Text:
        job, words = self._job, self._words
        speaker = next((one_line(node.name) for node in job.dispatch_chain if node.state == "active"), "")
        phase = "voting" if self._is_summed_up and job.phase == "leader_thinking" else job.phase
        doing = (words["doing"].get(job.status) or words["doing"].get(phase, "")).format(speaker)
        if job.model_wait:
            doing = one_line(wait_in_words(job.model_wait, language_of(job.intent)))
        return Text(f"{words['cycle_of'].format(job.cycle, job.max_cycles)} · {doing}")
