"""`roundtable doctor`."""

import pytest

from tests.support.processes import API_KEY, free_port
from tests.support.provider import Fail, Say, ScriptedProvider


def faults_in(result):
    return [line for line in result.stdout.splitlines() if line.startswith("FAULT")]


def test_a_running_service_is_in_order(roundtable, shared_provider):
    shared_provider.script = lambda call: Say("ready")
    checked = roundtable("doctor")

    assert checked.returncode == 0, checked.stdout + checked.stderr
    for text in ("is migrated", "roundtable/job is registered", "1 alive", "openai/scripted answered"):
        assert text in checked.stdout
    assert len(shared_provider.calls) == 1


@pytest.mark.process
def test_a_fresh_machine_is_no_fault_and_nothing_is_made(alone, tmp_path):
    checked = alone("doctor", ROUNDTABLE_MODEL="", XDG_CACHE_HOME=str(tmp_path / "cache"))

    assert checked.returncode == 0, checked.stdout + checked.stderr
    for text in ("There is none yet", "No service is running", "not downloaded yet"):
        assert text in checked.stdout
    assert not list(tmp_path.iterdir())


@pytest.mark.process
def test_every_fault_is_named_and_no_secret_is(alone, tmp_path):
    agents = {"broken": "name: Broken\ndescription: [", "stray": "model: gone"}
    for name, config in agents.items():
        (folder := tmp_path / "home" / "agents" / name).mkdir(parents=True)
        (folder / "SOUL.md").write_text("You advise.")
        (folder / "config.yaml").write_text(config)
    config = "check_model: nothing\nmodels: [{name: spare, model: openai/spare, api_key: $UNSET_KEY}]"
    (tmp_path / "home" / "config.yaml").write_text(config)

    with ScriptedProvider(lambda call: Fail(401, f"Bad key {API_KEY}")) as provider:
        checked = alone(
            "doctor",
            ROUNDTABLE_API_BASE=provider.url,
            ROUNDTABLE_DATABASE_URL=f"mysql+pymysql://me:hunter2@127.0.0.1:{free_port()}/plans",
            PREFECT_API_URL=f"http://me:hunter2@127.0.0.1:{free_port()}/api",
        )

    causes = ["check_model", "/plans does not answer", "/api/ does not answer", "config.yaml, line 2", "UNSET_KEY"]
    for cause, fault in zip([*causes, "refused the API key"], faults_in(checked), strict=True):
        assert cause in fault
    assert "stray: config.yaml has no model named 'gone'" in checked.stdout
    assert checked.returncode == 1
    assert not [secret for secret in (API_KEY, "hunter2") if secret in checked.stdout + checked.stderr]
    assert not (tmp_path / "home" / "prefect").exists()


def test_an_old_database_a_broken_file_and_an_idle_pool(service, alone, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home" / "roundtable.db").touch()
    (tmp_path / "home" / "config.yaml").write_text("models: [")
    checked = alone("doctor", PREFECT_API_URL=service.prefect_url, ROUNDTABLE_WORK_POOL="idle")

    for cause in ("config.yaml, line 1", "roundtable db upgrade", "work pool roundtable, not idle", "None is alive"):
        assert cause in "\n".join(faults_in(checked))


@pytest.mark.process
def test_a_bad_setting_is_named(alone):
    checked = alone("doctor", ROUNDTABLE_TURN_TIMEOUT="soon")

    assert checked.returncode == 1
    assert "ROUNDTABLE_TURN_TIMEOUT" in faults_in(checked)[0]
