"""A channel without Ray: listens to the platform, and hands the outbox to each chat's sender."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing

from pydantic import ValidationError

from agw_actors.actors.channel.downloads import Downloads
from agw_actors.actors.channel.sender import ChatSender
from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.channels.registry import channel_type
from agw_actors.domain.errors import Invalid
from agw_actors.domain.events import Event, Missed, Reconnect, TurnEvent, channel_topic
from agw_actors.domain.messages import Inbound, Preparing
from agw_actors.domain.outbox import Delivery, Draft, LivePost
from agw_actors.domain.team import ChannelSettings, Status
from agw_actors.settings.variables import filled_in, masked
from agw_actors.store.tables import Lease
from agw_actors.usecases.accept import accept_message
from agw_actors.usecases.channel_reports import OpenPosts, report_connection, resume_channel
from agw_actors.usecases.leases import take_lease

log = logging.getLogger(__name__)

LEASE_SECONDS = 10


class ChannelService:
    def __init__(self, name: str, ledger: LedgerClient, show_state: Callable[[str], None]) -> None:
        self._topic = channel_topic(name)
        self._ledger = ledger
        self._show_state = show_state

    async def serve(self) -> None:
        """Runs until another actor has taken the lease."""
        lease = await self._ledger.insist(take_lease, self._topic)
        while True:
            async with aclosing(self._ledger.follow(self._topic)) as feed:
                await anext(feed)  # From here on, nothing is missed.
                work = await self._ledger.insist(resume_channel, lease)
                await self._connect(lease, work, _while_in_touch(feed))

    async def _connect(self, lease: Lease, work: OpenPosts, events: AsyncIterator[Event]) -> None:
        try:
            adapter = channel_type(work.settings["type"])
            settings = filled_in(adapter.settings_type.model_validate(work.settings))
        except (Invalid, ValidationError) as error:
            await self._ledger.insist(report_connection, lease, Status("failed", str(error)))
        else:
            if settings.enabled:
                await _Connection(settings, self._ledger, lease, self._show_state).serve(work, events)
                return
        async for _ in events:  # There is nothing to do until the settings change.
            pass


async def _while_in_touch(feed: AsyncIterator[list[Event]]) -> AsyncIterator[Event]:
    """Ends when the connection must be closed: the settings changed, or a successor may have the lease."""
    while True:
        try:
            events = await asyncio.wait_for(anext(feed), LEASE_SECONDS)
        except TimeoutError:
            log.warning("The ledger has not answered for %s s. Closing the connection.", LEASE_SECONDS)
            return
        for event in events:
            if isinstance(event, Missed | Reconnect):
                return
            yield event


class _Connection:
    """One spell of being connected with one set of settings. It is the adapter's inbox."""

    def __init__(
        self, settings: ChannelSettings, ledger: LedgerClient, lease: Lease, show_state: Callable[[str], None]
    ) -> None:
        self._settings = settings
        self._channel = channel_type(settings.type)(settings)
        self._ledger = ledger
        self._lease = lease
        self._show_state = show_state
        self._senders: dict[str, ChatSender] = {}  # By chat, while it has something to send.
        self._downloads = Downloads(self._channel, ledger, lease, self._mask)
        self._tasks = asyncio.TaskGroup()
        self._status: Status | None = None
        self._status_changed = asyncio.Event()
        self._reloaded: set[str] = set()

    async def serve(self, work: OpenPosts, events: AsyncIterator[Event]) -> None:
        self._reloaded = {delivery.post.key for delivery in work.deliveries}
        try:
            async with self._tasks:
                self._tasks.create_task(self._channel.listen(self))
                self._tasks.create_task(self._keep_reporting())
                for owed in (*work.drafts, *work.deliveries, *work.outdated, *work.unfetched):
                    self._hand_over(owed)
                async for event in events:
                    # What was committed between subscribing and reading the outbox comes both ways.
                    if not (isinstance(event, Delivery) and event.post.key in self._reloaded):
                        self._hand_over(event)
                raise _Closing
        except* _Closing:
            pass

    async def receive(self, inbound: Inbound) -> None:
        await self._ledger.run(accept_message, inbound)

    def report(self, status: Status) -> None:
        status = Status(status.state, self._mask(status.detail))
        if status != self._status:
            log.info("%s is %s. %s", self._lease.id, status.state, status.detail)
            self._show_state(status.state)
            self._status = status
            self._status_changed.set()

    async def _keep_reporting(self) -> None:
        while await self._status_changed.wait() and self._status:
            self._status_changed.clear()
            await self._ledger.insist(report_connection, self._lease, self._status)

    def _hand_over(self, event: object) -> None:
        match event:
            case Delivery():
                self._sender(event.post.chat.chat_id).deliver(event)
            case Draft():
                self._sender(event.post.chat.chat_id).expect(event)
            case Preparing():
                self._tasks.create_task(self._downloads.prepare(event))
            case LivePost():
                self._sender(event.post.chat.chat_id).update(event)
            case TurnEvent():
                for sender in self._senders.values():
                    sender.show(event)

    def _sender(self, chat_id: str) -> ChatSender:
        if chat_id not in self._senders:
            self._senders[chat_id] = ChatSender(self._channel, self._ledger, self._lease, self._mask)
            self._tasks.create_task(self._send_to(chat_id))
        return self._senders[chat_id]

    async def _send_to(self, chat_id: str) -> None:
        await self._senders[chat_id].run()
        del self._senders[chat_id]

    def _mask(self, text: str) -> str:
        return masked(text, self._settings)


class _Closing(Exception):
    """Leaves a task group, cancelling its tasks."""
