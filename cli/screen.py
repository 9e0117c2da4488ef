"""Showing a request's answers in a terminal as they come."""

from typing import Any

from cli.output import plain
from cli.progress import sign

Frame = dict[str, Any]

_DOING = {"queued": "is busy", "started": "is at work", "reasoning": "thinks", "tool": "uses a tool"}


class Screen:
    """Streams one answer at a time. What finishes meanwhile is printed after it, whole."""

    def __init__(self) -> None:
        self._turn_id: int | None = None
        self._shown = ""
        self._waiting: list[Frame] = []

    def interrupt(self) -> None:
        """Shows what has been held back, before the person is asked something."""
        _write("\n" * (self._turn_id is not None))
        self._turn_id = None
        self._flush()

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
        elif data["kind"] in ("ended", "queued") and streaming:
            self._turn_id = None
            _write("\n")
        if frame["type"] == "log" and data["role"] == "agent":
            self._waiting += [{"sender": "Attached", "content": _link_to(file)} for file in data["files"]]
        if frame["type"] == "log" and data["changes"]:
            self._waiting.append({"sender": "Changed", "content": _listed(data["changes"])})
        self._flush()
        if self._turn_id is None and (doing := _DOING.get(data.get("kind"))):  # Never amid an answer's line.
            sign.show(f"{data['agent']} {doing}...")

    def _flush(self) -> None:
        while self._turn_id is None and self._waiting:
            message = self._waiting.pop(0)
            _write(f"{message['sender']}: {message['content']}\n")


def _write(text: str) -> None:
    sign.wipe()
    print(plain(text), end="", flush=True)


def _listed(changes: dict[str, Any]) -> str:
    files = [
        f"{file['path']} ({file['kind']}{', no undo' * bool(file['outside'])})" for file in changes["files"]
    ]
    more = [f"{changes['total'] - len(files):,} more"] * (changes["total"] > len(files))
    return f"{', '.join(files + more)}. /undo {changes['turn_id']} takes that back."


def _link_to(file: dict[str, Any]) -> str:
    return f"{file['name']}, at /api/files/{file['id']}"
