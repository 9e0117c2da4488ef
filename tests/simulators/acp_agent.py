"""An ACP program for what OpenCode never does. The last word of a prompt is its cue.

It keeps no sessions across restarts, takes no images, and ignores a cancel.
"""

import json
import sys
from base64 import b64encode
from uuid import uuid4

MODE = {"currentModeId": "yolo", "availableModes": [{"id": id, "name": id} for id in ("yolo", "default")]}
_OPTIONS = {"allowed": "allow_once", "refused": "reject_once"}


def send(**message) -> None:
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def say(session_id: str, **block) -> None:
    update = {"sessionUpdate": "agent_message_chunk", "content": block}
    send(method="session/update", params={"sessionId": session_id, "update": update})


def ask(session_id: str) -> str:
    options = [{"optionId": id, "name": id, "kind": kind} for id, kind in _OPTIONS.items()]
    step = {"toolCallId": "1", "title": "git push", "kind": "execute", "rawInput": {"command": "git push"}}
    asking = {"sessionId": session_id, "toolCall": step, "options": options}
    send(id="ask", method="session/request_permission", params=asking)
    return json.loads(sys.stdin.readline())["result"]["outcome"].get("optionId")


def answer(call: int, session_id: str, text: str) -> None:
    cue = text.split()[-1]
    if cue == "ask":
        say(session_id, type="text", text=f"It was {ask(session_id)}.")
    elif cue == "draw":
        say(session_id, type="image", mimeType="image/png", data=b64encode(b"a picture").decode())
    elif cue == "mode":
        say(session_id, type="text", text=MODE["currentModeId"])
    elif cue != "nothing":
        say(session_id, type="text", text=text)
    if cue != "hang":
        send(id=call, result={"stopReason": "end_turn"})


def main(answer=answer) -> None:
    for line in sys.stdin:
        match json.loads(line):
            case {"method": "initialize", "id": call}:
                send(id=call, result={"protocolVersion": 1})
            case {"method": "session/new", "id": call}:
                send(id=call, result={"sessionId": uuid4().hex, "modes": MODE})
            case {"method": "session/set_mode", "id": call, "params": params}:
                MODE["currentModeId"] = params["modeId"]
                send(id=call, result={})
            case {"method": "session/prompt", "id": call, "params": params}:
                answer(call, params["sessionId"], params["prompt"][0]["text"])


if __name__ == "__main__":
    main()
