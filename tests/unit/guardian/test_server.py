"""The nine tools' names and shapes, through the real `mcp` client."""

import json
import re
from pathlib import Path

import pytest
from mcp import Client

from agw_actors.guardian.server import build_server
from tests.workspaces import fill, guardian_in

FLAGS = {"allowShell": True, "allowWrites": True}
REVIEW = {"risk", "allowed", "requiresCheckpoint", "reasons", "recommendedNextSteps"}
PARAMETERS = {  # The required ones first.
    "review_agent_action_plan": "proposedAction | workspaceRoot files allowWrites allowShell",
    "safe_checkpoint": "filePath | sessionId",
    "restore_latest": "filePath |",
    "prepare_safe_edit": "proposedAction files | sessionId allowWrites allowShell",
    "inspect_agent_environment_components": "| extraRoots maxFindings includeInstructions useCache"
    " cacheTtlMs",
    "score_agent_surface": "| extraRoots maxFindings",
    "triage_guardian_findings": "| extraRoots maxFindings",
    "guardian_run_workflow": "workspaceRoot proposedAction | files mode workflowId allowWrites"
    " allowShell createCheckpoints maxFindings refreshInspector",
    "guardian_restore_workflow": "workflowId |",
}


@pytest.fixture
def server(tmp_path):
    fill(
        tmp_path, {"project/a.py": "one", "project/.mcp.json": '{"mcpServers": {"a": {"command": "npx x"}}}'}
    )
    return build_server(guardian_in(tmp_path))


async def answer(server, tool, **arguments):
    async with Client(server) as client:
        result = await client.call_tool(tool, arguments)
    (block,) = result.content
    return block.text if result.is_error else json.loads(block.text)


async def test_the_tools_and_their_parameters(server):
    async with Client(server) as client:
        tools = (await client.list_tools()).tools
    listed = {}
    for tool in tools:
        required = tool.input_schema.get("required", [])
        listed[tool.name] = " ".join(
            [*required, "|", *(n for n in tool.input_schema["properties"] if n not in required)]
        )
    assert listed == PARAMETERS
    root = Path(__file__).parents[3]
    assert [name for name in listed if f"`{name}`" not in (root / "docs/guardian.md").read_text()] == []


async def test_a_workflow_and_its_restore(server, tmp_path):
    run = await answer(
        server,
        "guardian_run_workflow",
        workspaceRoot=".",
        proposedAction="pytest",
        files=["a.py"],
        mode=None,
        **FLAGS,
    )
    workflow_id = run["workflowId"]
    assert re.fullmatch(r"guardian-workflow-\d{13}-[0-9a-f]{8}", workflow_id)
    assert run["decision"] == {
        "workflowId": workflow_id,
        "status": "ready",
        "checkpointCreated": True,
        "checkpointCount": 1,
        "nextAction": "Go ahead with the action.",
        "restoreTool": "guardian_restore_workflow",
        "restoreArgs": {"workflowId": workflow_id},
    }
    assert set(run) == {
        *(
            "decision",
            "workflowId",
            "resumed",
            "statePath",
            "status",
            "mode",
            "completedSteps",
            "nextActions",
        ),
        *("review", "surfaceScore", "inspection", "checkpoints", "plan"),
    }
    assert run["completedSteps"] == [
        "plan",
        "inspect",
        "score",
        "triage",
        "review",
        "checkpoint",
        "persist_state",
    ]
    assert (set(run["review"]), run["inspection"]["reviewCount"], run["surfaceScore"]["score"]) == (
        REVIEW,
        1,
        90,
    )
    assert set(run["checkpoints"][0]) == {"filePath", "success", "checkpointId"}
    state = tmp_path / f"project/.agentops/workflows/{workflow_id}.json"
    assert run["statePath"] == str(state)

    fill(tmp_path, {"project/a.py": "two"})
    restored = await answer(server, "guardian_restore_workflow", **run["decision"]["restoreArgs"])
    assert (restored["success"], restored["restoredCount"], restored["requestedRestoreCount"]) == (True, 1, 1)
    assert restored["restoreResults"] == [
        run["checkpoints"][0] | {"restoredPath": str(tmp_path / "project/a.py"), "message": "Restored."}
    ]
    assert json.loads(state.read_text())["completedSteps"][-1] == "restore"


@pytest.mark.parametrize(
    ("action", "flags", "status"),
    [
        ("pytest -q", FLAGS, "ready"),
        ("pytest -q", {}, "needs_user_approval"),
        ("npm publish", FLAGS, "needs_user_approval"),
        ("git reset --hard", FLAGS, "blocked"),
        ("rm -fr ~", FLAGS, "blocked"),
    ],
)
async def test_the_flags_clear_only_routine_work(server, action, flags, status):
    run = await answer(server, "guardian_run_workflow", workspaceRoot=".", proposedAction=action, **flags)
    assert (run["status"], run["decision"]["restoreTool"]) == (status, "restore_latest")
    assert await answer(server, "review_agent_action_plan", proposedAction=action, **flags) == run["review"]
    assert not (await answer(server, "guardian_restore_workflow", workflowId=run["workflowId"]))["success"]


async def test_single_checkpoints(server, tmp_path):
    saved = await answer(server, "safe_checkpoint", filePath="a.py")
    assert set(saved) == {"success", "checkpointId", "hash", "sessionId", "restoreHint"}
    edit = await answer(
        server, "prepare_safe_edit", proposedAction="Add a test", files=["b.py", "../x"], sessionId="s"
    )
    assert (edit["sessionId"], set(edit["review"])) == ("s", REVIEW)
    assert [(one["filePath"], one["success"]) for one in edit["checkpoints"]] == [
        ("b.py", True),
        ("../x", False),
    ]
    fill(tmp_path, {"project/b.py": "new"})
    assert (await answer(server, "restore_latest", filePath="b.py"))["success"]
    assert not (tmp_path / "project/b.py").exists()
    assert set(await answer(server, "restore_latest", filePath="c.py")) == {"success", "message"}


async def test_inspection(server):
    tool = "inspect_agent_environment_components"
    first = await answer(server, tool)
    assert (first["mode"], first["cached"], first["summary"]) == ("read-only", False, {"medium:enabled": 1})
    assert set(first["findings"][0]) == {"host", "name", "kind", "status", "risk", "path", "evidence"}
    second = await answer(server, tool, includeInstructions=True)
    assert (second["cached"], "Pin" in second["findings"][0]["instruction"]) == (True, True)
    assert not (await answer(server, tool, useCache=False))["cached"]
    assert (await answer(server, "score_agent_surface"))["topRisks"] == first["findings"]
    assert (await answer(server, "triage_guardian_findings"))["review"] == first["findings"]


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("safe_checkpoint", {}, "filePath: Field required"),
        ("prepare_safe_edit", {"proposedAction": "x", "files": []}, "files: "),
        ("score_agent_surface", {"maxFindings": 201}, "maxFindings: "),
        ("score_agent_surface", {"extraRoots": ["missing"]}, "must be a folder that exists"),
        ("guardian_run_workflow", {"workspaceRoot": "/", "proposedAction": "ls"}, "whole disk"),
        ("guardian_run_workflow", {"workspaceRoot": "", "proposedAction": "ls"}, "workspaceRoot: "),
        ("guardian_restore_workflow", {"workflowId": "../x"}, "letters, digits"),
        ("guardian_restore_workflow", {"workflowId": "x"}, "no workflow x"),
        ("create_checkpoint", {}, "Unknown tool"),
    ],
)
async def test_a_bad_call_names_its_cause(server, tool, arguments, cause):
    text = await answer(server, tool, **arguments)
    assert (text[:7], cause in text) == ("Error: ", True)
