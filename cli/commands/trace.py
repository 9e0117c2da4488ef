"""`agw trace`."""

from datetime import tzinfo
from typing import Annotated, Any

import typer

from cli.api import open_api
from cli.commands.logs import log_entry
from cli.figures import UNKNOWN, cost_text, count_text, local_time, seconds_between, zone_of
from cli.options import DEFAULT_HOME, HomeOption, JsonOption, examples
from cli.output import print_json, shortened

app = typer.Typer()

_REASONS = {
    "mention": "It went to the agents that it names.",
    "quote": "It went to the agent whose answer it quotes.",
    "topic": "It went to the agent whose answer began its topic.",
    "master": "It went to the master.",
    "command": "It is a command.",
    "for_people": "It woke nobody: it mentions only people.",
    "quiet": "It woke nobody: the room is quiet, and it names no agent.",
    "no_text": "It woke nobody: it has no text.",
    "no_master": "It woke nobody: it names no agent, and there is no master.",
    "too_old": "It woke nobody: the platform delivered it too late.",
    "cancelled": "It woke nobody: it was cancelled while its files were fetched.",
    "recalled": "It woke nobody: its sender recalled it.",
}


@app.command(epilog=examples("agw trace 42"))
def trace(
    message_id: Annotated[str, typer.Argument(help="As `agw logs` shows it.")],
    as_json: JsonOption = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Show how a message was routed or why it was ignored, its turns, and whether the answers arrived."""
    with open_api(home) as api:
        found, zone = api("GET", "messages", message_id.removeprefix("#"), "trace"), zone_of(api)
    if as_json:
        print_json(found)
        return
    if found["schedule_id"]:
        print(f"Schedule {found['schedule_id']} posted it.")
    for message in found["messages"]:
        print(log_entry(message | {"content": shortened(message["excerpt"]), "files": []}, zone))
        facts = [_REASONS.get(message["ignored"] or message["routed"])]
        facts += [_turn_line(turn) for turn in found["turns"] if turn["cause_id"] == message["id"]]
        facts += [_delivery_line(delivery, zone) for delivery in message["deliveries"]]
        for fact in filter(None, facts):
            print(f"  → {shortened(fact, 500)}")
    shown = {message["id"] for message in found["messages"]}
    for turn in found["turns"]:
        if turn["cause_id"] not in shown:  # Such as a card that an earlier request had opened.
            print(f"  → {shortened(_turn_line(turn), 500)}")


def _turn_line(turn: dict[str, Any]) -> str:
    work = f"card #{turn['card']}" if turn["card"] else turn["purpose"]
    line = f"Turn {turn['id']} of {turn['agent']} ({work}): {turn['state']}"
    if turn["started_at"] and turn["ended_at"]:
        tokens = turn["input_tokens"], turn["output_tokens"]
        line += (
            f", waited {seconds_between(turn['created_at'], turn['started_at'])}"
            f", first token {seconds_between(turn['started_at'], turn['first_token_at'])}"
            f", took {seconds_between(turn['started_at'], turn['ended_at'])}"
            f", tokens {' in, '.join(map(count_text, tokens)) + ' out' if any(tokens) else UNKNOWN}"
            f", cost {cost_text(turn['cost'])}"
        )
    if turn["attempts"] > 1:
        line += f", {turn['attempts']} attempts"
    return f"{line}: {turn['error']}" if turn["error"] else line


def _delivery_line(delivery: dict[str, Any], zone: tzinfo) -> str:
    channel, since = delivery["channel"], local_time(delivery["since"], zone)
    return {
        "delivered": f"Delivered on {channel} at {since}.",
        "waiting": f"Waiting to be sent on {channel} since {since}.",
        "failed": f"Not delivered on {channel}: {delivery['cause']}",
    }[delivery["state"]]
