"""`agw logs`."""

import json
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import tzinfo
from typing import Annotated, Any

import typer

from agw_actors.domain.errors import Unavailable
from cli.api import Api, open_api, running_api
from cli.figures import local_time, zone_of
from cli.filters import RoomOption, SinceOption, UntilOption, period
from cli.options import DEFAULT_HOME, HomeOption, JsonOption, examples
from cli.output import plain, print_json, print_table
from cli.rooms import room_id

app = typer.Typer()

Message = dict[str, Any]
_PAGE = 1_000
_POLL_SECONDS = 0.5


@app.command(epilog=examples("agw logs --follow", "agw logs --since 7d 报表 deploy"))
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
            print(
                json.dumps(message, ensure_ascii=False) if as_json else log_entry(message, zone), flush=True
            )
    with open_api(home) as api:
        messages, zone = _last(api, wanted | {"task_id": room_id(api, room)}, limit), zone_of(api)
    if as_json:
        print_json(messages)
    else:
        print("\n".join(log_entry(message, zone) for message in messages) or "No messages.")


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


def log_entry(message: Message, zone: tzinfo) -> str:
    """Further lines are indented, so that none can pass for another message."""
    text = "\n".join([message["content"], *(f"[{file['name']}]" for file in message["files"])]).strip()
    head = f"{local_time(message['created_at'], zone)} #{message['id']} [{message['room_name']}]"
    return plain(f"{head} {message['sender']}: {text}").replace("\n", "\n    ")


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
