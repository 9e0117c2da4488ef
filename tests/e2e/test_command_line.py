import ipaddress
import json
import os
import re
import shutil
import signal
import socket
from importlib.metadata import version

import pytest
from websockets.exceptions import ConnectionClosed

from tests.gateway import Gateway, eventually, is_running, run_agw
from tests.ports import free_port


def assert_one_line(result, words, code=1):
    assert result.returncode == code
    assert re.fullmatch(f"Error: .*{words}.*\n", result.stdout + result.stderr)


def test_version(tmp_path):
    assert run_agw(tmp_path, "--version").stdout == f"agw {version('agw')}\n"


@pytest.mark.parametrize("command", ["--version", "status", "chat /help", "agent list"])
def test_quick_commands_import_nothing_heavy(gateway, command):
    result = gateway.agw(*command.split(), PYTHONPROFILEIMPORTTIME="1")
    imported = set(re.findall(r"\| +(\w+)$", result.stderr, re.MULTILINE))
    assert (result.returncode, "typer" in imported) == (0, True)
    assert imported & {"ray", "duckdb", "fastapi", "httpx", "rich"} == set()


def test_a_taken_port(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert_one_line(run_agw(tmp_path, "up", AGW_PORT=str(port)), f"Port {port} is already in use")


def test_a_second_up_on_one_home(gateway):
    assert_one_line(gateway.agw("up", "--port", free_port()), f"already running.*{gateway.port}")
    assert gateway.is_healthy()


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("config.json", '{"api": ', "config.json is not valid JSON"),
        ("config.json", '{"api": {"port": 0}}', "config.json, line 1: api.port"),
        ("ledger.duckdb", "rubbish", "ledger cannot be opened"),
    ],
)
def test_a_broken_home(tmp_path, name, content, words):
    (tmp_path / name).write_text(content)
    assert_one_line(run_agw(tmp_path, "up", "--port", free_port()), words)


@pytest.mark.parametrize("command", ["status", "chat hello"])
def test_commands_that_need_the_gateway_say_so(tmp_path, command):
    assert_one_line(run_agw(tmp_path, *command.split()), "not running.*agw up", code=4)


def test_the_team_can_be_edited_while_the_gateway_is_stopped(tmp_path):
    team = tmp_path / "team.yaml"
    team.write_text("agents:\n- {name: a, type: mock, endpoint: 'http://127.0.0.1:1', api_key: s3cret}\n")
    assert run_agw(tmp_path, "apply", team).stdout == "Added agent a.\n"
    assert "a (master)" in run_agw(tmp_path, "agent", "set", "a", "--master", "--alias", "b").stdout
    assert_one_line(run_agw(tmp_path, "agent", "add", "B", "--type", "demo"), "taken by the agent a")
    [agent] = json.loads(run_agw(tmp_path, "agent", "list", "--json").stdout)
    assert (agent["aliases"], agent["api_key"]) == (["b"], "********")
    assert run_agw(tmp_path, "agent", "remove", "a").returncode == 0
    added = run_agw(tmp_path, "channel", "add", "feishu", "--app-id", "cli_1", "--app-secret", "s")
    assert re.search(r"/pair (\w+)", added.stdout).group(1) in run_agw(tmp_path, "channel", "list").stdout
    assert "disabled" in run_agw(tmp_path, "channel", "set", "feishu", "--disable").stdout
    assert run_agw(tmp_path, "channel", "remove", "feishu").returncode == 0


def test_chat_prints_each_answer_whole_and_fails_if_the_request_did(gateway, room):
    result = gateway.agw("chat", "--room", room, "@lead @韩素梅 [[say one \x1b[2Jtwo]] [[slow 0.05]]")
    assert sorted(result.stdout.splitlines()) == ["lead: one [2Jtwo", "韩素梅: one [2Jtwo"]
    result = gateway.agw("chat", "--room", room, "--json", stdin="[[error 500]]")
    assert (result.returncode, json.loads(result.stdout)["state"]) == (1, "failed")


def test_status(gateway):
    assert re.search(r"lead \(master\) +openai +online", gateway.agw("status").stdout)
    assert json.loads(gateway.agw("status", "--json").stdout)["url"] == gateway.url


def test_ctrl_c_closes_sockets_and_leaves_no_process_and_the_turn_goes_on_later(tmp_path, model):
    with Gateway(tmp_path / "home", "--no-dashboard") as gateway:
        assert gateway.api("GET", "/api/status")["dashboard_url"] is None
        gateway.add_agent("a", "openai", endpoint=model.url, is_master=True)
        request = gateway.say("[[hold]]")
        model.wait_until_held()
        processes = gateway.processes()
        with gateway.socket("default") as web:
            os.killpg(gateway.process.pid, signal.SIGINT)
            with pytest.raises(ConnectionClosed, match="1012"):
                web.until("pong")
        assert gateway.process.wait(30) == 0
        assert not any(map(is_running, processes))
        assert gateway.output.endswith("Stopping...\n")
        assert not (gateway.home / "ledger.duckdb.wal").exists()

        gateway.start()
        eventually(lambda: len(model.requests) == 2 and model.held)
        model.release()
        assert gateway.outcome(request)["state"] == "completed"


@pytest.mark.timeout(400)
def test_up_and_a_chat_connect_to_loopback_only(tmp_path, model):
    assert shutil.which("strace"), "This test needs strace."
    trace = tmp_path / "trace"
    strace = [
        "strace",
        "-f",
        "--seccomp-bpf",
        "-e",
        "trace=connect,sendto,sendmsg,sendmmsg",
        "-s",
        "0",
        "-o",
        trace,
    ]
    with Gateway(tmp_path / "home", wrapper=strace) as gateway:
        gateway.add_agent("a", "openai", endpoint=model.url, is_master=True)
        assert gateway.agw("chat", "hello").stdout == "a: echo: [admin] hello\n"
    calls = trace.read_text()
    assert f"htons({model.port})" in calls
    assert "htons(53)" not in calls
    addresses = set(re.findall(r'inet_(?:addr\(|pton\(AF_INET6, )"(?:::ffff:)?([^"]+)"', calls))
    assert [address for address in addresses if not ipaddress.ip_address(address).is_loopback] == []
    assert "127.0.0.1" in addresses


def test_tab_completes_an_agents_name(gateway):
    typed = {"_AGW_COMPLETE": "complete_bash", "COMP_WORDS": "agw agent set le", "COMP_CWORD": "3"}
    assert gateway.agw(**typed).stdout == "lead\n"


@pytest.mark.parametrize(
    ("mistake", "advice", "code"),
    [
        ("start", "Use `agw up`", 2),
        ("agent add nano --type nanobot", "Give --endpoint and --api-key", 1),
        ("agent add lead --type opencode", "`agw agent set` changes", 1),
        ("agent set laed --master", "`agw agent list` shows", 1),
        ("chat --room nowhere hi", "no room 'nowhere'. The newest are: ", 1),
    ],
)
def test_a_newcomers_mistake_is_met_with_advice(gateway, mistake, advice, code):
    assert_one_line(gateway.agw(*mistake.split()), advice, code)


def test_a_relative_workspace_is_taken_from_the_current_folder(gateway, new_agent, tmp_path, monkeypatch):
    name = new_agent("opencode", "disabled", enabled=False)
    monkeypatch.chdir(tmp_path)
    assert gateway.agw("agent", "set", name, "--workspace", ".").returncode == 0
    assert gateway.api("GET", f"/api/agents/{name}/config")["workspace"] == str(tmp_path)
