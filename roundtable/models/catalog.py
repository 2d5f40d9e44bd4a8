"""The models that are configured, and which of them speaks. Light enough for the API: no LiteLLM here."""

from dataclasses import dataclass, field, replace

from pydantic import SecretStr

from roundtable.config import ModelEntry, Pricing, load_config
from roundtable.errors import InvalidInput
from roundtable.language import Language
from roundtable.models import listed, local
from roundtable.models.addresses import is_same_address, origin_of
from roundtable.models.calls import Json, PermanentFault
from roundtable.models.providers import Provider, maker_of, provider_of
from roundtable.settings import Settings

LOCAL_NAME = "local"
DEFAULT_CONTEXT_WINDOW = 64_000
_REPLY_TOKENS = 16_000

# A word of DeerFlow's `use: module:Class`, and LiteLLM's provider for it. The first that fits is taken.
_PROVIDERS = {
    "azure": "azure",
    "bedrock": "bedrock",
    "vertex": "vertex_ai",
    "anthropic": "anthropic",
    "claude": "anthropic",
    "deepseek": "deepseek",
    "ollama": "ollama_chat",
    "google": "gemini",
    "groq": "groq",
    "mistral": "mistral",
    "chatopenai": "openai",
}


@dataclass(frozen=True)
class ModelSpec:
    name: str
    model: str  # LiteLLM's name for it.
    api_key: SecretStr | None = None
    api_base: str | None = None
    api_version: str | None = None
    max_tokens: int | None = None
    temperature: float | None = None
    context_window: int = DEFAULT_CONTEXT_WINDOW
    is_window_given: bool = False  # By the user. Otherwise a server may know better.
    most_output: int | None = None  # What the model can write, where that is known.
    num_ctx: int | None = None  # The window that Ollama is asked for.
    is_self_hosted: bool = False  # Its server says that it is Ollama or llama.cpp.
    think: bool | None = None
    extra_body: Json = field(default_factory=dict, repr=False, hash=False)
    fallback: str | None = None
    use_responses_api: bool = False
    tool_calls: bool = True  # Without, it reads the full prompts, and its decisions are held to a schema.
    max_concurrent_calls: int | None = None  # Among all workers.
    pricing: Pricing | None = None
    small: bool = False  # Held to JSON schemas, and given short prompts.
    english_only: bool = False
    local: bool = False
    problem: str | None = None  # Why it cannot be called as configured, and how to mend that.

    @property
    def provider(self) -> Provider:
        return provider_of(self.model, self.api_base)

    @property
    def maker(self) -> Provider:
        return maker_of(self.model, self.api_base)

    @property
    def by_schema(self) -> bool:
        return self.small or not self.tool_calls

    @property
    def prompt_room(self) -> int:
        """The tokens that a prompt may take, leaving room for the reply."""
        return self.context_window - min(self.context_window // 4, self.max_tokens or _REPLY_TOKENS)


@dataclass(frozen=True)
class Catalog:
    models: tuple[ModelSpec, ...]  # The default comes first.

    @property
    def default(self) -> ModelSpec:
        return self.models[0]

    def has(self, name: str) -> bool:
        return any(spec.name == name for spec in self.models)

    def get(self, name: str) -> ModelSpec:
        for spec in self.models:
            if spec.name == name:
                return spec
        raise InvalidInput(f"There is no model named {name[:80]!r}. The models are: {self._names()}.")

    def choose(self, agent_model: str | None, job_model: str | None) -> ModelSpec:
        """The agent's own, else the job's, else the default. Only an agent's unknown name is passed over."""
        if agent_model and self.has(agent_model):
            return self.get(agent_model)
        if job_model and not self.has(job_model):
            raise PermanentFault(
                f"The model {job_model!r} is no longer configured. "
                f"Put it back in config.yaml, or retry with one of: {self._names()}.",
                "model_unknown",
            )
        return self.get(job_model) if job_model else self.default

    def with_fallback(self, spec: ModelSpec) -> list[ModelSpec]:
        """A fallback's own fallback is not followed: the user named who may read this model's prompts."""
        others = [each for each in self.models if each.name == spec.fallback != spec.name and not each.problem]
        return [spec, *others]

    @property
    def strongest(self) -> ModelSpec:
        """Without a word from the user, price is the best sign of strength, and after it the window."""

        def strength(spec: ModelSpec) -> tuple[bool, float, int]:
            return not spec.small, spec.pricing.output_per_million if spec.pricing else 0, spec.context_window

        return max([spec for spec in self.models if not spec.problem] or self.models, key=strength)

    def warning_about(self, agent_model: str | None) -> str | None:
        if agent_model and not self.has(agent_model):
            return f"config.yaml has no model named {agent_model!r}, so the job's model or the default is used."
        return None

    def _names(self) -> str:
        return ", ".join(spec.name for spec in self.models)


def load_catalog(settings: Settings) -> Catalog:
    specs: dict[str, ModelSpec] = {}
    for entry in load_config(settings).models:
        specs.setdefault(entry.name, _from_entry(entry))  # Of two with one name, DeerFlow takes the first.
    default = _default(settings, specs)
    others = (spec for spec in specs.values() if spec.name != default.name)
    return Catalog(tuple(_with_listed_limits(_checked(spec)) for spec in (default, *others)))


def refuse_language(spec: ModelSpec, language: Language) -> None:
    if spec.english_only and language == "zh":
        raise InvalidInput(
            f"模型 {spec.name} 只懂英文，无法讨论中文议题。请改用英文，或配置正式的模型："
            "设置 ROUNDTABLE_MODEL（写作“服务商/模型名”）和 ROUNDTABLE_API_KEY。\n"
            f"The model {spec.name} knows only English. Write the intent in English, or set a real model: "
            "ROUNDTABLE_MODEL (as provider/model) and ROUNDTABLE_API_KEY.",
            code="language_not_supported",
        )


def _default(settings: Settings, configured: dict[str, ModelSpec]) -> ModelSpec:
    name = (settings.model or "").strip()
    if not name and configured:
        return next(iter(configured.values()))
    if name in ("", LOCAL_NAME) and name not in configured:
        return _local(settings)
    spec = configured.get(name) or ModelSpec(name=name, model=name)
    # Values pasted into a shell or a Windows .env file often end in a space or a carriage return.
    key = settings.api_key and SecretStr(settings.api_key.get_secret_value().strip())
    base = settings.api_base and settings.api_base.strip()
    if base and spec.api_base and not is_same_address(base, spec.api_base):
        return spec  # The key is for the other address.
    return replace(spec, api_key=spec.api_key or key, api_base=spec.api_base or base)


def _local(settings: Settings) -> ModelSpec:
    traits = local.traits(settings)
    return ModelSpec(
        name=LOCAL_NAME,
        model=f"openai/{LOCAL_NAME}",
        context_window=traits.context_window,
        tool_calls=False,  # Its server hands them back as text.
        small=traits.small,
        english_only=traits.english_only,
        local=True,
    )


def _from_entry(entry: ModelEntry) -> ModelSpec:
    provider = _provider(entry)
    return ModelSpec(
        name=entry.name,
        model=f"{provider}/{entry.model}" if provider else entry.model,
        api_key=entry.api_key,
        api_base=entry.api_base,
        api_version=entry.api_version,
        max_tokens=entry.max_tokens,
        temperature=entry.temperature,
        context_window=entry.context_window or DEFAULT_CONTEXT_WINDOW,
        is_window_given=entry.context_window is not None,
        think=entry.think,
        extra_body=entry.extra_body or {},
        fallback=entry.fallback,
        use_responses_api=entry.use_responses_api,
        tool_calls=entry.tool_calls,
        max_concurrent_calls=entry.max_concurrent_calls,
        pricing=entry.pricing,
        small=entry.small,
        english_only=entry.english_only,
        problem=_entry_problem(entry, provider),
    )


def _with_listed_limits(spec: ModelSpec) -> ModelSpec:
    if spec.local or spec.problem:
        return spec
    limits = listed.limits_of(spec.model, spec.api_base)
    window = spec.context_window if spec.is_window_given else limits.context_window or DEFAULT_CONTEXT_WINDOW
    return replace(spec, context_window=window, most_output=limits.most_output)


def _provider(entry: ModelEntry) -> str | None:
    """DeerFlow's other adapters (vLLM, MiniMax, StepFun and so on) all speak OpenAI's format."""
    if not entry.use:
        return None
    fitting = (provider for word, provider in _PROVIDERS.items() if word in entry.use.lower())
    return next(fitting, "openai" if entry.api_base else None)


def _entry_problem(entry: ModelEntry, provider: str | None) -> str | None:
    if entry.unset_variables:
        names = " and ".join(entry.unset_variables)
        return f"The model {entry.name} needs {names} in the environment. Set it and restart the service."
    if entry.use and not provider:
        return (
            f"The model {entry.name} has `use: {entry.use}`, which names no provider known here. "
            "In config.yaml, take `use` out and give `model` as a LiteLLM name, or add `api_base`."
        )
    return None


def _checked(spec: ModelSpec) -> ModelSpec:
    """Left to the HTTP client, these two mistakes look like a network fault, and would be retried."""
    if spec.problem:
        return spec
    if spec.api_base and not origin_of(spec.api_base).startswith(("http://", "https://")):
        problem = f"The API base of the model {spec.name} must begin with http:// or https://."
        return replace(spec, problem=problem)
    key = spec.api_key.get_secret_value() if spec.api_key else ""
    if not (key.isascii() and key.isprintable()):
        problem = f"The API key of the model {spec.name} holds characters that no key has. Paste it again."
        return replace(spec, problem=problem)
    return spec
