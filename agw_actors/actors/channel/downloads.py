"""Fetching the files of a message that has been acknowledged and is being prepared."""

import asyncio
import logging
from collections.abc import Callable

from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.channels.protocol import Channel, TryAgain
from agw_actors.domain.messages import Attachment, Preparing, RemoteFile
from agw_actors.store.files import put_file
from agw_actors.store.tables import Lease
from agw_actors.usecases.accept import finish_preparing

log = logging.getLogger(__name__)

_AT_ONCE = 4  # Each is held in memory whole.
_RETRY_SECONDS = 1


class Downloads:
    def __init__(
        self, channel: Channel, ledger: LedgerClient, lease: Lease, mask: Callable[[str], str]
    ) -> None:
        self._channel = channel
        self._ledger = ledger
        self._lease = lease
        self._mask = mask
        self._slots = asyncio.Semaphore(_AT_ONCE)

    async def prepare(self, preparing: Preparing) -> None:
        deadline = asyncio.get_running_loop().time() + preparing.seconds
        files, problems = [], []
        for remote in preparing.inbound.remote_files:
            try:
                async with asyncio.timeout_at(deadline), self._slots:
                    files.append(await self._fetch(preparing.inbound.id, remote))
            except Exception as error:  # Whatever it is, the room's later messages must not wait for ever.
                cause = "it took too long" if isinstance(error, TimeoutError) else self._mask(str(error))
                log.warning("A file of message %s was not fetched: %s", preparing.inbound.id, cause)
                problems.append(f"{remote.name or remote.kind} ({cause})")
        await self._ledger.insist(finish_preparing, self._lease, preparing.id, tuple(files), tuple(problems))

    async def _fetch(self, message_id: str, remote: RemoteFile) -> Attachment:
        while True:
            try:
                return await self._ledger.read(put_file, await self._channel.download(message_id, remote))
            except TryAgain as error:
                await asyncio.sleep(error.after or _RETRY_SECONDS)
