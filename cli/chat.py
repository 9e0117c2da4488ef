"""`agw chat`."""

import json
import sys
from collections.abc import Iterator
from typing import Annotated, Any

import typer
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect
from websockets.sync.connection import Connection

from agw_actors.domain.errors import Refused, Unavailable
from cli.api import Api, id_of_named, running_api
from cli.options import DEFAULT_HOME, HomeOption, JsonOption
from cli.output import plain, print_json

app = typer.Typer()

Frame = dict[str, Any]


@app.command(epilog='Example: agw chat "@coder what does this repository do?"')
def chat(
    text: Annotated[
        list[str] | None, typer.Argument(help="Without it: a conversation, or piped input.")
    ] = None,
    room: Annotated[str, typer.Option(help="A room's id or name.")] = "default",
    as_json: JsonOption = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Talk to the team from the terminal. Fails if the request did."""
    api = running_api(home)
    room_id = room if room == "default" else id_of_named(api("GET", "rooms"), room, "room")
    if not text and sys.stdin.isatty():
        for line in _typed_lines():
            _ask(api, room_id, line, as_json)
    elif not _ask(api, room_id, " ".join(text) if text else sys.stdin.read(), as_json):
        raise typer.Exit(1)


def _typed_lines() -> Iterator[str]:
    print("Write to the team. /help lists commands; Ctrl+D leaves.")
    while True:
        try:
            if line := input("> ").strip():
                yield line
        except EOFError:
            print()
            return


def _ask(api: Api, room_id: str, text: str, as_json: bool) -> bool:
    url = f"{str(api.url).replace('http', 'ws', 1)}/ws"
    headers = {"Authorization": f"Bearer {api.token}"}
    screen = _Screen()
    try:
        with connect(url, additional_headers=headers, proxy=None, max_size=None) as socket:
            socket.send(json.dumps({"type": "subscribe", "task_id": room_id}))
            _next_frame(socket, "subscribed")
            request_id = api("POST", "chat", body={"task_id": room_id, "content": text})["message_id"]
            for frame in _frames_of(socket, request_id):
                if not as_json:
                    screen.show(frame)
    except ConnectionClosed:
        raise Unavailable(
            "The gateway went away. What it had accepted is answered at its next start."
        ) from None
    result = api("GET", "requests", request_id)
    if as_json:
        print_json({"id": request_id, **result})
    return bool(result["state"] == "completed")


def _next_frame(socket: Connection, frame_type: str) -> Frame:
    while (frame := json.loads(socket.recv()))["type"] != frame_type:
        if frame["type"] == "error":
            raise Refused(frame["detail"])
    return dict(frame)


def _frames_of(socket: Connection, request_id: int) -> Iterator[Frame]:
    while True:
        frame = json.loads(socket.recv())
        if frame["type"] == "request_ended" and frame["request_id"] == request_id:
            return
        if frame["type"] in ("log", "agent_event") and frame["data"]["request_id"] == request_id:
            yield frame


class _Screen:
    """Streams one answer at a time. What finishes meanwhile is printed after it, whole."""

    def __init__(self) -> None:
        self._turn_id: int | None = None
        self._shown = ""
        self._waiting: list[Frame] = []

    def show(self, frame: Frame) -> None:
        data = frame["data"]
        streaming = self._turn_id is not None and data["turn_id"] == self._turn_id
        if frame["type"] == "log":
            if streaming and data["content"].startswith(self._shown):
                _write(data["content"].removeprefix(self._shown))
            elif data["role"] != "user":
                self._waiting.append(data)
        elif data["kind"] == "text":
            if self._turn_id is None and data["offset"] == 0:
                self._turn_id, self._shown, streaming = data["turn_id"], "", True
                _write(f"{data['agent']}: ")
            if streaming and data["offset"] == len(self._shown):
                self._shown += data["text"]
                _write(data["text"])
        elif data["kind"] == "ended" and streaming:
            self._turn_id = None
            _write("\n")
        while self._turn_id is None and self._waiting:
            message = self._waiting.pop(0)
            _write(f"{message['sender']}: {message['content']}\n")


def _write(text: str) -> None:
    print(plain(text), end="", flush=True)
