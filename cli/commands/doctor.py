"""`agw doctor`."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import typer

from agw_actors.domain.errors import Refused
from agw_actors.domain.nodes import HEAD
from agw_actors.domain.outbox import is_quota_low
from cli.api import Api, open_api
from cli.exit_codes import Exit
from cli.options import DEFAULT_HOME, HomeOption, JsonOption, examples
from cli.output import print_json, print_table
from cli.progress import waiting

app = typer.Typer()

_ASKING = {
    "always": "Its backend asks before commands and edits.",
    "partly": "Its backend runs some commands or edits without asking.",
    "never": "Its backend does not ask before commands or edits.",
    "unknown": "Its backend does not say whether it asks before commands and edits.",
}


class Finding(NamedTuple):
    check: str
    problem: str | None
    note: str | None = None


@app.command(epilog=examples("agw doctor", "agw doctor --json"))
def doctor(as_json: JsonOption = False, home: HomeOption = DEFAULT_HOME) -> None:
    """Test each agent and channel, and name what is wrong. It calls no model."""
    with open_api(home) as api:
        findings = list(_examine(api))
    if as_json:
        print_json([finding._asdict() for finding in findings])
    else:
        print_table(
            [
                ("FAILED" if problem else "ok", check, problem or note or "")
                for check, problem, note in findings
            ]
        )
    if any(finding.problem for finding in findings):
        raise typer.Exit(Exit.FAILED)


def _examine(api: Api) -> Iterator[Finding]:
    yield Finding("gateway", None if api.url else "It is not running. `agw up` starts it.")
    status = api("GET", "status")
    agents = [agent for agent in status["agents"] if agent["enabled"]]
    if not agents:
        yield Finding("agents", "There are none. `agw agent add` adds one.")
    elif not any(agent["is_master"] for agent in agents):
        yield Finding("master", "There is none. `agw agent set NAME --master` chooses one.")
    connected = {HEAD, *(node["name"] for node in status["nodes"] if node["state"] == "connected")}
    for agent in agents:
        if api.url and (node := agent["node"]) and node not in connected:
            fix = f"Run `agw join --name {node}` on that machine."
            yield Finding(f"agent {agent['name']}", f"Its node {node} is not connected. {fix}")
            continue
        result = api.test(agent["name"])
        note = _guardian_note(result["guardian"], agent["policy"]) if result["guardian"] else None
        yield Finding(f"agent {agent['name']}", result["detail"] or None, note)
    for channel in status["channels"]:
        if channel["enabled"]:
            for problem in list(_channel_problems(api, channel["name"])) or [""]:
                yield Finding(f"channel {channel['name']}", problem or None)
    yield from _voice_findings(api("GET", "voice", "health"))


def _voice_findings(health: dict[str, Any]) -> Iterator[Finding]:
    """Voice is optional, so only a folder that the operator chose can be wrong."""
    for check, half, ready in (
        ("speech in", health["asr"], f"It uses {health['model']}."),
        ("speech out", health["tts"], "It sends what is read aloud to Microsoft."),
    ):
        if half["reason"] == "not_a_model":
            yield Finding(check, half["detail"])
        else:
            yield Finding(check, None, half["detail"] or ready)


def _guardian_note(guardian: dict[str, Any], policy: str) -> str:
    notes = [f"Policy: {policy}.", _ASKING[guardian["asks_first"]]]
    if not guardian["guarded"]:
        notes.append("It serves only owners, and the chats that are opened to it.")
    if not guardian["can_undo"]:
        notes.append("It has no undo: that needs a `--workspace` on this machine.")
    return " ".join(notes)


def _channel_problems(api: Api, name: str) -> Iterator[str]:
    api.once_started("channels", name)
    try:
        with waiting(f"Testing {name}..."):
            yield from api("POST", "channels", name, "test")
    except Refused as refusal:
        yield str(refusal)
    channel = api("GET", "channels", name, "config")
    status, quota = channel["status"], channel["monthly_quota"]
    if api.url and status["state"] != "connected":
        yield f"It is not connected: {status['detail'] or status['state']}"
    if not (channel["owners"] or channel["allowed_chats"]):
        yield f"It serves nobody. Send its bot: /pair {channel['pairing_code']}"
    if is_quota_low(status["calls_this_month"], quota):
        calls = f"{status['calls_this_month']:,} of the month's {quota:,} calls"
        yield f"It has made {calls}, so answers no longer stream."
