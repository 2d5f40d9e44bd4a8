"""The child process: llama.cpp's OpenAI-compatible server, for as long as standard input stays open.

It reads one line of JSON, {path, label, key, threads, context, small}, and writes one when ready,
{address, context_window}.
"""

import json
import os
import sys
import threading
from typing import Any

import httpx
import xllamacpp  # type: ignore[import-untyped]

_ERRORS_ONLY = 1


def main() -> None:
    order = json.loads(sys.stdin.readline())
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with os.fdopen(os.dup(1), "w") as parent:
        os.dup2(2, 1)  # Whatever llama.cpp prints goes to the log.
        server = xllamacpp.Server(_parameters(**order))
        address = server.listening_address
        ready = {"address": address, "context_window": _context_window(address, order["key"])}
        print(json.dumps(ready), file=parent)
    threading.Event().wait()


def _end_with_parent() -> None:
    """However the parent ends, the system closes its end of the pipe."""
    while os.read(0, 1):
        pass
    os._exit(0)


def _context_window(address: str, key: str) -> int:
    """A model trained on a shorter context gets less than was asked for."""
    headers = {"Authorization": f"Bearer {key}"}
    answer = httpx.get(f"{address}/props", headers=headers, timeout=None, trust_env=False)
    return int(answer.raise_for_status().json()["default_generation_settings"]["n_ctx"])


def _parameters(path: str, label: str, key: str, threads: int, context: int, small: bool) -> Any:
    parameters = xllamacpp.CommonParams()
    parameters.model.path = path
    parameters.model_alias = {label}
    parameters.verbosity = _ERRORS_ONLY
    parameters.cpuparams.n_threads = parameters.cpuparams_batch.n_threads = threads
    _keep_private(parameters, key)
    _tune_for_roundtables(parameters, context, small)
    return parameters


def _keep_private(parameters: Any, key: str) -> None:
    parameters.hostnames = ["127.0.0.1"]
    parameters.port = 0
    parameters.api_keys = [key]
    parameters.cors_origins = ""
    parameters.cors_origins_explicit = True
    parameters.cors_credentials = False
    parameters.ui = False
    parameters.endpoint_slots = False
    parameters.offline = True


def _tune_for_roundtables(parameters: Any, context: int, small: bool) -> None:
    parameters.n_ctx = context
    # Speakers take turns, so one slot keeps their shared prefix. Other jobs' prefixes wait in memory.
    parameters.n_parallel = 1
    parameters.cache_prompt = True
    parameters.cache_ram_mib = 1024
    parameters.n_batch = 512  # A cancelled call is noticed only between batches.
    parameters.warmup = False
    # Tiny models loop without a penalty. A larger one must be free to repeat a figure.
    parameters.sampling.penalty_repeat = 1.1 if small else 1.03
    parameters.sampling.penalty_last_n = 256
    # On a CPU, Qwen3 would think for minutes before each turn.
    parameters.enable_reasoning = 0
    parameters.default_template_kwargs = {"enable_thinking": "false"}


if __name__ == "__main__":
    main()
