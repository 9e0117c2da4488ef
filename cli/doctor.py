"""`agw doctor`."""

from collections.abc import Iterator

import typer

from agw_actors.domain.errors import Refused
from agw_actors.domain.outbox import is_quota_low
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
        if channel["enabled"]:
            for problem in list(_channel_problems(api, channel["name"])) or [""]:
                yield f"channel {channel['name']}", problem or None


def _channel_problems(api: Api, name: str) -> Iterator[str]:
    api.once_started("channels", name)
    try:
        yield from api("POST", "channels", name, "test")
    except Refused as refusal:
        yield str(refusal)
    channel = api("GET", "channels", name, "config")
    status, quota = channel["status"], channel["monthly_quota"]
    if api.url and status["state"] != "connected":
        yield f"It is {status['state']}: {status['detail']}"
    if not (channel["owners"] or channel["allowed_chats"]):
        yield f"It serves nobody. Send its bot: /pair {channel['pairing_code']}"
    if is_quota_low(status["calls_this_month"], quota):
        calls = f"{status['calls_this_month']:,} of the month's {quota:,} calls"
        yield f"It has made {calls}, so answers no longer stream."
