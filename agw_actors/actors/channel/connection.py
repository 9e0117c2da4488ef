"""One spell of being connected with one set of settings."""

import asyncio
import logging
import os
import tempfile
import uuid
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from filelock import FileLock, Timeout

from agw_actors.actors.channel.fetching import Fetcher
from agw_actors.actors.channel.intake import Intake
from agw_actors.actors.channel.line import Line
from agw_actors.actors.channel.sender import ChatSender
from agw_actors.actors.channel.voice_notes import VoiceNotes
from agw_actors.domain.errors import Refused
from agw_actors.domain.events import Event, TurnEvent
from agw_actors.domain.happenings import Happening, Recall
from agw_actors.domain.messages import Chat, Inbound, Preparing
from agw_actors.domain.outbox import Delivery, Draft, LivePost
from agw_actors.domain.team import Status, Vitals
from agw_actors.usecases.bookmarks import bookmarks_of, set_bookmark
from agw_actors.usecases.channel_reports import OpenPosts, report_connection, report_vitals
from agw_actors.usecases.happenings import accept_happening

log = logging.getLogger(__name__)

VITALS_SECONDS = 2.0
_LOCK_SECONDS = 0.25
_WIND_UP_SECONDS = 1.5


class Connection:
    """It is the adapter's inbox."""

    def __init__(self, line: Line, voice_notes: VoiceNotes, show_state: Callable[[str], None]) -> None:
        self._line = line
        self._show_state = show_state
        self._senders: dict[str, ChatSender] = {}  # By chat, while it has something to send.
        self._intake = Intake(line)
        self._fetcher = Fetcher(line, self._intake, voice_notes)
        self._tasks = asyncio.TaskGroup()
        self._spell = uuid.uuid4().hex
        self._link = Status("connecting", "starting")
        self._link_changed = asyncio.Event()

    async def serve(self, work: OpenPosts, events: AsyncIterator[Event]) -> None:
        reloaded = {delivery.post.key for delivery in work.deliveries}
        try:
            async with self._tasks:
                self._tasks.create_task(self._listen_alone())
                self._tasks.create_task(self._keep_reporting())
                self._tasks.create_task(self._intake.keep_routing())
                for owed in (*work.drafts, *work.deliveries, *work.outdated, *work.unfetched):
                    self._hand_over(owed)
                async for event in events:
                    # What was committed between subscribing and reading the outbox comes both ways.
                    if not (isinstance(event, Delivery) and event.post.key in reloaded):
                        self._hand_over(event)
                raise _Closing
        except* _Closing:
            await self._wind_up()

    async def receive(self, inbound: Inbound) -> None:
        await self._intake.receive(inbound)

    async def notice(self, happening: Happening) -> str:
        if isinstance(happening, Recall) and (sender := self._senders.get(happening.chat.chat_id)):
            sender.forget_draft(happening.message_id)
        return await self._line.ledger.run(accept_happening, happening)

    async def bookmarks(self) -> dict[str, str]:
        line = self._line
        return await line.ledger.insist(bookmarks_of, line.lease, line.settings.account)

    async def bookmark(self, name: str, value: str) -> None:
        line = self._line
        await line.ledger.insist(set_bookmark, line.lease, line.settings.account, name, value)

    def report(self, status: Status) -> None:
        self._link = status
        self._link_changed.set()

    async def _listen_alone(self) -> None:
        """A platform gives each message to just one of an account's connections."""
        settings = self._line.settings
        account = sha256(f"{os.getuid()}/{settings.type}/{settings.account}".encode()).hexdigest()[:32]
        lock = FileLock(Path(tempfile.gettempdir()) / f"agw-channel-{account}.lock")
        while not lock.is_locked:
            try:
                lock.acquire(blocking=False)
            except Timeout:
                self.report(
                    Status("failed", f"another channel on this machine connects as {settings.account}")
                )
                await asyncio.sleep(_LOCK_SECONDS)
        try:
            await self._line.channel.listen(self)
        finally:
            lock.release()

    async def _keep_reporting(self) -> None:
        line = self._line
        reported_status: Status | None = None
        reported_vitals = Vitals()
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(VITALS_SECONDS):
                    await self._link_changed.wait()
            self._link_changed.clear()
            if (vitals := line.channel.vitals()) != reported_vitals:
                await line.ledger.insist(report_vitals, line.lease, self._spell, reported_vitals := vitals)
            if (status := self._true_status(vitals)) != reported_status:
                log.info("%s is %s. %s", line.lease.id, status.state, status.detail)
                self._show_state(status.state)
                await line.ledger.insist(report_connection, line.lease, reported_status := status)

    def _true_status(self, vitals: Vitals) -> Status:
        """An open socket is not enough, if no answer gets out."""
        if self._link.state == "connected" and vitals.trouble:
            return Status("connected" if vitals.can_send else "failed", self._line.cause(vitals.trouble))
        return Status(self._link.state, self._line.cause(self._link.detail))

    async def _wind_up(self) -> None:
        """There may be no successor to end the streaming of its drafts."""
        line = self._line
        with suppress(TimeoutError, Refused):
            async with asyncio.timeout(_WIND_UP_SECONDS):
                await asyncio.gather(*(sender.freeze_drafts() for sender in self._senders.values()))
                await line.ledger.run(report_vitals, line.lease, self._spell, line.channel.vitals())

    def _hand_over(self, event: object) -> None:
        match event:
            case Delivery():
                self._sender(event.post.chat).deliver(event)
            case Draft():
                self._sender(event.post.chat).expect(event)
            case Preparing():
                self._tasks.create_task(self._fetcher.prepare(event))
            case LivePost():
                self._sender(event.post.chat).update(event)
            case TurnEvent():
                for sender in self._senders.values():
                    sender.show(event)

    def _sender(self, chat: Chat) -> ChatSender:
        if chat.chat_id not in self._senders:
            self._senders[chat.chat_id] = ChatSender(self._line, chat)
            self._tasks.create_task(self._send_to(chat.chat_id))
        return self._senders[chat.chat_id]

    async def _send_to(self, chat_id: str) -> None:
        await self._senders[chat_id].run()
        del self._senders[chat_id]


class _Closing(Exception):
    """Leaves a task group, cancelling its tasks."""
