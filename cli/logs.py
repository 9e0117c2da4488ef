"""`agw logs` and `agw trace`."""

import json
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import tzinfo
from typing import Annotated, Any

import typer

from agw_actors.domain.errors import Unavailable
from cli.api import Api, open_api, running_api
from cli.figures import UNKNOWN, cost_text, count_text, local_time, seconds_between, zone_of
from cli.filters import RoomOption, SinceOption, UntilOption, period, room_id
from cli.options import DEFAULT_HOME, HomeOption, JsonOption
from cli.output import plain, print_json, print_table, shortened

app = typer.Typer()

Message = dict[str, Any]

_PAGE = 1_000
_POLL_SECONDS = 0.5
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


@app.command(epilog="Example: agw logs --since 7d 报表 deploy")
def logs(
    words: Annotated[list[str] | None, typer.Argument(help="Show only messages that hold them all.")] = None,
    room: RoomOption = None,
    sender: Annotated[str | None, typer.Option(help="An agent's or a person's name.")] = None,
    since: SinceOption = None,
    until: UntilOption = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=0, help="How many of the last.")] = 50,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Go on with new ones.")] = False,
    refused: Annotated[bool, typer.Option("--refused", help="Show what chats turned away instead.")] = False,
    as_json: JsonOption = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Show, search or follow the messages of all rooms."""
    if refused:
        with open_api(home) as api:
            _print_refusals(api("GET", "refusals", limit=limit), zone_of(api), as_json)
        return
    text = " ".join(f'"{word}"' if " " in word and '"' not in word else word for word in words or ())
    wanted = {"q": text, "sender": sender, **period(since, until)}
    if follow:
        api = running_api(home)
        zone = zone_of(api)
        for message in _followed(api, wanted | {"task_id": room_id(api, room)}, limit):
            print(json.dumps(message, ensure_ascii=False) if as_json else _entry(message, zone), flush=True)
    with open_api(home) as api:
        messages, zone = _last(api, wanted | {"task_id": room_id(api, room)}, limit), zone_of(api)
    if as_json:
        print_json(messages)
    else:
        print("\n".join(_entry(message, zone) for message in messages) or "No messages.")


@app.command(epilog="Example: agw trace 42")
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
        print(_entry(message | {"content": shortened(message["excerpt"]), "files": []}, zone))
        facts = [_REASONS.get(message["ignored"] or message["routed"])]
        facts += [_turn_line(turn) for turn in found["turns"] if turn["cause_id"] == message["id"]]
        facts += [_delivery_line(delivery, zone) for delivery in message["deliveries"]]
        for fact in filter(None, facts):
            print(f"  → {shortened(fact, 500)}")
    shown = {message["id"] for message in found["messages"]}
    for turn in found["turns"]:
        if turn["cause_id"] not in shown:  # Such as a card that an earlier request had opened.
            print(f"  → {shortened(_turn_line(turn), 500)}")


def _last(api: Api, wanted: dict[str, Any], count: int, before: int | None = None) -> list[Message]:
    found: list[Message] = []
    while len(found) < count:
        size = min(_PAGE, count - len(found))
        page = api("GET", "search", **wanted, before=found[0]["id"] if found else before, limit=size)
        if not page:
            break
        found[:0] = page
    return found


def _followed(api: Api, wanted: dict[str, Any], count: int) -> Iterator[Message]:
    """For ever, and across restarts of the gateway."""
    seen = max([message["id"] for message in api("GET", "search", limit=1)], default=0)
    yield from _last(api, wanted, count, before=seen + 1)
    while True:
        page = []
        with suppress(Unavailable):
            page = api("GET", "search", **wanted, after=seen, limit=_PAGE)
        yield from page
        seen = page[-1]["id"] if page else seen
        time.sleep(0 if len(page) == _PAGE else _POLL_SECONDS)


def _entry(message: Message, zone: tzinfo) -> str:
    """Further lines are indented, so that none can pass for another message."""
    text = "\n".join([message["content"], *(f"[{file['name']}]" for file in message["files"])]).strip()
    head = f"{local_time(message['created_at'], zone)} #{message['id']} [{message['room_name']}]"
    return plain(f"{head} {message['sender']}: {text}").replace("\n", "\n    ")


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


def _print_refusals(refusals: list[dict[str, Any]], zone: tzinfo, as_json: bool) -> None:
    columns = ("reason", "channel", "chat_id", "sender_id", "id")
    if as_json:
        print_json(refusals)
    elif refusals:
        rows = [
            (local_time(each["received_at"], zone), *(each[name] for name in columns)) for each in refusals
        ]
        print_table([("TIME", "REASON", "CHANNEL", "CHAT", "SENDER", "MESSAGE"), *rows])
    else:
        print("No message has been turned away.")
