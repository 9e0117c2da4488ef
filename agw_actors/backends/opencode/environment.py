"""The variables that make an OpenCode that AGW starts private, and make it ask before it acts."""

import json
import secrets
from collections.abc import Mapping
from typing import Any

from agw_actors.backends.opencode.permissions import Rule
from agw_actors.backends.protocol import BackendError

_CONFIG = "OPENCODE_CONFIG_CONTENT"
# The second is any MCP server's. Asking about `*` would also hand read-only sub-agents every tool.
_OTHER_ACTING_TOOLS = ("webfetch", "*_*")


def login(password: str = "") -> dict[str, str]:
    """Without a password, its port is open to everybody on the machine."""
    return {
        "OPENCODE_SERVER_USERNAME": "opencode",
        "OPENCODE_SERVER_PASSWORD": password or secrets.token_hex(),
    }


def asking_first(environment: Mapping[str, str], **overrides: str) -> dict[str, str]:
    """The tools that act are asked about, unless the user's own rules name them or deny everything."""
    try:
        config = json.loads(environment.get(_CONFIG) or "{}")
        own = _as_rules(config.get("permission", {}))
        default = {"*": "deny" if own.get("*") == "deny" else "ask"}
        asking = {tool: default | _as_rules(own.pop(tool, {})) for tool in ("bash", "edit")}
        rest = {"*": own.pop("*")} if "*" in own else {}
        rest |= dict.fromkeys(_OTHER_ACTING_TOOLS, default["*"])
    except (ValueError, TypeError, AttributeError) as error:
        raise BackendError(f"{_CONFIG} is not an OpenCode configuration in plain JSON") from error
    # The last rule that matches wins.
    return {_CONFIG: json.dumps(config | {"permission": rest | own | asking | overrides})}


def rules_in(variables: Mapping[str, str]) -> list[Rule]:
    """Of what `asking_first` gave."""
    tools = json.loads(variables[_CONFIG])["permission"]
    return [Rule(tool, *rule) for tool, rules in tools.items() for rule in _as_rules(rules).items()]


def _as_rules(permission: Any) -> dict[str, Any]:
    return {"*": permission} if isinstance(permission, str) else dict(permission)
