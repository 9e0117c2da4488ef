"""The PreToolUse hook of Claude Code and Codex. It starts for every tool call, so it imports little."""

import gc
import json
import os
import shlex
import sys
from pathlib import Path
from typing import Any

# A person is asked about everything else.
_REFUSED_OUTRIGHT = {"files.everything", "system.disk"}
_LARGEST_REQUEST = 32 * 1024 * 1024
_PATH_KEYS = ("file_path", "notebook_path", "path")
_CONTENT_KEYS = ("content", "new_string", "new_source")


def main() -> None:
    """Prints nothing for routine work: an `allow` would skip the host's own questions."""
    gc.disable()  # The process is short, so collecting garbage would only delay it.
    can_ask = False
    try:
        request = _read_request()
        can_ask = "turn_id" not in request  # Only Codex sends one, and it takes `ask` for a broken hook.
        objections = _objections(request)
    except Exception as error:  # A hook that fails lets the tool run.
        objections = {"": f"It could not review this call ({type(error).__name__}: {error})."}
    if objections:
        decision = "ask" if can_ask and _REFUSED_OUTRIGHT.isdisjoint(objections) else "deny"
        reason = "Guardian: " + "\n".join(objections.values())
        if decision == "deny":
            reason += "\nIf this is really wanted, ask the user to do it."
        answer = {"permissionDecision": decision, "permissionDecisionReason": reason}
        print(json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", **answer}}))
    gc.freeze()  # Or Python would collect once more as it exits.


def _read_request() -> dict[str, Any]:
    data = sys.stdin.buffer.read(_LARGEST_REQUEST + 1)
    if len(data) > _LARGEST_REQUEST:
        raise ValueError(f"the request is over {_LARGEST_REQUEST // 2**20} MB")
    request = json.loads(data)
    if not isinstance(request, dict) or "tool_name" not in request:
        raise ValueError("the request is not a JSON object with a tool_name")
    return request


def _objections(request: dict[str, Any]) -> dict[str, str]:
    """By rule, why the call is held and what would be safer."""
    from agw_actors.guardian.review import Reviewer  # Here, so that a broken install is caught too.

    folder = Path(request.get("cwd") or ".").absolute()
    reviewer = Reviewer(os.environ.get("CLAUDE_PROJECT_DIR") or _project_of(folder))
    given = request.get("tool_input") or {}
    match request["tool_name"]:
        case "Bash" | "Monitor":
            command = given["command"]
            verdict = reviewer.command(command if isinstance(command, str) else shlex.join(command), folder)
        case "PowerShell":
            verdict = reviewer.command(shlex.join(["powershell", "-Command", given["command"]]), folder)
        case "apply_patch":
            verdict = reviewer.diff(given["command"], folder)
        case "Write" | "Edit" | "MultiEdit" | "NotebookEdit":
            texts = [
                edit[key] for edit in given.get("edits", [given]) for key in _CONTENT_KEYS if key in edit
            ]
            content = "\n".join(texts)
            is_whole = request["tool_name"] == "Write"
            verdict = reviewer.write(
                _path_in(given, folder), content if is_whole or content.strip() else None
            )
        case "Read" | "Grep":
            verdict = reviewer.read(_path_in(given, folder) / given.get("glob", ""))
        case "WebFetch":
            verdict = reviewer.fetch(given["url"])
        case _:
            return {}
    return {found.rule.id: f"{found.describe()} {found.rule.safer()}" for found in verdict.findings}


def _project_of(folder: Path) -> Path:
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), folder)


def _path_in(given: dict[str, Any], folder: Path) -> Path:
    return folder / Path(next(filter(None, map(given.get, _PATH_KEYS)), "")).expanduser()
