"""Following one run to its end, or stopping it."""

import asyncio
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

from msgspec.structs import replace

from agw_actors.backends.hermes import approvals, wire
from agw_actors.backends.hermes.api import Api
from agw_actors.backends.hermes.conversation import conclude
from agw_actors.backends.hermes.receipts import Receipt, Receipts
from agw_actors.backends.protocol import BackendError, ConnectionLost, Interrupted, Unreachable
from agw_actors.backends.tool_steps import summarise
from agw_actors.domain.stream import Alive, BackendEvent, End, Text, Tool

_POLL_SECONDS = 0.25
_STOP_SECONDS = 20


class Turn:
    def __init__(self, api: Api, receipts: Receipts, receipt: Receipt) -> None:
        self._api = api
        self._receipts = receipts
        self._receipt = receipt
        self._run_id = receipt.run_id
        self._steps = 0
        self._running: list[Tool] = []
        self._asking = False

    async def follow(self) -> AsyncGenerator[BackendEvent, None]:
        try:
            async with aclosing(self._api.events(self._run_id)) as events:
                async for event in events:
                    yield (shown := await self._show(event))
                    if isinstance(shown, End):
                        return
        except Unreachable as error:  # It was a later call that found nobody; the prompt did arrive.
            raise ConnectionLost(str(error)) from error
        raise ConnectionLost("Hermes closed its event stream")

    async def poll(self) -> AsyncGenerator[BackendEvent, None]:
        """All that is left once the run's events have had a reader."""
        seen = None
        while not (run := await self._api.run(self._run_id)).is_over:
            if run.updated_at != seen:
                seen = run.updated_at
                yield await self._ask_again(run) if run.is_asking else Alive()
            await asyncio.sleep(_POLL_SECONDS)
        end = self._end(run.status, run)
        if end.text:
            yield Text(end.text)
        yield end

    async def stop(self) -> None:
        deadline = time.monotonic() + _STOP_SECONDS
        with suppress(Interrupted):
            while not (await self._api.run(self._run_id)).is_over:
                if time.monotonic() > deadline:
                    raise BackendError(f"Hermes did not stop the turn within {_STOP_SECONDS} s")
                await self._api.stop(self._run_id)  # Each time: one that comes as the run starts is lost.
                await self._api.deny_all(self._run_id)
                await asyncio.sleep(_POLL_SECONDS)

    async def _show(self, event: wire.Event) -> BackendEvent:
        match event.event:
            case "message.delta":
                return Text(event.delta)
            case "tool.started":
                self._steps += 1  # Its events carry no call id.
                summary = summarise(event.preview or "")
                self._running.append(Tool(f"step-{self._steps}", event.tool or "tool", "running", summary))
                return self._running[-1]
            case "tool.completed":
                self._asking = False
                if step := next((step for step in self._running if step.name == event.tool), None):
                    self._running.remove(step)
                    return replace(step, state="failed" if event.error else "completed")
            case "approval.request":
                return await self._ask(event)
            case "approval.responded":
                self._asking = False
            case "run.completed" | "run.failed" | "run.cancelled":
                return self._end(event.event.removeprefix("run."), event)
        return Alive()

    async def _ask(self, request: wire.Event) -> BackendEvent:
        if self._asking:  # With two open, leave for one could go to the other.
            await self._api.deny_all(self._run_id)
        elif ask_id := approvals.open_ask_id(self._run_id, await self._api.run(self._run_id)):
            self._asking = True
            self._receipt.ask, self._receipt.asked_at = approvals.ask(ask_id, request), time.time()
            self._receipts.keep(self._receipt)
            return self._receipt.ask
        return Alive()

    async def _ask_again(self, run: wire.Run) -> BackendEvent:
        ask = self._receipt.ask
        if ask and ask.id == approvals.open_ask_id(self._run_id, run):
            waited = time.time() - self._receipt.asked_at
            return replace(ask, seconds=max(approvals.PATIENCE_SECONDS - waited, 0))
        await self._api.deny_all(self._run_id)  # A poll does not say what for, so nobody could judge it.
        return Alive()

    def _end(self, status: str, result: wire.Result) -> End:
        self._receipts.keep(replace(self._receipt, ask=None, over=True))
        return conclude(status, result)
