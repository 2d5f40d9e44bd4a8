"""Each provider's habits, as data, with the page that they come from. LiteLLM does the rest."""

import re
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

from roundtable.models.addresses import family
from roundtable.models.calls import Json

Switch = Literal["reasoning_effort", "thinking", "enable_thinking", "reasoning", "chat_template_kwargs"]


@dataclass(frozen=True)
class Provider:
    label: str
    doc: str
    prefix: str  # LiteLLM's name for it.
    address: str = ""
    models: str = ""  # How its models' names begin, by which they are known behind a gateway.
    thinking_switch: Switch = "reasoning_effort"  # LiteLLM puts this one in the provider's words.
    is_address_needed: bool = False  # LiteLLM has none for it, or that of another region.
    needs_key: bool = True
    hides_thoughts: bool = False  # It may send nothing for as long as it thinks.
    wants_reasoning_back: bool = False  # With tools, on every assistant message.
    quota_is_per_minute: bool = False  # Its `insufficient_quota` is a rate limit.
    # Words of its errors, as patterns. A gateway passes them on, so all are looked for in every error.
    no_credit: str = ""
    too_long: str = ""
    filtered: str = ""


PROVIDERS = {
    "deepseek": Provider(
        "DeepSeek",
        "https://api-docs.deepseek.com/guides/thinking_mode",
        prefix="deepseek",
        address="https://api.deepseek.com",
        models="deepseek",
        thinking_switch="thinking",
        wants_reasoning_back=True,
        no_credit="insufficient[_ ]balance",
        filtered="content exists risk",
    ),
    "qwen": Provider(
        "Qwen",
        "https://www.alibabacloud.com/help/en/model-studio/error-code",
        prefix="dashscope",
        address="https://dashscope.aliyuncs.com/compatible-mode/v1",
        models="qwen|qwq",
        thinking_switch="enable_thinking",
        is_address_needed=True,
        quota_is_per_minute=True,
        no_credit="arrearage|free allocated quota|FreeTierOnly",
        too_long="range of input length",
        filtered="data_?inspection_?failed",
    ),
    "kimi": Provider(
        "Kimi",
        "https://platform.moonshot.cn/docs/api/chat",
        prefix="moonshot",
        address="https://api.moonshot.cn/v1",
        models="kimi|moonshot",
        thinking_switch="thinking",
        is_address_needed=True,
        wants_reasoning_back=True,
        no_credit="exceeded_current_quota",
        too_long="exceeded model token limit",
        filtered="considered high risk",
    ),
    "glm": Provider(
        "GLM",
        "https://docs.bigmodel.cn/cn/api/api-code",
        prefix="zai",
        address="https://open.bigmodel.cn/api/paas/v4",
        models="glm",
        thinking_switch="thinking",
        is_address_needed=True,
        no_credit=r"code\W{1,6}1113\b|已欠费|余额不足",
        too_long=r"code\W{1,6}1261\b|prompt ?超长|prompt exceeds max length",
        filtered=r"code\W{1,6}1301\b|不安全或敏感内容|unsafe or sensitive content",
    ),
    "doubao": Provider(
        "Doubao",
        "https://www.volcengine.com/docs/82379/1299023",
        prefix="volcengine",
        address="https://ark.cn-beijing.volces.com/api/v3",
        models="doubao",
        thinking_switch="thinking",
        no_credit="AccountOverdue",
        too_long="exceed max message tokens",
        filtered="SensitiveContentDetected",
    ),
    "siliconflow": Provider(
        "SiliconFlow",
        "https://docs.siliconflow.cn/cn/api-reference/chat-completions/chat-completions",
        prefix="openai",
        address="https://api.siliconflow.cn/v1",
        thinking_switch="enable_thinking",
        is_address_needed=True,
        no_credit="balance is insufficient",
        too_long="max_seq_len|max_prompt_tokens",
    ),
    "openai": Provider(
        "OpenAI",
        "https://platform.openai.com/docs/guides/error-codes",
        prefix="openai",
        address="https://api.openai.com/v1",
        models=r"gpt-\d|o\d",
        hides_thoughts=True,
        too_long="context[_ ]length[_ ]exceeded|maximum context length",
        filtered="content_filter|content_policy_violation|content management policy",
    ),
    "anthropic": Provider(
        "Anthropic",
        "https://docs.anthropic.com/en/api/errors",
        prefix="anthropic",
        address="https://api.anthropic.com/v1",
        models="claude",
        hides_thoughts=True,
        no_credit="credit balance is too low",
        too_long="prompt is too long",
    ),
    "gemini": Provider(
        "Gemini",
        "https://ai.google.dev/gemini-api/docs/generate-content/api-errors",
        prefix="gemini",
        address="https://generativelanguage.googleapis.com/v1beta/openai",
        models="gemini",
        hides_thoughts=True,
        too_long="exceeds the maximum number of tokens",
    ),
    "openrouter": Provider(
        "OpenRouter",
        "https://openrouter.ai/docs/use-cases/reasoning-tokens",
        prefix="openrouter",
        address="https://openrouter.ai/api/v1",
        thinking_switch="reasoning",
        filtered="requires moderation",
    ),
    "ollama": Provider(
        "Ollama",
        "https://docs.ollama.com/api",
        prefix="ollama_chat",
        address="http://localhost:11434",
        is_address_needed=True,
        needs_key=False,
    ),
    # vLLM and llama.cpp, and any gateway whose model is of no maker above.
    "compatible": Provider(
        "OpenAI-compatible",
        "https://docs.vllm.ai/en/latest/features/reasoning_outputs.html",
        prefix="openai",
        thinking_switch="chat_template_kwargs",
        is_address_needed=True,
        needs_key=False,
        too_long="longer than the (maximum model|model's context) length|exceed_context_size"
        "|exceeds? the (available )?context|ContextWindowExceeded|max_model_len",
    ),
}
COMPATIBLE, OLLAMA = PROVIDERS["compatible"], PROVIDERS["ollama"]

_ANY_SERVER = ("", "openai", "custom_openai", "hosted_vllm", "litellm_proxy", "lm_studio", "openai_like")
_BY_PREFIX = {family(each.prefix): each for each in PROVIDERS.values() if each.prefix != "openai"}
_BY_HOST = {urlsplit(each.address).hostname: each for each in PROVIDERS.values() if each.needs_key}


def provider_of(model: str, address: str | None) -> Provider:
    """Whose server is called. One that is not in the table is left to LiteLLM, as OpenAI is."""
    prefix = family(model.partition("/")[0] if "/" in model else "")
    if prefix not in _ANY_SERVER:
        return _BY_PREFIX.get(prefix, PROVIDERS["openai"])
    return _BY_HOST.get(urlsplit(address).hostname, COMPATIBLE) if address else PROVIDERS["openai"]


def maker_of(model: str, address: str | None) -> Provider:
    """Whose model answers: behind a gateway, its name tells."""
    name = model.rpartition("/")[2].lower()
    provider = provider_of(model, address)
    if provider is COMPATIBLE or provider is PROVIDERS["openrouter"]:
        return next((each for each in PROVIDERS.values() if each.models and re.match(each.models, name)), provider)
    return provider


def thinking_words(switch: Switch, think: bool) -> Json:
    words: dict[Switch, object] = {
        "reasoning_effort": "medium" if think else "none",
        "thinking": {"type": "enabled" if think else "disabled"},
        "enable_thinking": think,
        "reasoning": {"enabled": think},
        "chat_template_kwargs": {"enable_thinking": think},
    }
    return {switch: words[switch]}


def error_words(kind: Literal["no_credit", "too_long", "filtered"]) -> re.Pattern[str]:
    return re.compile("|".join(filter(None, (getattr(each, kind) for each in PROVIDERS.values()))), re.IGNORECASE)
