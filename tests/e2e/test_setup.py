"""A newcomer's first command, with the real OpenCode on PATH and another home's gateway running."""

import re

from tests.gateway import Client, eventually, run_agw
from tests.peers.opencode import OPENCODE, opencode_environment
from tests.ports import free_port
from tests.simulators.feishu import FeishuSimulator
from tests.simulators.model import MODEL


def test_setup_ends_with_an_answer_and_can_be_run_again(gateway, model, tmp_path):
    home, client = tmp_path / "home", Client(free_port())
    environment = opencode_environment(model) | {
        "PATH": f"{OPENCODE.parent}:/usr/bin:/bin",
        "HOME": str(tmp_path),
        "AGW_PORT": str(client.port),
    }
    with FeishuSimulator() as feishu:
        answers = [
            *("y", "my coder", "", "y", "coder", ""),  # The name is refused, and it asks again.
            *(
                "y",
                "typo",
                "http://127.0.0.1:1/v1",
                "",
                "any",
                "n",
                "n",
            ),  # Its test fails, and it is not kept.
            *("y", "writer", model.url, "", MODEL, "n"),
            *("nobody", "Coder"),
            *("y", feishu.url, feishu.app_id, feishu.app_secret),
        ]
        try:
            first = run_agw(home, "setup", stdin="\n".join(answers) + "\n", **environment)
            assert first.returncode == 0, first.stdout + first.stderr
            assert "typo does not work" in first.stdout
            assert re.search(r"\ncoder: echo: .*Say hello", first.stdout, re.DOTALL)
            client.log_in(password := re.search(r"Admin password: (\S+)", first.stdout)[1])
            team = [(each["name"], each["is_master"]) for each in client.api("GET", "/api/agents")]
            assert team == [("coder", True), ("writer", False)]
            client.wait_for("channels", "feishu", "connected")
            feishu.say("oc_direct", "ou_new", re.findall(r"/pair \w+", first.stdout)[-1], direct=True)
            eventually(lambda: client.api("GET", "/api/channels")[0]["owners"] == ["ou_new"])

            again = run_agw(home, "setup", stdin="n\nwriter\n", **environment)
            assert (again.returncode, "\nwriter: echo: " in again.stdout) == (0, True)

            dashboards = {each.api("GET", "/api/status")["dashboard_url"] for each in (client, gateway)}
            assert len(dashboards - {None}) == 2
            assert not any(
                password.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file()
            )
        finally:
            assert run_agw(home, "down").returncode == 0
    assert (client.is_healthy(), gateway.is_healthy()) == (False, True)


def test_setup_with_nothing_installed_says_what_to_do(tmp_path):
    result = run_agw(tmp_path / "home", "setup", stdin="n\n", PATH=str(tmp_path))
    assert (result.returncode, "agw up --demo" in result.stderr) == (1, True)
