import asyncio
import json
import sys

import psutil
import pytest

from agw_actors.backends import programs
from agw_actors.backends.keeper import Keeper
from agw_actors.backends.opencode.environment import asking_first
from agw_actors.backends.programs import Launch, Program
from agw_actors.backends.protocol import BackendError, Host, Unreachable
from agw_actors.settings.home import read_json
from agw_actors.settings.process_tree import end_recorded
from tests.integration.backends.support import is_alive, started_programs

PARENT = """
import subprocess, sys
print(subprocess.Popen(["/bin/sleep", "120"], start_new_session=True).pid, flush=True)
sys.stdin.read()
"""
SWEEP = """
import sys, pathlib
from agw_actors.runtime.processes import end_leftovers
from agw_actors.settings.home import Home
end_leftovers(Home.at(pathlib.Path(sys.argv[1])))
"""


@pytest.fixture
def host(tmp_path):
    return Host(tmp_path / "agents/tester", {"GIVEN": "yes"})


@pytest.fixture
async def start(host, tmp_path):
    started = []

    async def start(*command, **variables):
        started.append(await Program.start(Launch(command, str(tmp_path), variables, piped=True), host))
        return started[-1]

    yield start
    for program in started:
        await program.end()


@pytest.fixture
async def family(start):
    """A program, and a child of it in a process group of its own."""
    program = await start(sys.executable, "-c", PARENT)
    return (
        program,
        psutil.Process(program.process.pid),
        psutil.Process(int(await program.process.stdout.readline())),
    )


async def test_a_program_gets_the_hosts_environment_and_nothing_else(start):
    program = await start("/usr/bin/env", ADDED="too")
    assert sorted((await program.process.stdout.read()).split()) == [b"ADDED=too", b"GIVEN=yes"]


async def test_ending_a_program_ends_all_that_it_started(family, host):
    program, *processes = family
    await program.end()
    assert not any(map(is_alive, processes))
    assert started_programs(host.folder) == []


async def test_the_children_of_a_program_that_died_are_ended(family, host):
    _, parent, child = family
    [record] = host.folder.glob("programs/*.json")
    while str(child.pid) not in read_json(record):
        await asyncio.sleep(0.05)
    parent.kill()
    while record.exists():
        await asyncio.sleep(0.05)
    assert not is_alive(child)


async def test_a_start_ends_the_programs_of_an_earlier_process_only(family, start, monkeypatch):
    _, *processes = family
    await start("/bin/cat")
    assert all(map(is_alive, processes))
    monkeypatch.setattr(programs, "_THIS_PROCESS", "successor")
    await start("/bin/cat")
    assert not any(map(is_alive, processes))


async def test_the_gateways_sweep_ends_the_programs_of_every_agent(family, tmp_path):
    _, *processes = family
    sweep = await asyncio.create_subprocess_exec(sys.executable, "-c", SWEEP, tmp_path)
    assert await sweep.wait() == 0
    assert not any(map(is_alive, processes))


async def test_a_process_id_that_was_used_again_is_left_alone(family, tmp_path):
    _, parent, _ = family
    record = tmp_path / "stale.json"
    record.write_text(json.dumps({parent.pid: parent.create_time() - 60}))
    end_recorded(record)
    assert is_alive(parent)


async def test_what_is_missing_is_named(host, tmp_path):
    with pytest.raises(Unreachable, match="no-such-program is not installed"):
        await Program.start(Launch(["no-such-program"], str(tmp_path)), host)
    with pytest.raises(Unreachable, match="no-such-folder' is not a folder"):
        await Program.start(Launch(["/bin/cat"], str(tmp_path / "no-such-folder")), host)


async def test_a_program_that_fails_to_start_is_tried_twice_and_then_quoted(host, tmp_path):
    async def connect(program):
        await program.process.wait()
        raise BackendError("it exited")

    launch = Launch(["/bin/sh", "-c", "echo start >> starts; echo no licence >&2"], str(tmp_path))
    keeper = Keeper(host, lambda: launch, connect)
    for _ in range(2):
        with pytest.raises(Unreachable, match="It printed: no licence"):
            await keeper.probe()
    await keeper.close()
    assert (tmp_path / "starts").read_text() == "start\n" * 2


@pytest.mark.parametrize(
    ("own", "commands"),
    [
        ({}, {"*": "ask"}),
        ("allow", {"*": "ask"}),
        ("deny", {"*": "deny"}),
        ({"bash": "allow"}, {"*": "allow"}),
        ({"bash": {"git *": "allow"}}, {"*": "ask", "git *": "allow"}),
    ],
)
def test_opencode_asks_first_unless_the_user_says_otherwise(own, commands):
    variables = asking_first({"OPENCODE_CONFIG_CONTENT": json.dumps({"model": "a/b", "permission": own})})
    config = json.loads(variables["OPENCODE_CONFIG_CONTENT"])
    assert (config["model"], config["permission"]["bash"]) == ("a/b", commands)
