"""Metrics for Prometheus, through Ray's metrics API. They are sampled here, so that no turn pays for them."""

import asyncio
import re
from typing import get_args
from urllib.parse import quote, unquote_to_bytes

import httpx

from agw_actors.actors.board.repeating import repeat
from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.actors.process import Counter, Gauge, Histogram, metrics_url
from agw_actors.domain.errors import Unavailable
from agw_actors.domain.team import ChannelState
from agw_actors.domain.turns import Turn
from agw_actors.settings.home import Home
from agw_actors.usecases.readings import Readings, take_readings

_SAMPLE_SECONDS = 5
_BUCKETS = [0.01, 0.05, 0.25, 1, 2.5, 5, 10, 30, 60, 120, 300, 900, 3_600]
_AGENT, _CHANNEL = ("agent",), ("channel",)
# Ray takes only ASCII in a label, so names go through it percent-encoded.
_NAME = re.compile(rb'\b(?:agent|channel)="[^"]*"')


class Metrics:
    def __init__(self, ledger: LedgerClient, home: Home) -> None:
        self._ledger = ledger
        self._home = home
        self._online = Gauge("agw_agent_online", "1 if the agent's backend answers.", _AGENT)
        self._open = Gauge(
            "agw_open_turns", "Turns that run, queue or wait for a budget.", ("agent", "state")
        )
        self._state = Gauge("agw_channel_state", "1 for the state that it is in.", ("channel", "state"))
        self._unsent = Gauge("agw_outbox_posts", "Posts that are yet to be sent.", _CHANNEL)
        self._age = Gauge("agw_outbox_age_seconds", "How long the oldest of them has waited.", _CHANNEL)
        self._turns = Counter("agw_turns", "Turns that have ended.", ("agent", "outcome"))
        self._wait = Histogram("agw_queue_wait_seconds", "From given to started.", _BUCKETS, _AGENT)
        self._first = Histogram("agw_first_token_seconds", "From started to first token.", _BUCKETS, _AGENT)
        self._duration = Histogram("agw_turn_seconds", "From started to ended.", _BUCKETS, _AGENT)

    async def serve(self) -> None:
        await repeat(self._sample)

    async def scrape(self) -> bytes:
        """All that this node's Ray exports. Its own port is on loopback, and changes at each start."""
        url, token = await asyncio.to_thread(metrics_url), self._home.ray_token.read_text()
        try:
            async with httpx.AsyncClient(trust_env=False) as client:
                response = await client.get(url, headers={"Authorization": f"Bearer {token}"})
                response.raise_for_status()
        except httpx.HTTPError as error:
            raise Unavailable(f"Ray's metrics cannot be read: {error}") from None
        return _NAME.sub(lambda label: unquote_to_bytes(label[0]), response.content)

    async def _sample(self) -> float:
        readings = await self._ledger.insist(take_readings)
        self._set_gauges(readings)
        for turn in readings.ended:
            self._record_turn(turn)
            await asyncio.sleep(0)  # There may be thousands, and a board must not wait for them.
        return _SAMPLE_SECONDS

    def _set_gauges(self, readings: Readings) -> None:
        for name, agent in readings.agents.items():
            self._online.set(int(agent.is_online), {"agent": quote(name)})
            for state in ("running", "queued", "held"):
                self._open.set(getattr(agent, state), {"agent": quote(name), "state": state})
        for name, channel in readings.channels.items():
            self._unsent.set(channel.unsent, {"channel": quote(name)})
            self._age.set(channel.oldest_seconds, {"channel": quote(name)})
            for state in get_args(ChannelState):
                self._state.set(int(state == channel.state), {"channel": quote(name), "state": state})

    def _record_turn(self, turn: Turn) -> None:
        tags = {"agent": quote(turn.agent)}
        if turn.counts:
            self._turns.inc(1, tags | {"outcome": turn.state})
        for histogram, start, end in (
            (self._wait, turn.created_at, turn.started_at),
            (self._first, turn.started_at, turn.first_token_at),
            (self._duration, turn.started_at, turn.ended_at),
        ):
            if start and end:
                histogram.observe(end - start, tags)
