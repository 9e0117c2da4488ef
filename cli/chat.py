"""`agw chat`."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect
from websockets.sync.connection import Connection

from agw_actors.domain.errors import Refused, Unavailable
from cli.api import Api, id_of_named, running_api
from cli.options import DEFAULT_HOME, HomeOption, JsonOption
from cli.output import plain, print_json
from cli.screen import Frame, Screen

app = typer.Typer()


@app.command(epilog='Example: agw chat --file error.png "@coder what is wrong here?"')
def chat(
    text: Annotated[
        list[str] | None, typer.Argument(help="Without it: a conversation, or piped input.")
    ] = None,
    room: Annotated[str, typer.Option(help="A room's id or name.")] = "default",
    files: Annotated[
        list[Path] | None, typer.Option("--file", exists=True, dir_okay=False, help="May be repeated.")
    ] = None,
    as_json: JsonOption = False,
    home: HomeOption = DEFAULT_HOME,
) -> None:
    """Talk to the team from the terminal. Fails if the request did."""
    api = running_api(home)
    room_id = room if room == "default" else id_of_named(api("GET", "rooms"), room, "room")
    uploads = [api("POST", "files", body=path.read_bytes(), name=path.name) for path in files or ()]
    talk = _Talk(api, room_id, uploads, as_json)
    if not text and sys.stdin.isatty():
        for line in _typed_lines():
            talk.ask(line)
        return
    completed = talk.ask(" ".join(text) if text else sys.stdin.read())
    if talk.room_id != room_id and not as_json:
        print(f"To go on there: agw chat --room {talk.room_id}")
    if not completed:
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


class _Talk:
    def __init__(self, api: Api, room_id: str, uploads: list[dict[str, Any]], as_json: bool) -> None:
        self.room_id = room_id
        self._api = api
        self._uploads = uploads  # They go with the first message.
        self._as_json = as_json
        self._screen = Screen()

    def ask(self, text: str) -> bool:
        url = f"{str(self._api.url).replace('http', 'ws', 1)}/ws"
        headers = {"Authorization": f"Bearer {self._api.token}"}
        message, self._uploads = {"task_id": self.room_id, "content": text, "files": self._uploads}, []
        try:
            with connect(url, additional_headers=headers, proxy=None, max_size=None) as socket:
                socket.send(json.dumps({"type": "subscribe", "task_id": self.room_id}))
                _wait_for(socket, "subscribed")
                request_id = self._api("POST", "chat", body=message)["message_id"]
                while (frame := json.loads(socket.recv())) != _end_of(request_id, message["task_id"]):
                    self._take(frame, request_id)
                    # After a restart inside the gateway, the frame that ends the request may have been lost.
                    if (
                        frame["type"] == "subscribed"
                        and self._api("GET", "requests", request_id)["state"] != "running"
                    ):
                        break
        except ConnectionClosed:
            raise Unavailable(
                "The gateway went away. What it had accepted is answered at its next start."
            ) from None
        result = self._api("GET", "requests", request_id)
        if self._as_json:
            print_json({"id": request_id, **result})
        return bool(result["state"] == "completed")

    def _take(self, frame: Frame, request_id: int) -> None:
        if frame["type"] == "tasks" and frame["request_id"] == request_id:
            self.room_id = frame["data"]["id"]
        elif frame["type"] in ("log", "agent_event") and frame["data"]["request_id"] == request_id:
            if not self._as_json:
                self._screen.show(frame)
        elif (
            frame["type"] == "question"
            and frame["action"] == "new"
            and frame["data"]["message_id"] == request_id
        ):
            self._screen.interrupt()
            if sys.stdin.isatty() and not self._as_json:
                self._answer(frame["data"])

    def _answer(self, question: dict[str, Any]) -> None:
        print(plain("\n".join([f"{question['agent']} asks:", question["text"], *question["options"]])))
        if question["kind"] == "approval":
            answer = "approve" if typer.confirm("Allow it") else "deny"
        else:
            answer = typer.prompt("Answer")
        try:
            self._api("POST", "question", body={"request_id": question["request_id"], "answer": answer})
        except Refused as refusal:
            print(refusal)


def _end_of(request_id: int, room_id: object) -> Frame:
    return {"type": "request_ended", "task_id": room_id, "request_id": request_id}


def _wait_for(socket: Connection, frame_type: str) -> None:
    while (frame := json.loads(socket.recv()))["type"] != frame_type:
        if frame["type"] == "error":
            raise Refused(frame["detail"])
