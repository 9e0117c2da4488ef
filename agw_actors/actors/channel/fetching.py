"""Fetching what a message needs, after it has been acknowledged."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

from agw_actors.actors.channel.intake import Intake
from agw_actors.actors.channel.line import Line
from agw_actors.actors.channel.voice_notes import VoiceNotes
from agw_actors.channels.protocol import LooksUp, TryAgain
from agw_actors.domain.attachments import MOST_FILES
from agw_actors.domain.citations import Cited
from agw_actors.domain.messages import Attachment, Preparing, RemoteFile
from agw_actors.store.files import put_file
from agw_actors.usecases.accept import finish_preparing
from agw_actors.usecases.preparation import Fetched

T = TypeVar("T")

_DOWNLOADS_AT_ONCE = 4  # Each is held in memory whole.
_RETRY_SECONDS = 1
_NAME_SECONDS = 2  # A message can do without a name, and should not wait for one.


class _Errand:
    """One message's fetching: the time that it has, and what failed."""

    def __init__(self, line: Line, preparing: Preparing) -> None:
        self.problems: list[str] = []
        self._line = line
        self._message_id = preparing.inbound.id
        self._deadline = asyncio.get_running_loop().time() + preparing.seconds

    async def fetch(self, label: str, call: Callable[[], Awaitable[T]], *, timed: bool = True) -> T | None:
        try:
            async with asyncio.timeout_at(self._deadline if timed else None):
                return await _persistently(call)
        except Exception as error:  # Whatever it is, the room's later messages must not wait for ever.
            cause = "it took too long" if isinstance(error, TimeoutError) else self._line.cause(error)
            self._line.warn(f"{label} of message {self._message_id} was not fetched", error)
            self.problems.append(f"{label} ({cause})")
            return None


class Fetcher:
    def __init__(self, line: Line, intake: Intake, voice_notes: VoiceNotes) -> None:
        self._intake = intake
        self._line = line
        self._voice_notes = voice_notes
        self._downloads = asyncio.Semaphore(_DOWNLOADS_AT_ONCE)

    async def prepare(self, preparing: Preparing) -> None:
        channel, needs, inbound = self._line.channel, preparing.needs, preparing.inbound
        errand = _Errand(self._line, preparing)
        sender_name = chat_name = ""
        cited: list[Cited] = []
        if isinstance(channel, LooksUp):
            sender_name, chat_name = await asyncio.gather(
                self._name(needs.sender_name, partial(channel.sender_name, inbound)),
                self._name(needs.chat_name, partial(channel.chat_name, preparing.chat)),
            )
            for message_id in needs.messages:
                label = "forward" if message_id == inbound.id else "quote"
                cited += await errand.fetch(label, partial(channel.read, message_id)) or []
        remotes = [*needs.files, *(remote for each in cited for remote in each.remote_files)]
        files: list[Attachment] = []
        spoken: dict[RemoteFile, str] = {}
        for remote in remotes[:MOST_FILES]:
            match await (self._voice_note if remote.kind == "audio" else self._file)(errand, remote):
                case Attachment() as file:
                    files.append(file)
                case str(words):
                    spoken[remote] = words
        problems = (*errand.problems, *(remote.name or remote.kind for remote in remotes[MOST_FILES:]))
        fetched = Fetched(tuple(files), tuple(cited), sender_name, chat_name, problems, spoken)
        await self._intake.wait_for_lull()
        await self._line.ledger.insist(finish_preparing, self._line.lease, preparing.id, fetched)

    async def _file(self, errand: _Errand, remote: RemoteFile) -> Attachment | None:
        async def download() -> Attachment:
            async with self._downloads:
                return await self._line.ledger.read(put_file, await self._line.channel.download(remote))

        return await errand.fetch(remote.name or remote.kind, download)

    async def _voice_note(self, errand: _Errand, remote: RemoteFile) -> str | Attachment | None:
        """Its words, or else the recording."""
        if (note := await errand.fetch(remote.kind, partial(self._line.channel.download, remote))) is None:
            return None
        if words := await errand.fetch("the voice note's words", partial(self._voice_notes.words_of, note)):
            return words
        return await errand.fetch(note.name, partial(self._line.ledger.read, put_file, note), timed=False)

    async def _name(self, wanted: bool, look_up: Callable[[], Awaitable[str]]) -> str:
        try:
            async with asyncio.timeout(_NAME_SECONDS):
                return await look_up() if wanted else ""
        except Exception as error:
            self._line.warn("A name was not fetched", error)
            return ""


async def _persistently(call: Callable[[], Awaitable[T]]) -> T:
    while True:
        try:
            return await call()
        except TryAgain as error:
            await asyncio.sleep(error.after or _RETRY_SECONDS)
