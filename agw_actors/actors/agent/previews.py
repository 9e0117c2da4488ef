"""What watchers see of a turn while it runs."""

import asyncio
import time
from typing import Any

from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.domain.events import Assignment, TurnEvent
from agw_actors.domain.messages import storable
from agw_actors.domain.stream import Tool
from agw_actors.domain.turns import may_become_no_reply


class Previews:
    def __init__(self, ledger: LedgerClient, agent: str, assignment: Assignment) -> None:
        self._ledger = ledger
        self._agent = agent
        self._assignment = assignment
        self._last: asyncio.Future[None] | None = None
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
        """Awaited before the turn is finished, so that its end does not overtake its text."""
        if self._last:
            await self._last

    def _grow(self, kind: str, delta: str) -> None:
        self._show(kind=kind, text=storable(delta), offset=self._lengths[kind])
        self._lengths[kind] += len(delta)

    def _show(self, **fields: Any) -> None:
        turn = self._assignment
        event = TurnEvent(
            room_id=turn.room_id,
            turn_id=turn.turn_id,
            request_id=turn.request_id,
            agent=self._agent,
            **fields,
        )
        self._last = self._ledger.preview(turn.watchers, event)
