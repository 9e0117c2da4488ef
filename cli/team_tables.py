"""The tables of agents and of channels, with their states."""

from datetime import UTC, datetime
from typing import Any

from agw_actors.domain.texts import duration
from cli.output import print_table


def print_agents(agents: list[dict[str, Any]], *, running: bool) -> None:
    if not agents:
        print("No agents. `agw agent add` adds one.")
        return
    rows = [("AGENT", "TYPE", "STATE", "RUNNING", "QUEUED", "DETAIL")]
    for agent in agents:
        status = agent["status"]
        name = agent["name"] + " (master)" * agent["is_master"]
        state, detail = _state_of(agent, running)
        rows.append((name, agent["type"], state, str(status["running"]), str(status["queued"]), detail))
    print_table(rows)


def print_channels(channels: list[dict[str, Any]], *, running: bool) -> None:
    if not channels:
        print("No channels. `agw channel add feishu` adds one.")
        return
    rows = [("CHANNEL", "TYPE", "STATE", "OWNERS", "PAIRING CODE", "CALLS", "PONG", "EVENT", "DETAIL")]
    for channel in channels:
        status = channel["status"]
        state, detail = _state_of(channel, running)
        rows.append(
            (
                channel["name"],
                channel["type"],
                state,
                str(len(channel["owners"])),
                channel["pairing_code"],
                f"{status['calls_this_month']:,}"
                + f"/{channel['monthly_quota']:,}" * bool(channel["monthly_quota"]),
                _ago(status["last_pong_at"]),
                _ago(status["last_event_at"]),
                detail,
            )
        )
    print_table(rows)


def _state_of(item: dict[str, Any], running: bool) -> tuple[str, str]:
    if running or not item["enabled"]:
        return item["status"]["state"], item["status"]["detail"]
    return "stopped", "AGW is not running"


def _ago(moment: str | None) -> str:
    if moment is None:
        return "-"
    return f"{duration('en', (datetime.now(UTC) - datetime.fromisoformat(moment)).total_seconds())} ago"
