"""`agw guardian`, as a person types it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.workspaces import fill, guardian_in

AGW = Path(sys.executable).with_name("agw")


@pytest.fixture
def agw(tmp_path):
    variables = {"HOME": str(fill(tmp_path / "home", {})), "PATH": os.defpath}
    project = fill(tmp_path / "project", {"a.py": "one"})

    def run(*arguments, given="", status=0, **more):
        command = [AGW, "guardian", *arguments]
        ran = subprocess.run(
            command, cwd=project, env=variables | more, input=given, capture_output=True, text=True
        )
        assert ran.returncode == status, ran.stderr
        return ran.stdout + ran.stderr

    return run


def test_the_demo_restores_every_byte_and_leaves_nothing(agw, tmp_path):
    shown = agw("demo", TMPDIR=str(tmp_path / "home"))
    assert [
        word for word in ("ready: ", "needs_user_approval: ", "blocked: ", "Every byte") if word not in shown
    ] == []
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.py", "home", "project"]


def test_review_needs_no_ray_and_exits_with_zero_only_for_routine_work(agw):
    shown = agw("review", "git status", PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in shown.splitlines()}
    assert (shown.startswith("low risk"), imported & {"typer", "ray", "duckdb", "mcp"}) == (True, {"typer"})
    assert json.loads(agw("review", "-", "--json", given="git reset --hard", status=1))["risk"] == "high"


def test_restore_lists_restores_and_undoes(agw, tmp_path):
    assert "Nothing has been saved" in agw("restore")
    guardian_in(tmp_path).checkpoint("a.py", "job")
    file = fill(tmp_path, {"project/a.py": "two"}) / "project/a.py"
    assert agw("restore").splitlines()[1].split()[::3] == ["job", "a.py"]
    undo = agw("restore", "job").split()[-1]
    assert file.read_text() == "one"
    agw("restore", undo)
    assert file.read_text() == "two"
    assert "FAILED" in agw("restore", "--file", "b.py", status=1)
    assert agw("restore", "other", status=1).startswith("Error: There is no workflow other")
    assert "number of MB" in agw("restore", status=1, AGENTOPS_MAX_CHECKPOINT_SIZE="10MB")


def test_the_installed_hook_runs_and_is_listed(agw, tmp_path):
    agw("install", "claude-code", "--hook")
    (group,) = json.loads((tmp_path / "home/.claude/settings.json").read_text())["hooks"]["PreToolUse"]
    call = {
        "hook_event_name": "PreToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": "git reset --hard"},
    }
    given = json.dumps(call | {"cwd": str(tmp_path / "project")})
    answer = subprocess.run(
        group["hooks"][0]["command"], shell=True, input=given, capture_output=True, text=True
    )
    assert json.loads(answer.stdout)["hookSpecificOutput"]["permissionDecision"] in ("ask", "deny")
    assert "~/.claude/settings.json" in agw("inspect")
