"""Where and in what form each host takes an MCP server, and Claude Code and Codex a hook."""

import re
import shlex
from pathlib import Path
from typing import Any, Literal, NamedTuple

from agw_actors.guardian.errors import GuardianError
from agw_actors.guardian.install.editing import ConfigFile
from agw_actors.guardian.places import Places

Host = Literal[
    "claude-code",
    "claude-desktop",
    "codex",
    "cursor",
    "vscode",
    "gemini",
    "opencode",
    "windsurf",
    "nanobot",
    "openclaw",
    "hermes",
]

SERVER_NAME = "agw-guardian"
_OUR_HOOK = re.compile(r"agw['\"]? guardian hook\b")
_HOOK_SECONDS = 30


class _Target(NamedTuple):
    user: Path
    project: str | None  # Relative to the project.
    keys: tuple[str, ...] = ("mcpServers",)


def install_server(host: Host, places: Places, agw: Path, *, in_project: bool) -> tuple[Path, bool]:
    """The file, and whether it had to change. What the user has added to the entry stays."""
    target = _server_targets(places)[host]
    file = ConfigFile(_choose(host, target, places, in_project))
    keys = target.keys
    if host == "nanobot" and file.get(("tools", "mcp_servers")) is not None:
        keys = ("tools", "mcp_servers")
    entry: dict[str, Any] = {"command": str(agw), "args": ["guardian", "mcp"]}
    if host == "opencode":
        entry = {"type": "local", "command": [entry["command"], *entry["args"]]}
    elif host == "vscode":
        entry = {"type": "stdio", **entry}
    for name, value in entry.items():
        file.set((*keys, SERVER_NAME, name), value)
    return file.path, file.save()


def install_hook(host: Host, places: Places, agw: Path, *, in_project: bool) -> tuple[Path, bool]:
    targets = {
        # The local file, because the command's path is this machine's.
        "claude-code": _Target(places.claude / "settings.json", ".claude/settings.local.json"),
        "codex": _Target(places.codex / "hooks.json", ".codex/hooks.json"),
    }
    if host not in targets:
        raise GuardianError(
            f"The hook is for claude-code and codex. {host} takes the MCP server: leave --hook out."
        )
    file = ConfigFile(_choose(host, targets[host], places, in_project))
    keys = ("hooks", "PreToolUse")
    groups = file.get(keys) or []
    if not isinstance(groups, list):
        raise GuardianError(f"{file.path} was left as it is. `hooks.PreToolUse` is not a list.")
    command = {"command": shlex.join([str(agw), "guardian", "hook"])}
    if any(map(_is_ours, (hook for group in groups for hook in _hooks_of(group)))):
        groups = [
            group | {"hooks": [hook | command if _is_ours(hook) else hook for hook in hooks]}
            if (hooks := _hooks_of(group))
            else group
            for group in groups
        ]
    else:
        groups = [
            *groups,
            {"matcher": "*", "hooks": [{"type": "command", **command, "timeout": _HOOK_SECONDS}]},
        ]
    file.set(keys, groups)
    return file.path, file.save()


def _hooks_of(group: Any) -> list[Any]:
    return hooks if isinstance(group, dict) and isinstance(hooks := group.get("hooks"), list) else []


def _is_ours(hook: Any) -> bool:
    return isinstance(hook, dict) and bool(_OUR_HOOK.search(str(hook.get("command"))))


def _server_targets(places: Places) -> dict[Host, _Target]:
    return {
        "claude-code": _Target(places.claude_json, ".mcp.json"),
        "claude-desktop": _Target(places.applications / "Claude/claude_desktop_config.json", None),
        "codex": _Target(places.codex / "config.toml", ".codex/config.toml", ("mcp_servers",)),
        "cursor": _Target(places.home / ".cursor/mcp.json", ".cursor/mcp.json"),
        "vscode": _Target(places.applications / "Code/User/mcp.json", ".vscode/mcp.json", ("servers",)),
        "gemini": _Target(places.gemini / "settings.json", ".gemini/settings.json"),
        "opencode": _Target(places.xdg / "opencode/opencode.json", "opencode.json", ("mcp",)),
        "windsurf": _Target(places.windsurf / "mcp_config.json", None),
        "nanobot": _Target(places.home / ".nanobot/config.json", None, ("tools", "mcpServers")),
        "openclaw": _Target(places.openclaw / "openclaw.json", None, ("mcp", "servers")),
        "hermes": _Target(places.hermes / "config.yaml", None, ("mcp_servers",)),
    }


def _choose(host: Host, target: _Target, places: Places, in_project: bool) -> Path:
    if not in_project:
        path = target.user
    elif target.project:
        path = places.project / target.project
    else:
        raise GuardianError(f"{host} has no settings for one project. Leave --project out.")
    commented = path.with_suffix(".jsonc")
    return commented if host == "opencode" and commented.exists() else path
