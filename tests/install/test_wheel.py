"""AGW as it is installed from its wheel, with no Node and away from the checkout.

`INSTALLED_AGW` names the `agw` of any other installation to check.
"""

import json
import os
import re
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from tests.gateway import Gateway, eventually, run_agw

INSTALLED = os.environ.get("INSTALLED_AGW") or str(Path(__file__).parents[2] / "dist/.venv/bin/agw")

pytestmark = pytest.mark.wheel


@pytest.fixture
def bare(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # It may write bytecode, or each of its processes would compile Ray anew.
    return {"PATH": str(tmp_path), "HOME": str(tmp_path), "PYTHONDONTWRITEBYTECODE": ""}


def test_it_serves_the_page_and_runs_the_demo(tmp_path, bare):
    with Gateway(tmp_path / "home", "--demo", "--no-dashboard", program=INSTALLED, **bare) as gateway:
        assets = re.findall(r'"\.?(/assets/[^"]+)"', gateway.http.get("/").text)
        assert {Path(asset).suffix for asset in assets} == {".js", ".css"}
        assert all(gateway.http.get(asset).is_success for asset in assets)
        request = gateway.say("Plan the trip", gateway.new_room())
        [asked] = eventually(lambda: gateway.api("GET", "/api/questions"))
        gateway.api("POST", "/api/question", request_id=asked["request_id"], answer="approve")
        assert "The trip is planned" in gateway.outcome(request)["answer"]
        types = {
            each["type"]
            for kind in ("agents", "channels")
            for each in gateway.api("GET", f"/api/forms/{kind}")
        }
        assert {"acp", "opencode", "feishu", "weixin"} <= types  # Each adapter has been imported.


async def test_guardian_starts_as_a_server_and_as_a_hook(tmp_path, bare):
    server = StdioServerParameters(command=INSTALLED, args=["guardian", "mcp"], env=bare)
    async with Client(server) as client:
        answer = await client.call_tool("review_agent_action_plan", {"proposedAction": "git reset --hard"})
    assert json.loads(answer.content[0].text)["allowed"] is False
    call = {"tool_name": "Bash", "tool_input": {"command": "git reset --hard"}, "cwd": str(tmp_path)}
    hook = run_agw(tmp_path, "guardian", "hook", stdin=json.dumps(call), program=INSTALLED, **bare)
    assert json.loads(hook.stdout)["hookSpecificOutput"]["permissionDecision"] in ("ask", "deny")
