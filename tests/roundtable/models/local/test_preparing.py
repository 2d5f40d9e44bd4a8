import signal

import pytest

from roundtable.errors import ConfigError
from roundtable.models.local import prepare, traits
from roundtable.settings import Settings
from tests.roundtable.models.local.tiny_llama import tiny_llama

QWEN = "Qwen/Qwen3-1.7B-GGUF"
SMOL = "HuggingFaceTB/SmolLM2-360M-Instruct"
GGUF = b"GGUF" + bytes(range(200))
PREPARE = "print(local.prepare(Settings()).path)"


@pytest.fixture(autouse=True)
def _defaults_on_offer(hub):
    hub.repositories = {QWEN: {"README.md": b"Qwen3", "Qwen3-1.7B-Q8_0.gguf": GGUF}, SMOL: tiny_llama()}


def fault_of(choice=None) -> str:
    with pytest.raises(ConfigError, match="set ROUNDTABLE_MODEL and ROUNDTABLE_API_KEY") as caught:
        prepare(Settings(local_model=choice))
    return str(caught.value)


def test_the_default_is_qwen_where_the_hub_gives_it(hub):
    model = prepare(Settings())

    assert (model.label, model.traits.english_only, model.path.read_bytes()) == ("Qwen3-1.7B", False, GGUF)
    assert hub.listed == [QWEN]
    assert not traits(Settings()).english_only


@pytest.mark.parametrize("status", [401, 403, 404])
@pytest.mark.parametrize("stage", ["listing_status", "file_status"])
def test_a_refusal_moves_on_to_smollm_and_says_so(hub, capsys, stage, status):
    getattr(hub, stage)[QWEN] = status
    assert not traits(Settings()).english_only

    model = prepare(Settings())

    assert (model.label, model.traits.english_only) == ("SmolLM2-360M-Instruct", True)
    assert hub.listed == [QWEN, SMOL]
    assert traits(Settings()).english_only
    assert f"refused {QWEN} (HTTP {status})" in capsys.readouterr().err


def test_when_all_are_refused_each_is_named(hub):
    hub.listing_status = {QWEN: 403, SMOL: 404}

    assert f"{QWEN} (HTTP 403) and {SMOL} (HTTP 404)" in fault_of()


def test_a_named_repository_has_no_substitute(hub):
    assert "refused no/such (HTTP 404)" in fault_of("no/such")
    assert hub.listed == ["no/such"]


@pytest.mark.parametrize("status", [429, 503])
def test_a_hub_in_trouble_is_no_reason_to_downgrade(hub, status):
    hub.listing_status[QWEN] = status

    assert f"HTTP {status}" in fault_of()
    assert SMOL not in hub.listed


@pytest.mark.slow  # The hub's client waits between its tries.
def test_a_cut_download_is_an_error_and_the_next_try_is_whole(hub):
    hub.cut_downloads = True
    assert "HF_ENDPOINT" in fault_of()
    assert SMOL not in hub.listed

    hub.cut_downloads = False
    assert prepare(Settings()).path.read_bytes() == GGUF


def test_no_network_is_explained(hub):
    hub.shutdown()
    hub.server_close()

    assert f"could not download {QWEN} from {hub.url}" in fault_of()


def test_once_prepared_no_home_asks_the_hub_again(hub, tmp_path):
    hub.listing_status[QWEN] = 403
    first = prepare(Settings(home=tmp_path / "one"))
    hub.shutdown()
    hub.server_close()

    assert prepare(Settings(home=tmp_path / "two")) == first
    assert prepare(Settings(local_model=SMOL)) == first


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_bytes(b"GGUF")])
def test_a_converted_file_that_was_removed_or_cut_is_made_again(damage):
    path = prepare(Settings(local_model=SMOL)).path
    whole = path.read_bytes()
    damage(path)

    assert prepare(Settings(local_model=SMOL)).path.read_bytes() == whole


def test_one_quantisation_is_downloaded_of_many(hub):
    files = ["a-F16.gguf", "a-Q4_K_M-00001-of-00002.gguf", "a-Q8_0.gguf", "mmproj-Q4_K_M.gguf"]
    hub.repositories["some/one"] = dict.fromkeys(files, GGUF)

    prepare(Settings(local_model="some/one"))

    assert hub.downloaded == ["a-Q8_0.gguf"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (tiny_llama(model_type="gpt2"), "architecture is gpt2"),
        (tiny_llama(rope_scaling={"rope_type": "llama3"}), "scaled rotary"),
        (tiny_llama(splitter="Metaspace"), "byte-level tokenizers"),
        (tiny_llama(template=None), "no chat template"),
        (tiny_llama() | {"config.json": b"<html></html>"}, "cannot be read"),
        ({"model.safetensors": b"weights alone"}, "lacks 'config.json'"),
        ({"README.md": b"Nothing here"}, "neither"),
    ],
)
def test_what_cannot_be_converted_is_turned_down_before_its_weights_are_downloaded(hub, files, cause):
    hub.repositories["some/one"] = files

    assert cause in fault_of("some/one")
    assert "model.safetensors" not in hub.downloaded


@pytest.mark.parametrize("weights", [b"not safetensors", tiny_llama()["model.safetensors"][:-100]], ids=len)
def test_broken_weights_leave_no_model_behind(hub, tmp_path, weights):
    hub.repositories[SMOL]["model.safetensors"] = weights

    assert "cannot be read" in fault_of(SMOL)
    assert not list(tmp_path.rglob("*.gguf*"))


def test_a_file_is_used_where_it_lies(hub, tmp_path):
    path = tmp_path / "我的 model.gguf"
    path.write_bytes(GGUF)

    model = prepare(Settings(local_model=str(path)))

    assert (model.path, model.label, model.traits.english_only) == (path, "我的 model", False)
    assert hub.listed == []


def test_smollm_is_known_before_its_download_and_under_another_name(tmp_path):
    assert traits(Settings(local_model=SMOL)).english_only

    renamed = prepare(Settings(local_model=SMOL)).path.rename(tmp_path / "model.gguf")

    assert traits(Settings(local_model=str(renamed))).english_only


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        ("models/gone.gguf", "No such file"),
        ("qwen", "No such file"),
        ("notes", "not a GGUF"),
        (".", "directory"),
    ],
)
def test_a_bad_file_is_named(hub, tmp_path, monkeypatch, choice, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes").write_text("Some notes")

    assert cause in fault_of(choice)
    assert not traits(Settings(local_model=choice)).english_only
    assert hub.listed == []


@pytest.mark.parametrize("downloaded_already", [False, True])
@pytest.mark.process
def test_a_disk_that_takes_no_more_is_explained(tmp_path, monkeypatch, python, downloaded_already):
    monkeypatch.setenv("ROUNDTABLE_LOCAL_MODEL", SMOL)
    if downloaded_already:
        prepare(Settings()).path.unlink()

    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))\n"
    _, errors = python(limit + PREPARE).communicate()

    assert "ConfigError: The local model is not available: cannot write to" in errors
    assert not list(tmp_path.rglob("*.gguf*"))


@pytest.mark.process
def test_two_processes_download_once(hub, python):
    hub.downloads_may_end.clear()
    first = python(PREPARE)
    assert hub.download_begun.wait(60)
    second = python(PREPARE)
    assert "Waiting for another process" in second.stderr.readline()
    hub.downloads_may_end.set()

    assert first.stdout.read() == second.stdout.read() == f"{prepare(Settings()).path}\n"
    assert len(hub.downloaded) == 1


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.process
def test_an_interrupted_download_is_not_taken_as_whole(hub, python, interruption):
    hub.downloads_may_end.clear()
    process = python(PREPARE)
    assert hub.download_begun.wait(60)
    process.send_signal(interruption)
    assert process.wait() != 0
    hub.downloads_may_end.set()

    assert prepare(Settings()).path.read_bytes() == GGUF


@pytest.mark.process
def test_importing_and_asking_load_nothing_heavy(python):
    program = "import sys; local.traits(Settings()); print(*sys.modules)"
    modules = set(python(program).stdout.read().split())

    assert "roundtable.models.local" in modules
    assert not modules & {"numpy", "gguf", "huggingface_hub", "xllamacpp"}
