"""An ACP program with side effects. In the file that it is given, it notes each prompt and risky step."""

import json
import sys
import time
from pathlib import Path

from tests.chaos.cues import job_in, prompt_record
from tests.simulators import acp_agent


def note(**entry):
    with Path(sys.argv[1]).open("a") as diary:
        diary.write(json.dumps(entry) + "\n")


def answer(call, session_id, text):
    note(**prompt_record(text))
    kind, mark = job_in(text)
    acp_agent.say(session_id, type="text", text="done ")
    time.sleep(0.3)
    if kind == "risky" and acp_agent.ask(session_id) == "allowed":
        note(deed=mark)
        Path("pushed.txt").write_text(mark)
        time.sleep(0.3)
    acp_agent.say(session_id, type="text", text=mark)
    acp_agent.send(id=call, result={"stopReason": "end_turn"})


if __name__ == "__main__":
    acp_agent.main(answer)
