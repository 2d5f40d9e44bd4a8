"""Ollama, llama.cpp and LiteLLM's proxy themselves, each with a tiny real model. `make test-servers` runs these."""

import asyncio
import json
import os
import shutil
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx
import pytest

from roundtable.models import local
from roundtable.models.calls import Caller, Prompt, PromptTooLong
from roundtable.models.catalog import load_catalog
from roundtable.models.litellm_client import call_model
from roundtable.models.trial_prompts import long_prompt
from roundtable.settings import Settings
from tests.support.processes import Process, Service, environment_for, free_port, run
from tests.support.waiting import until

TINY = Settings(local_model="HuggingFaceTB/SmolLM2-135M-Instruct")
PROXY = Path(__file__).parents[2] / ".venv-proxy" / "bin" / "litellm"
QUIET = {"OLLAMA_NO_CLOUD": "1", "LITELLM_LOCAL_MODEL_COST_MAP": "True", "DO_NOT_TRACK": "1"}

pytestmark = [pytest.mark.servers, pytest.mark.slow, pytest.mark.timeout(900)]
each_server = pytest.mark.parametrize("model", ["ollama", "llama.cpp", "proxy"])


def answers(process, url):
    with suppress(httpx.HTTPError):
        return process.is_running() and httpx.get(url, trust_env=False).is_success


def start_ollama(stack, folder):
    program, address = shutil.which("ollama"), f"127.0.0.1:{free_port()}"
    assert program, "Put ollama on PATH."
    environment = os.environ | QUIET | {"OLLAMA_HOST": address, "HOME": str(folder)}
    process = stack.enter_context(Process(environment, [program, "serve"], folder / "ollama.log"))
    until(lambda: answers(process, f"http://{address}"), "Ollama")
    (folder / "Modelfile").write_text(f"FROM {local.prepare(TINY).path}\n")
    assert run(environment, program, "create", "tiny", cwd=folder).returncode == 0
    return {"model": "ollama_chat/tiny", "api_base": f"http://{address}"}


def start_proxy(stack, folder, behind):
    port, file = free_port(), folder / "proxy.yaml"
    listed = {
        "model_list": [{"model_name": "tiny", "litellm_params": behind}],
        "general_settings": {"master_key": "sk-1"},
    }
    file.write_text(json.dumps(listed))
    command = [str(PROXY), "--config", str(file), "--host", "127.0.0.1", "--port", str(port), "--telemetry", "False"]
    process = stack.enter_context(Process(os.environ | QUIET, command, folder / "proxy.log"))
    until(lambda: answers(process, f"http://127.0.0.1:{port}/health/liveliness"), "the proxy")
    return {"model": "openai/tiny", "api_base": f"http://127.0.0.1:{port}/v1", "api_key": "sk-1"}


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    folder, endpoint = tmp_path_factory.mktemp("servers"), asyncio.run(local.endpoint(TINY))
    llama = {"model": "openai/tiny", "api_base": endpoint.api_base, "api_key": endpoint.api_key}
    with ExitStack() as stack:
        entries = {
            "ollama": start_ollama(stack, folder),
            "llama.cpp": llama,
            "proxy": start_proxy(stack, folder, llama),
        }
        (home := folder / "home").mkdir()
        models = [{"name": name, "small": True, **entry} for name, entry in entries.items()]
        (home / "config.yaml").write_text(json.dumps({"models": models}))
        yield stack.enter_context(Service(environment_for(home, None)))


def call(service, model, prompt):
    settings = Settings(home=service.home)
    brief = Prompt(prompt.messages, max_tokens=4)
    return asyncio.run(call_model(settings, load_catalog(settings).get(model), brief, Caller("check", "test", "test")))


@each_server
def test_a_talk_and_a_question_run_to_their_end(service, model):
    api = service.api
    job = api.wait(api.start(model=model, selectedAgents=["finance", "sceptic"], maxCycles=1), seconds=600)
    assert ({"finance", "sceptic"} & set(api.speakers(job)) != set(), job["step3"]["degraded"]) == (True, False)
    assert api.answer(api.ask("What is a lease?", "fast", model_name=model))["content"]


@each_server
def test_a_prompt_past_ollamas_usual_window_arrives_whole_and_one_past_the_models_is_refused(service, model):
    assert call(service, model, long_prompt(4500)).usage.prompt_tokens > 4096
    with pytest.raises(PromptTooLong):
        call(service, model, long_prompt(12_000))
