"""The hook, as the process that a host starts. The tool calls are only described to it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

AGW = Path(sys.executable).with_name("agw")
CODEX = {"turn_id": "1"}


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project" / ".git").mkdir(parents=True)
    (tmp_path / "project" / "src").mkdir()
    return tmp_path / "project"


def run_hook(request, **environment):
    return subprocess.run(
        [AGW, "guardian", "hook"], input=request, env=environment, capture_output=True, check=True
    )


def decision_on(request, **environment):
    if not (printed := run_hook(request, **environment).stdout):
        return None, ""
    answer = json.loads(printed)["hookSpecificOutput"]
    assert answer["hookEventName"] == "PreToolUse"
    return answer["permissionDecision"], answer["permissionDecisionReason"]


def request_for(folder, tool, given, **more):
    event = {"hook_event_name": "PreToolUse", "cwd": str(folder), "tool_name": tool, "tool_input": given}
    return json.dumps(event | more, ensure_ascii=False).encode()


@pytest.mark.parametrize(
    ("tool", "given", "host", "decision", "rule"),
    [
        ("Bash", {"command": "ls 文档"}, {}, None, ""),
        ("Bash", {"command": "git reset --hard # 重来"}, {}, "ask", "git.discard"),
        ("Bash", {"command": "git reset --hard"}, CODEX, "deny", "git.discard"),
        ("Bash", {"command": "rm -rf /"}, {}, "deny", "files.everything"),
        ("PowerShell", {"command": "Get-Date"}, {}, "ask", "unclear.windows"),
        ("Write", {"file_path": "../README.md", "content": "rm -rf /"}, {}, None, ""),
        ("Write", {"file_path": "../../a.md", "content": "a"}, {}, "ask", "files.outside"),
        ("Edit", {"file_path": "a.py", "old_string": "a", "new_string": ""}, {}, None, ""),
        (
            "MultiEdit",
            {"file_path": "a.sh", "edits": [{"new_string": "sudo a"}]},
            {},
            "ask",
            "privilege.root",
        ),
        ("Read", {"file_path": "../.env"}, {}, "ask", "secrets.read"),
        ("Grep", {"pattern": "a", "glob": ".env*"}, {}, "ask", "secrets.read"),
        ("Grep", {"pattern": "password"}, {}, None, ""),
        ("WebFetch", {"url": "file:///etc/shadow"}, {}, "ask", "secrets.read"),
        ("apply_patch", {"command": "*** Add File: ../a.md\n+a"}, CODEX, None, ""),
        ("apply_patch", {"command": "*** Delete File: ../.env"}, CODEX, "deny", "secrets.write"),
        ("mcp__notes__search", {"query": "rm -rf /"}, {}, None, ""),
    ],
)
def test_each_tool_gets_its_review(project, tool, given, host, decision, rule):
    (project / "src" / "a.py").write_text("a = 1")
    decided, reason = decision_on(request_for(project / "src", tool, given, **host))
    assert decided == decision
    assert rule in reason


def test_the_project_and_its_rules_are_those_that_the_host_names(project, tmp_path):
    (project / ".guardian.toml").write_text("[[rule]]\nid = 'a'\nreason = 'No.'\ncommands = ['make']")
    request = request_for(tmp_path, "Bash", {"command": "make"})
    assert decision_on(request) == (None, "")
    assert "[project.a] No." in decision_on(request, CLAUDE_PROJECT_DIR=str(project))[1]


@pytest.mark.parametrize(
    ("request_", "decision"),
    [(b"", "deny"), (b"\xff{", "deny"), (b"[]", "deny"), (b'{"tool_name": "Bash", "tool_input": 1}', "ask")],
)
def test_a_request_that_cannot_be_read_is_not_let_through(request_, decision):
    decided, reason = decision_on(request_)
    assert decided == decision
    assert "could not review" in reason


def test_the_hook_imports_nothing_heavy(project):
    request = request_for(project, "Bash", {"command": "python -c 'print(1)'"})
    report = run_hook(request, PYTHONPROFILEIMPORTTIME="1").stderr.decode()
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in report.splitlines()}
    assert "tree_sitter" in imported
    assert imported.isdisjoint({"typer", "pydantic", "mcp", "ray", "rich", "msgspec", "dataclasses"})
