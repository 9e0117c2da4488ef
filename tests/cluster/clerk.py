"""An ACP program that asks for leave, copies an attached file into its workspace, and sends it back."""

import re
import socket
from pathlib import Path

from tests.simulators import acp_agent


def answer(call, session_id, text):
    said = f"I am on {socket.gethostname()}."
    attached = re.search(r"is at (\S+)\]", text.rpartition("[Message for you]")[2])
    if attached and acp_agent.ask(session_id) == "allowed":
        Path("filed.txt").write_bytes(Path(attached[1]).read_bytes().upper())
        said += " Here is [the copy](attach:filed.txt)."
    acp_agent.say(session_id, type="text", text=said)
    acp_agent.send(id=call, result={"stopReason": "end_turn"})


acp_agent.main(answer)
