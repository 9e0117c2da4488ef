"""Answers of any length, in deltas of ten characters, and the seconds that one takes to reach a client."""

import json
import time

from tests.gateway import Gateway
from tests.simulators.model import Reply, ScriptedModel, newest_message

ENDING = "The end"

_PARAGRAPH = "Some **bold** words and `code`, in a sentence that goes on for a while. " * 2 + "And more.\n\n"
_DELTA = 10
_AT_ONCE = 1e-6  # Each delta is still a write of its own.


def essay_model() -> ScriptedModel:
    """The last word of a message is the length of its answer."""

    def reply(body: dict) -> Reply:
        size = int(newest_message(body).split()[-1])
        text = (_PARAGRAPH * (size // len(_PARAGRAPH) + 1))[: size - len(ENDING) - 1] + f" {ENDING}"
        return Reply(text, chunks=size // _DELTA, pause=_AT_ONCE)

    return ScriptedModel(reply, record=False)


def to_socket(gateway: Gateway, size: int) -> float:
    with gateway.socket(room := gateway.new_room()) as socket:
        began = time.perf_counter()
        socket.send("chat", content=f"@author {size}", task_id=room)
        assert len(socket.until("log", sender="author")["data"]["content"]) == size
        return time.perf_counter() - began


def to_console(gateway: Gateway, size: int) -> float:
    session = gateway.api("POST", "/api/agents/keeper/sessions")["id"]
    with gateway.http.stream("GET", "/api/agents/keeper/events") as response:
        began, streamed = time.perf_counter(), 0
        gateway.api("POST", f"/api/agents/keeper/sessions/{session}/prompt", content=str(size))
        for line in response.iter_lines():
            if line.startswith("data:"):
                event = json.loads(line.removeprefix("data:"))
                streamed += len(event.get("delta", ""))
                if event["type"] == "ended":
                    break
        assert streamed == size
        return time.perf_counter() - began
