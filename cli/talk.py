"""Handing a message to a gateway, and staying with it until its work has ended."""

import json
import math
import sys
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import typer
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect
from websockets.sync.connection import Connection

from agw_actors.domain.errors import Refused, Unavailable
from cli.api import Api
from cli.output import plain, print_json
from cli.progress import sign, waiting
from cli.screen import Frame, Screen

T = TypeVar("T")

_POLL_SECONDS = 30  # Reverse proxies give up after 60.
_PAUSE_SECONDS = 1
_OUTAGE_SECONDS = 300


class Talk:
    def __init__(
        self, api: Api, *, as_json: bool = False, is_patient: bool = False, seconds: float | None = None
    ) -> None:
        self.room_id = "default"
        self._api = api
        self._as_json = as_json
        self._is_patient = is_patient
        self._seconds = math.inf if seconds is None else seconds
        self._deadline = time.monotonic() + self._seconds
        self._uploads: list[dict[str, Any]] = []
        self._screen = Screen()

    def attach(self, path: Path) -> None:
        """It goes with the next message."""
        content = path.read_bytes()
        self._uploads.append(self.patiently(lambda: self._api("POST", "files", body=content, name=path.name)))

    def ask(self, text: str) -> str:
        """Returns the request's state."""
        self._deadline = time.monotonic() + self._seconds
        files, self._uploads = self._uploads, []
        # Its id makes it safe to send again, when it is not known whether the gateway has it.
        message = {"task_id": self.room_id, "content": text, "files": files, "client_id": uuid.uuid4().hex}
        with waiting("Waiting..."):
            request_id = None if self._as_json else self._watch(message)
        has_seen_all = request_id is not None
        request_id = request_id or self.patiently(lambda: self._post(message))
        result = self._result(request_id, 0)
        while self._goes_on(result) and self._time_left():
            has_seen_all = False
            time.sleep(_PAUSE_SECONDS * result["waiting"])
            with waiting("Waiting..."):
                result = self._result(request_id, min(_POLL_SECONDS, self._time_left()))
        if self._as_json:
            print_json({"id": request_id, **result})
        elif self._goes_on(result):
            print(f"\nRequest {request_id} is still at work.", file=sys.stderr)
        elif not has_seen_all:
            self._screen.interrupt()
            print(plain(result["answer"] or ""))
        return "running" if self._goes_on(result) else str(result["state"])

    def patiently(self, call: Callable[[], T]) -> T:
        give_up_at, has_told = time.monotonic() + min(_OUTAGE_SECONDS, self._time_left()), False
        while True:
            try:
                return call()
            except Unavailable as error:
                if not self._is_patient or time.monotonic() > give_up_at:
                    raise
                if not has_told:
                    sign.wipe()
                    print(f"{error} Trying again...", file=sys.stderr)
                has_told = True
                time.sleep(_PAUSE_SECONDS)

    def _post(self, message: dict[str, Any]) -> int:
        return int(self._api("POST", "chat", body=message)["message_id"])

    def _result(self, request_id: int, wait: float) -> dict[str, Any]:
        return dict(self.patiently(lambda: self._api("GET", "requests", request_id, wait=wait)))

    def _goes_on(self, result: dict[str, Any]) -> bool:
        return bool(result["state"] == "running" or (result["waiting"] and self._is_patient))

    def _time_left(self) -> float:
        return max(0, self._deadline - time.monotonic())

    def _watch(self, message: dict[str, Any]) -> int | None:
        """Streams the answers. Returns the request's id if it saw the end."""
        url = f"{str(self._api.url).replace('http', 'ws', 1)}/ws"
        headers = {"Authorization": f"Bearer {self._api.token}"}
        # The rest is then asked for over HTTP, which also names the cause if there is one.
        with (
            suppress(OSError, WebSocketException, Unavailable),
            connect(url, additional_headers=headers, proxy=None, max_size=None) as socket,
        ):
            socket.send(json.dumps({"type": "subscribe", "task_id": self.room_id}))
            while (frame := self._next(socket))["type"] != "subscribed":
                if frame["type"] == "error":
                    raise Refused(frame["detail"])
            request_id = self._post(message)
            end = {"type": "request_ended", "task_id": self.room_id, "request_id": request_id}
            while (frame := self._next(socket)) != end:
                self._take(frame, request_id)
                # After a restart inside the gateway, the frame that ends the request may have been lost.
                if frame["type"] == "subscribed" and self._result(request_id, 0)["state"] != "running":
                    break
            return request_id
        return None

    def _next(self, socket: Connection) -> Frame:
        return dict(json.loads(socket.recv(None if self._seconds == math.inf else self._time_left())))

    def _take(self, frame: Frame, request_id: int) -> None:
        if frame["type"] == "tasks" and frame["request_id"] == request_id:
            self.room_id = frame["data"]["id"]
        elif frame["type"] in ("log", "agent_event") and frame["data"]["request_id"] == request_id:
            self._screen.show(frame)
        elif (
            frame["type"] == "question"
            and frame["action"] == "new"
            and frame["data"]["message_id"] == request_id
        ):
            self._screen.interrupt()
            if sys.stdin.isatty():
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
