"""Checks a question against the agents, modes and models there are, and fixes them for its run."""

from roundtable.agents.agent import ROUTER_ALIASES, ROUTER_ID, Agent
from roundtable.agents.config import Method
from roundtable.agents.ids import fold_id
from roundtable.agents.library import Broken, Entry, Library, load_library, load_subagents
from roundtable.config import load_config
from roundtable.documents.document import Attachment
from roundtable.errors import ConfigError, InvalidInput, NotFound
from roundtable.language import Language, language_of
from roundtable.models.catalog import load_catalog, refuse_language
from roundtable.record import Record
from roundtable.settings import Settings
from roundtable.talk.table import Table


class Mode(Record):
    id: str
    agent: Agent
    method: Method = "direct"
    strongest: bool = False

    @classmethod
    def of(cls, entry: Entry, mode_id: str, language: Language) -> "Mode":
        return cls(id=mode_id, agent=entry.agent(language), method=entry.method, strongest=entry.strongest)


class Inquiry(Record):
    """A run's snapshot, so that later edits to an agent or to the default model do not change an answer under way."""

    question: str
    language: Language
    assistant_id: str
    router: Agent | None  # None where the one mode answers alone: no routing, no check.
    modes: tuple[Mode, ...]
    model: str | None = None
    check_model: str | None = None
    documents: tuple[Attachment, ...] = ()  # With none, all of the user's may be searched.
    job_id: str | None = None  # Where it is put to an agent at that job's table, who is its one mode.

    def mode(self, mode_id: str) -> Mode:
        return next(mode for mode in self.modes if mode.id == mode_id)


def set_inquiry(settings: Settings, question: str, assistant_id: str, mode: str | None, model: str | None) -> Inquiry:
    language, catalog = language_of(question), load_catalog(settings)
    assistant = find_assistant(load_library(settings), assistant_id)
    modes, broken = load_modes(settings, assistant.id, language)
    router = assistant.agent(language) if modes and not mode else None
    if mode:
        modes = [_named(mode, modes, broken)]
    modes = modes or [Mode.of(assistant, assistant.id, language)]
    config, usual = load_config(settings), catalog.get(model).name if model else catalog.default.name
    refuse_language(catalog.choose((router or modes[0].agent).model, usual), language)
    strongest = catalog.choose(config.strong_model, catalog.strongest.name).name

    def on_its_model(agent: Agent, otherwise: str) -> Agent:
        return agent.model_copy(update={"model": catalog.choose(agent.model, otherwise).name})

    return Inquiry(
        question=question,
        language=language,
        assistant_id=assistant.id,
        router=router and on_its_model(router, usual),
        modes=tuple(
            each.model_copy(update={"agent": on_its_model(each.agent, strongest if each.strongest else usual)})
            for each in modes
        ),
        model=usual,
        check_model=catalog.choose(config.check_model, usual).name,
    )


def set_follow_up(
    settings: Settings, question: str, job_id: str, table: Table, agent: Agent, model: str | None
) -> Inquiry:
    """On the model that the agent had in the talk, unless another is named."""
    language, catalog = language_of(question), load_catalog(settings)
    chosen = model or agent.model or table.model or catalog.default.name
    refuse_language(spec := catalog.get(chosen), language)
    mode = Mode(id=agent.id, agent=agent.model_copy(update={"model": spec.name}))
    return Inquiry(
        question=question,
        language=language,
        assistant_id=agent.id,
        router=None,
        modes=(mode,),
        model=spec.name,
        job_id=job_id,
    )


def find_assistant(library: Library, assistant_id: str) -> Entry:
    wanted = fold_id(assistant_id)
    is_alias = wanted in ROUTER_ALIASES and all(entry.id != wanted for entry in library.entries)
    try:
        return library.get(ROUTER_ID if is_alias else assistant_id)
    except NotFound as error:
        raise NotFound(str(error), code="unknown_agent") from None
    except ConfigError as error:
        raise InvalidInput(str(error), code="broken_agent") from None


def load_modes(settings: Settings, agent_id: str, language: Language) -> tuple[list[Mode], list[Broken]]:
    library, spelled = load_subagents(settings, agent_id)
    return [Mode.of(entry, spelled[entry.id], language) for entry in library.entries], library.broken


def _named(written: str, modes: list[Mode], broken: list[Broken]) -> Mode:
    for mode in modes:
        if mode.agent.id == fold_id(written):
            return mode
    for each in broken:
        if each.id == fold_id(written):
            raise InvalidInput(f"The mode {written!r} cannot be used. {each.message}", code="broken_agent")
    known = f"The modes are: {', '.join(mode.id for mode in modes)}." if modes else "This agent has no modes."
    raise InvalidInput(f"There is no mode {written[:80]!r}. {known}", code="unknown_mode")
