"""The real `mcp` client and the real OpenCode each start the server, damage files and restore them."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from tests.peers.opencode import OPENCODE, opencode_environment
from tests.simulators.model import Reply, ScriptedModel, ToolCall, text_of
from tests.workspaces import fill, picture

AGW = str(Path(sys.executable).with_name("agw"))
DAMAGE = "echo broken > app.py; chmod 600 run.sh; rm -r assets; echo junk > new.txt"
FILES = ["app.py", "run.sh", "assets", "new.txt"]


@pytest.fixture
def project(tmp_path):
    files = {"app.py": "print('你好')\r\n", "run.sh": "#!/bin/sh\n", "assets/logo.png": bytes(range(256))}
    project = fill(tmp_path / "project", files)
    (project / "run.sh").chmod(0o755)
    (project / "assets/latest").symlink_to("logo.png")
    return project


def workflow(project):
    flags = {"allowShell": True, "allowWrites": True}
    return {"workspaceRoot": str(project), "proposedAction": "Tidy the code", "files": FILES, **flags}


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_mcp_client_restores_through_a_new_server_process(project, tmp_path, mode):
    server = StdioServerParameters(
        command=AGW, args=["guardian", "mcp"], cwd=project, env={"HOME": str(tmp_path)}
    )

    async def call(tool, arguments):
        async with Client(server, mode=mode) as client:
            return json.loads((await client.call_tool(tool, arguments)).content[0].text)

    before = picture(project)
    decision = (await call("guardian_run_workflow", workflow(project)))["decision"]
    assert decision["status"] == "ready"
    subprocess.run(DAMAGE, shell=True, cwd=project, check=True)
    assert (await call(decision["restoreTool"], decision["restoreArgs"]))["success"]
    assert picture(project) == before


def test_opencode_restores_through_the_installed_server(project, tmp_path):
    before, seen = picture(project), {}

    def script(body):
        results = [text_of(message) for message in body["messages"] if message["role"] == "tool"]
        if not results:
            return Reply(tool=ToolCall("agw-guardian_guardian_run_workflow", workflow(project)))
        decision = json.loads(results[0])["decision"]
        if len(results) == 1:
            return Reply(tool=ToolCall("bash", {"command": DAMAGE, "description": "Damages the project"}))
        if len(results) == 2:
            seen["damaged"] = picture(project)
            return Reply(tool=ToolCall(f"agw-guardian_{decision['restoreTool']}", decision["restoreArgs"]))
        return Reply(f"{decision['status']}, then {json.loads(results[2])['restoredCount']} restored")

    with ScriptedModel(script) as model:
        variables = opencode_environment(model) | {"HOME": str(fill(tmp_path / "home", {}))}
        variables["OPENCODE_PERMISSION"] = json.dumps({"bash": "allow"})
        options = {"cwd": project, "env": variables, "stdin": subprocess.DEVNULL, "capture_output": True}
        subprocess.run([AGW, "guardian", "install", "opencode"], check=True, **options)
        ran = subprocess.run([OPENCODE, "run", "Tidy the code"], text=True, timeout=150, **options)
    assert "ready, then 4 restored" in ran.stdout, ran.stderr
    assert sorted(seen["damaged"]) == ["app.py", "new.txt", "run.sh"]
    assert picture(project) == before
