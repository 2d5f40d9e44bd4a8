"""`bash`, in the real bubblewrap."""

import asyncio
import shlex
from pathlib import Path

import psutil
import pytest

from roundtable.limits import MAX_FILE_BYTES, MAX_TOOL_OUTPUT_CHARS, MAX_WORKSPACE_FILES
from roundtable.process.event_loop import new_loop
from roundtable.settings import Settings
from roundtable.tools.bash.sandbox import MAX_PROCESSES, SCRATCH_BYTES
from tests.support.processes import command_of, is_alive
from tests.support.waiting import until


@pytest.fixture
def bash(bench, bubblewrap):
    bench.switch_on("bash")
    return lambda command: bench.call("bash", command=command)


async def test_it_is_off_unless_switched_on(bench):
    assert "not available" in (await bench.call("bash", command="echo ran")).text


async def test_it_sees_the_workspace_and_its_changes_are_stored(bench, bash):
    kept = {"资料/数 据.csv": b"3\n4\n", "-n": b"", "长" * 100: b"too long a name for Linux"}
    bench.workspace.contents = {**kept, "old": b"x", "log": b"a\n"}
    outcome = await bash(
        "awk '{sum += $1} END {print sum}' 资料/* | tee /mnt/user-data/outputs/sum.txt\n"
        "echo b >>log; rm old; mkdir old; printf '\\0\\377' >old/bytes; ln log twin; chmod 0 log; echo x >/tmp/scratch"
    )
    changed = {"log": b"a\nb\n", "old/bytes": b"\0\xff", "sum.txt": b"7\n", "twin": b"a\nb\n"}
    assert bench.workspace.contents == kept | changed
    assert outcome.text == "7\n[Stored: log, old/bytes, sum.txt, twin.]\n[Removed: old.]"
    assert (outcome.written, outcome.failed) == (tuple(changed), False)


def test_both_streams_and_the_exit_code_come_back_on_the_workers_loop(bench, bash):
    bench.workspace.contents = {"large": b"x" * MAX_FILE_BYTES}
    with asyncio.Runner(loop_factory=new_loop) as runner:
        outcome = runner.run(bash("wc -c <large; echo \"it's\" '$1' >/dev/stderr; cat; sleep 900 & exit 3"))
    assert (outcome.text, outcome.failed) == (f"{MAX_FILE_BYTES}\nit's $1\n[Exit code 3.]", True)


async def test_it_sees_no_secret(bench, bash, monkeypatch):
    monkeypatch.setenv("ROUNDTABLE_API_KEY", "sk-kept-outside")
    seen = await bash(f"env; cat /proc/[0-9]*/environ; cat {shlex.quote(str(bench.settings.config_file))}")
    assert "HOME=/tmp" in seen.text
    assert "config.yaml: No such file" in seen.text
    assert "sk-kept-outside" not in seen.text
    assert set((await bash("ls /")).text.split()).isdisjoint({"home", "root", "var", "run", "opt"})


async def test_a_home_among_the_systems_files_is_hidden(bench, bash):
    assert (await bash("ls /usr/share | wc -l")).text != "0"
    bench.settings = Settings(home=Path("/usr/share"), config=bench.settings.config_file)
    assert (await bash("ls /usr/share | wc -l")).text == "0"


async def test_it_has_no_network(sites, bash):
    outcome = await bash(f"printf 'GET / HTTP/1.0\\r\\n\\r\\n' >/dev/tcp/127.0.0.1/{sites.port}")
    assert "Connection refused" in outcome.text
    assert not sites.visits


async def test_only_folders_of_bounded_size_can_be_written(bash):
    writable = await bash("for folder in / /usr /etc /dev /dev/shm /tmp .; do [ -w $folder ] && echo $folder; done")
    assert writable.text.split() == ["/dev/shm", "/tmp", "."]
    assert (await bash("df -B1 --output=size /dev/shm /tmp .")).text.split()[1:] == [str(SCRATCH_BYTES)] * 3


async def test_memory_and_processes_are_limited(bench, bash):
    take_64_mb = "dd if=/dev/zero of=/dev/null bs=64M count=1"
    assert not (await bash(take_64_mb)).failed
    bench.switch_on("bash", memory_mb=48)
    assert "memory exhausted" in (await bash(take_64_mb)).text
    many = await bash(f"sh -c 'for each in $(seq {MAX_PROCESSES}); do sleep 900 & done'")
    assert "fork" in many.text


async def test_a_command_past_its_time_is_stopped_and_changes_nothing(bench, bash):
    bench.switch_on("bash", timeout=0.3)
    bench.workspace.contents = {"kept": b"x"}
    outcome = await bash("rm kept; sleep 900")
    assert (outcome.text, outcome.failed) == ("[Stopped: it took more than 0.3 s. No file was changed.]", True)
    assert bench.workspace.contents == {"kept": b"x"}


async def test_long_output_keeps_both_ends_and_endless_output_is_stopped(bash):
    long = (await bash("seq 100000")).text
    assert (long[:4], long[-7:], len(long) <= MAX_TOOL_OUTPUT_CHARS) == ("1\n2\n", "\n100000", True)
    assert (await bash("yes")).text.endswith("y\n[Stopped: it printed too much. No file was changed.]")


async def test_cancelling_ends_every_process(bash):
    def two_sleepers():
        found = [child for child in psutil.Process().children(recursive=True) if command_of(child) == ["sleep", "901"]]
        return found if len(found) == 2 else None

    call = asyncio.create_task(bash("setsid sleep 901 & sleep 901"))
    sleepers = await asyncio.to_thread(until, two_sleepers)
    call.cancel()
    with pytest.raises(asyncio.CancelledError):
        await call
    assert until(lambda: not any(map(is_alive, sleepers)))


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (f"truncate -s {MAX_FILE_BYTES + 1} kept", "kept has more than"),
        (f"rm kept; touch $(seq 0 {MAX_WORKSPACE_FILES})", f"at most {MAX_WORKSPACE_FILES} files"),
        ("mv kept 'a\\b'", "cannot be named"),
        ("mv kept $'\\xff'", "cannot be named"),
        ("truncate -s 90M kept other", "too large"),
        ("rm kept; echo \0", "no NUL"),
        ("rm kept #" + "x" * 200_000, "at most 100000 bytes"),
    ],
    ids=lambda value: value[:20],
)
async def test_what_cannot_be_stored_loses_nothing(bench, bash, command, cause):
    bench.workspace.contents = {"kept": b"x"}
    outcome = await bash(command)
    assert outcome.failed
    assert cause in outcome.text
    assert bench.workspace.contents == {"kept": b"x"}


async def test_a_link_is_not_followed(bench, bash):
    outcome = await bash(f"ln -s {shlex.quote(str(bench.settings.config_file))} link")
    assert "not plain files: link" in outcome.text
    assert not bench.workspace.contents


async def test_without_bubblewrap_nothing_runs(bench, tmp_path, monkeypatch):
    bench.switch_on("bash")
    monkeypatch.setenv("PATH", str(tmp_path))
    outcome = await bench.call("bash", command=f"echo >{tmp_path}/ran")
    assert (outcome.failed, (tmp_path / "ran").exists()) == (True, False)
    assert "bubblewrap is not installed" in outcome.text


async def test_a_bubblewrap_that_cannot_start_says_why(bash, monkeypatch):
    monkeypatch.setattr("roundtable.tools.bash.sandbox._ISOLATION", ("--not-in-this-version",))
    outcome = await bash("echo ran")
    assert outcome.failed
    assert "cannot run here, and no command runs without it. bwrap: Unknown option" in outcome.text


async def test_a_mistake_in_the_options_is_named(bench):
    bench.switch_on("bash", memory_mb="plenty")
    assert "the tool group bash: memory_mb" in (await bench.call("bash", command="true")).text
