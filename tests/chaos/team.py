"""The agents of a run, and what their backends have seen."""

import json
import sys
from pathlib import Path

from tests.chaos.cues import job_in, prompt_record
from tests.chaos.traffic import PATIENCE
from tests.gateway import eventually
from tests.simulators.model import Reply, ToolCall, newest_message

_PLAN = "plan {0}\n1. @writer job {0}a\n2. @worker job {0}b (after #1)\n3. @writer job {0}c (after #2)"


def script(body):
    asked = newest_message(body)
    kind, mark = job_in(asked)
    if "Review the results" in asked:
        return Reply(f"summary {mark.rstrip('abc')}", pause=0.1)
    if kind == "project":
        return Reply(_PLAN.format(mark), pause=0.1)
    if kind == "risky" and body["messages"][-1]["role"] != "tool":
        command = f"echo {mark} | tee -a deeds.txt; git push"
        return Reply(tool=ToolCall("bash", {"command": command, "description": "Pushes"}))
    return Reply(f"done {mark}", pause=0.8 if kind == "essay" else 0.15)


class Team:
    """`lead` and `writer` are on the model, `worker` is a program of AGW's, and `coder` a real OpenCode."""

    def __init__(self, folder, model, opencode=None):
        self.opencode = opencode
        self._diary = folder / "diary.jsonl"
        self._diary.touch()
        on_model = {"type": "openai", "endpoint": model.url, "max_parallel": 6}
        program = f"env PYTHONPATH={Path(__file__).parents[2]} {sys.executable} -m tests.chaos.worker"
        self.agents = [
            {"name": "lead", "is_master": True, **on_model},
            {"name": "writer", **on_model},
            {"name": "worker", "type": "acp", "command": f"{program} {self._diary}"},
            *([{"name": "coder", **opencode.agent_settings}] if opencode else []),
        ]
        self.with_tools = [agent["name"] for agent in self.agents if agent["type"] != "openai"]

    def wait_for_worker(self):
        """Until it has just been given a prompt, or leave."""
        size = self._diary.stat().st_size
        eventually(lambda: self._diary.stat().st_size > size, PATIENCE)

    def prompts(self):
        prompts = [entry for entry in self._entries() if "mark" in entry]
        sessions = self.opencode.get("/session") if self.opencode else []
        for session in sorted(sessions, key=lambda session: session["time"]["created"]):
            for message in self.opencode.get(f"/session/{session['id']}/message"):
                text = "".join(part.get("text", "") for part in message["parts"])
                if message["info"]["role"] == "user" and text:
                    prompts.append(prompt_record(text))
        return prompts

    def deeds(self):
        files = self.opencode.workspace.glob("deeds.txt") if self.opencode else []
        by_opencode = [mark for file in files for mark in file.read_text().split()]
        return [entry["deed"] for entry in self._entries() if "deed" in entry] + by_opencode

    def _entries(self):
        return map(json.loads, self._diary.read_text().splitlines())
