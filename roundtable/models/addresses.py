"""Which addresses are a provider's own, and so may get its keys."""

import os
from fnmatch import fnmatchcase
from ipaddress import ip_address
from urllib.parse import urlsplit

_AZURE = (
    "https://*.openai.azure.com",
    "https://*.openai.azure.us",
    "https://*.openai.azure.cn",
    "https://*.cognitiveservices.azure.com",
    "https://*.api.cognitive.microsoft.com",
    "https://*.ai.azure.com",
)

# Beside the one that LiteLLM names for a provider, where it names any.
_ORIGINS = {
    "anthropic": ("https://api.anthropic.com",),
    "azure": _AZURE,
    "azure_ai": _AZURE,
    "bedrock": (
        "https://bedrock-runtime.[a-z][a-z]-*-[0-9].amazonaws.com",
        "https://bedrock-runtime-fips.[a-z][a-z]-*-[0-9].amazonaws.com",
        "https://vpce-*.bedrock-runtime.[a-z][a-z]-*-[0-9].vpce.amazonaws.com",
    ),
    "cohere": ("https://api.cohere.ai", "https://api.cohere.com"),
    "dashscope": (
        "https://dashscope.aliyuncs.com",
        "https://dashscope-intl.aliyuncs.com",
        "https://dashscope-us.aliyuncs.com",
        "https://*.maas.aliyuncs.com",
    ),
    "databricks": ("https://*.cloud.databricks.com", "https://*.gcp.databricks.com", "https://*.azuredatabricks.net"),
    "deepseek": ("https://api.deepseek.com",),
    "gemini": ("https://generativelanguage.googleapis.com",),
    "groq": ("https://api.groq.com",),
    "huggingface": ("https://router.huggingface.co", "https://*.endpoints.huggingface.cloud"),
    "minimax": ("https://api.minimax.io", "https://api.minimaxi.com"),
    "mistral": ("https://api.mistral.ai",),
    "moonshot": ("https://api.moonshot.ai", "https://api.moonshot.cn"),
    "ollama": ("https://ollama.com", "http://localhost:11434", "http://127.0.0.1:11434"),
    "openai": ("https://api.openai.com", "https://*.api.openai.com"),
    "openrouter": ("https://openrouter.ai",),
    "vertex_ai": ("https://aiplatform.googleapis.com", "https://*-aiplatform.googleapis.com"),
    "watsonx": ("https://*.ml.cloud.ibm.com",),
    "volcengine": ("https://ark.*.volces.com",),
    "zai": ("https://api.z.ai", "https://open.bigmodel.cn"),
    "xai": ("https://api.x.ai",),
}
_OTHER_VARIABLES = {
    "azure": "AZURE_OPENAI_ENDPOINT",
    "bedrock": "AWS_BEDROCK_RUNTIME_ENDPOINT",
    "huggingface": "HF_API_BASE",
    "vertex_ai": "VERTEXAI_API_BASE",
    "watsonx": "WATSONX_URL",
}
# LiteLLM's further names for one provider.
_SAME_AS = {
    "aiohttp_openai": "openai",
    "anthropic_text": "anthropic",
    "azure_text": "azure",
    "cohere_chat": "cohere",
    "ollama_chat": "ollama",
    "sagemaker_chat": "sagemaker",
    "sagemaker_nova": "sagemaker",
    "text-completion-openai": "openai",
    "vertex_ai_beta": "vertex_ai",
    "watsonx_text": "watsonx",
}
# These sign in with the machine's own account, whatever key they are given.
_SIGNING_IN = ("chatgpt", "gdc", "gigachat", "github_copilot", "oci", "sagemaker", "sap", "vertex_ai", "watsonx")
_NEARBY_SUFFIXES = (".localhost", ".local", ".internal", ".lan")
_USUAL_PORTS = {"http": 80, "https": 443}


def is_own_address(provider: str, address: str, usual: str | None = None) -> bool:
    """One of its official ones, or the one that its own variable names. `usual` is LiteLLM's for it."""
    name, origin = family(provider), origin_of(address)
    if any(fnmatchcase(origin, official) for official in _ORIGINS.get(name, ())):
        return True
    variables = (base_variable(provider), f"{name.upper()}_BASE_URL", _OTHER_VARIABLES.get(name, ""))
    if named := [base for variable in variables if (base := os.environ.get(variable, "").strip())]:
        return any(_is_beneath(address, base) for base in named)
    return bool(origin and usual and origin == origin_of(usual))


def family(provider: str) -> str:
    return _SAME_AS.get(provider, provider)


def base_variable(provider: str) -> str:
    return f"{family(provider).upper()}_API_BASE"


def signs_in_by_itself(provider: str) -> bool:
    return family(provider) in _SIGNING_IN


def is_same_address(one: str, other: str) -> bool:
    return bool(origin_of(one)) and (origin_of(one), _root(one)) == (origin_of(other), _root(other))


def origin_of(address: str) -> str:
    """Empty for what is no address, or might be read as another host's."""
    try:
        parts = urlsplit(address)
        port = "" if parts.port in (None, _USUAL_PORTS.get(parts.scheme)) else f":{parts.port}"
    except ValueError:
        return ""
    return f"{parts.scheme}://{parts.hostname}{port}" if parts.hostname and "\\" not in parts.netloc else ""


def _is_beneath(address: str, base: str) -> bool:
    """The path counts, since one gateway may serve many providers and customers."""
    if not origin_of(address) or origin_of(address) != origin_of(base):
        return False
    path = urlsplit(address).path
    return _root(address) == _root(base) or (
        path.startswith(f"{urlsplit(base).path.rstrip('/')}/") and ".." not in path
    )


def _root(address: str) -> str:
    return urlsplit(address).path.rstrip("/").removesuffix("/v1")


def is_nearby(host: str) -> bool:
    """On this machine, or its own network."""
    try:
        return ip_address(host).is_private
    except ValueError:
        return "." not in host or host.endswith(_NEARBY_SUFFIXES)
