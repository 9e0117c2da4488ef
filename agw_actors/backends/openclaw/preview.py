"""Turns a run's events into AGW's."""

from agw_actors.backends.openclaw import wire
from agw_actors.backends.tool_steps import summarise
from agw_actors.domain.stream import Alive, BackendEvent, Reasoning, Text, Tool


class Preview:
    def __init__(self) -> None:
        self._text = ""
        self._summaries: dict[str, str] = {}
        self._asked: set[str] = set()

    def hear(self, event: wire.Event) -> list[BackendEvent]:
        match event:
            case wire.Chat(state="delta" | "final"):
                return self.catch_up(event.message.text)
            case wire.Activity(stream="thinking", data={"delta": str(delta)}):
                return [Reasoning(delta)]
            case wire.Activity(stream="tool", data={"phase": "start" | "result", "toolCallId": str()}):
                return [self._tool(event)]
            case wire.Approval():
                return self.ask(event)
        return [Alive()]

    def ask(self, approval: wire.Approval) -> list[BackendEvent]:
        if approval.id in self._asked:
            return []
        self._asked.add(approval.id)
        return [approval.ask]

    def catch_up(self, text: str) -> list[BackendEvent]:
        """Every delta has the whole text so far, which may start over after a tool step."""
        if self._text.startswith(text):
            return []
        delta = text.removeprefix(self._text) if text.startswith(self._text) else f"\n\n{text}"
        self._text = text
        return [Text(delta)]

    def _tool(self, event: wire.Activity) -> Tool:
        call_id, name = event.data["toolCallId"], str(event.data.get("name", "tool"))
        match event.data:
            case {"args": {"command": str(subject)} | {"path": str(subject)}}:
                self._summaries[call_id] = summarise(subject)
        summary = self._summaries.get(call_id, "")
        if event.data["phase"] == "start":
            return Tool(call_id, name, "running", summary)
        return Tool(call_id, name, "failed" if event.data.get("isError") else "completed", summary)
