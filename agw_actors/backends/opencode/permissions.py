"""What OpenCode's requests for permission are about, and whether its rules make it ask at all."""

from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any

from msgspec import Struct

from agw_actors.domain.stream import Operation
from agw_actors.domain.team import AsksFirst


class Rule(Struct):
    permission: str
    pattern: str
    action: str


def operations_of(
    permission: str, patterns: Sequence[str], metadata: Mapping[str, Any]
) -> tuple[Operation, ...]:
    """None for a tool that tells too little, as those of MCP servers."""
    match permission, metadata:
        case "bash", {"command": str(command)}:
            return (Operation("command", command),)
        case "external_directory", {"command": str(command), "directories": [*folders]}:
            # It does not say whether the command names them or runs in them.
            return tuple(
                Operation("command", command, folder=folder) for folder in (None, *map(str, folders))
            )
        case "external_directory", {"filepath": str(path)}:  # An edit there is asked about next.
            return (Operation("read", path),)
        case "edit", {"diff": str(diff), "files": [*files]}:
            paths = [
                file.get(key) for file in files for key in ("filePath", "movePath") if isinstance(file, dict)
            ]
            return (Operation("diff", diff), *(Operation("write", str(path)) for path in paths if path))
        case "edit", {"diff": str(diff), "filepath": str(path)}:
            return (Operation("diff", diff), Operation("write", path))
        case "read", _:
            return tuple(Operation("read", path) for path in patterns)
        case "grep" | "glob" | "list", _:
            return (Operation("read", f"{metadata.get('path') or '.'}/{metadata.get('include') or ''}"),)
        case "webfetch", {"url": str(url)}:
            return (Operation("fetch", url),)
    return ()


def asks_first(rule_sets: Iterable[Sequence[Rule]]) -> AsksFirst:
    """Each of OpenCode's agents and sub-agents has a set."""
    found = {_asks_about(tool, rules) for rules in rule_sets for tool in ("bash", "edit")}
    return found.pop() if len(found) == 1 else "partly" if found else "unknown"


def _asks_about(tool: str, rules: Sequence[Rule]) -> AsksFirst:
    """The last rule that matches wins, and with none it asks."""
    actions = set()
    for rule in reversed(rules):
        if fnmatchcase(tool, rule.permission):
            actions.add(rule.action)
            if rule.pattern == "*":
                return "always" if "allow" not in actions else "never" if actions == {"allow"} else "partly"
    return "partly" if "allow" in actions else "always"
