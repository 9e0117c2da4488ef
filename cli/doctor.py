"""`agw doctor`."""

from collections.abc import Iterator
from typing import Any

import typer

from cli.api import Api, open_api
from cli.options import DEFAULT_HOME, HomeOption, JsonOption
from cli.output import print_json, print_table

app = typer.Typer()

Finding = tuple[str, str | None]  # What was checked, and what is wrong with it.


@app.command()
def doctor(as_json: JsonOption = False, home: HomeOption = DEFAULT_HOME) -> None:
    """Test each agent and channel, and name what is wrong. It calls no model."""
    with open_api(home) as api:
        findings = list(_examine(api))
    if as_json:
        print_json([{"check": check, "problem": problem} for check, problem in findings])
    else:
        print_table([("FAILED" if problem else "ok", check, problem or "") for check, problem in findings])
    if any(problem for _, problem in findings):
        raise typer.Exit(1)


def _examine(api: Api) -> Iterator[Finding]:
    yield "gateway", None if api.url else "It is not running. `agw up` starts it."
    status = api("GET", "status")
    agents = [agent for agent in status["agents"] if agent["enabled"]]
    if not agents:
        yield "agents", "There are none. `agw agent add` adds one."
    elif not any(agent["is_master"] for agent in agents):
        yield "master", "There is none. `agw agent set NAME --master` chooses one."
    for agent in agents:
        yield f"agent {agent['name']}", api.problem_of(agent["name"])
    for channel in status["channels"]:
        if channel["enabled"] and api.url:
            yield (
                f"channel {channel['name']}",
                _channel_problem(api.once_started("channels", channel["name"])),
            )


def _channel_problem(channel: dict[str, Any]) -> str | None:
    if channel["status"]["state"] != "connected":
        return f"It is {channel['status']['state']}: {channel['status']['detail']}"
    if not (channel["owners"] or channel["allowed_chats"]):
        return f"It serves nobody. Send its bot: /pair {channel['pairing_code']}"
    return None
