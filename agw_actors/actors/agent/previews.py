"""What watchers see of a turn while it runs."""

import asyncio
import time
from typing import Any

from msgspec.structs import replace

from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.domain.events import Addressed, Assignment, TurnEvent
from agw_actors.domain.messages import storable
from agw_actors.domain.stream import Tool
from agw_actors.domain.turns import may_become_no_reply

_GATHER_SECONDS = 0.03  # Too short to see, and it spares a call for nearly every token.


class Previews:
    def __init__(self, ledger: LedgerClient, agent: str, assignment: Assignment) -> None:
        self._ledger = ledger
        self._agent = agent
        self._assignment = assignment
        self._gathered: list[TurnEvent] = []
        self._timer: asyncio.Handle | None = None
        self._published: asyncio.Future[None] | None = None
        self._held = ""
        self._lengths = {"text": 0, "reasoning": 0}
        self.first_token_at: float | None = None

    @property
    def characters(self) -> int:
        return sum(self._lengths.values()) + len(self._held)

    def text(self, delta: str) -> None:
        self.first_token_at = self.first_token_at or time.time()
        if not self._lengths["text"]:
            self._held += delta
            if may_become_no_reply(self._held):
                return
            delta, self._held = self._held, ""
        self._grow("text", delta)

    def reasoning(self, delta: str) -> None:
        self._grow("reasoning", delta)

    def tool(self, tool: Tool) -> None:
        clean = Tool(storable(tool.call_id), storable(tool.name), tool.state, storable(tool.summary))
        self._show(kind="tool", tool=clean, text=f"{clean.name} {clean.summary}".strip())

    def start_over(self) -> None:
        self._held = ""
        self._lengths = dict.fromkeys(self._lengths, 0)
        self._show(kind="started")

    async def published(self) -> None:
        """Awaited before the turn is reported on, so that its end does not overtake its text."""
        if self._timer:
            self._timer.cancel()
        if self._gathered and not self._published:  # The first words never wait for a commit.
            self._published = self._ledger.preview(self._take())
        if self._published:
            await self._published
        if self._gathered:
            self._ledger.preview_with_next_commit(self._take())

    def _grow(self, kind: str, delta: str) -> None:
        if self._gathered and (last := self._gathered[-1]).kind == kind:
            self._gathered[-1] = replace(last, text=(last.text or "") + storable(delta))
        else:
            self._show(kind=kind, text=storable(delta), offset=self._lengths[kind])
        self._lengths[kind] += len(delta)

    def _show(self, **fields: Any) -> None:
        turn = self._assignment
        fields |= {"room_id": turn.room_id, "turn_id": turn.turn_id, "request_id": turn.request_id}
        self._gathered.append(TurnEvent(agent=self._agent, **fields))
        if self._timer is None:  # What came in the same network read goes with it.
            self._timer = asyncio.get_running_loop().call_soon(self._publish)

    def _publish(self) -> None:
        self._timer = None
        if self._gathered:
            self._published = self._ledger.preview(self._take())
            self._timer = asyncio.get_running_loop().call_later(_GATHER_SECONDS, self._publish)

    def _take(self) -> list[Addressed]:
        events, self._gathered = self._gathered, []
        return [(topic, event) for event in events for topic in self._assignment.watchers]
