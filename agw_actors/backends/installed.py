"""Finding the agent programs that are installed."""

import shutil

from agw_actors.backends.acp.presets import PRESETS

# Programs that the user runs as servers, and where they listen unless told otherwise.
_SERVERS = {
    "nanobot": "ws://127.0.0.1:8765",
    "hermes": "http://127.0.0.1:8642",
    "openclaw": "ws://127.0.0.1:18789",
}

Offer = tuple[str, dict[str, str]]  # The program, and the settings of an agent that uses it.


def find_programs() -> list[Offer]:
    offers: list[Offer] = [("opencode", {"type": "opencode"})] if shutil.which("opencode") else []
    offers += [
        (name, {"type": name, "endpoint": url}) for name, url in _SERVERS.items() if shutil.which(name)
    ]
    offers += [
        (name, {"type": "acp", "command": name})
        for name, command in PRESETS.items()
        if shutil.which(command[0])
    ]
    return offers
