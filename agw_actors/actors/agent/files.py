"""A turn's files: from the ledger to the backend, and back."""

import asyncio
import logging
from pathlib import Path

from msgspec.structs import replace

from agw_actors.actors.agent.link import Link
from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.domain.attachments import LARGEST_FILE, MOST_FILES, paths_to_send, taken_by
from agw_actors.domain.errors import Refused
from agw_actors.domain.messages import Attachment
from agw_actors.domain.prompts import Prompt
from agw_actors.domain.stream import File
from agw_actors.store.files import get_file, put_file

log = logging.getLogger(__name__)

_INBOX = ".agw-files"


class TurnFiles:
    def __init__(self, ledger: LedgerClient, link: Link) -> None:
        self._ledger = ledger
        self._link = link
        self.returned: list[Attachment] = []
        self.not_returned: list[str] = []

    def unseen(self, attachments: tuple[Attachment, ...]) -> list[Attachment]:
        """Those that the backend neither takes nor can open by their path."""
        taken = taken_by(self._link.traits, attachments)
        return [] if self._link.reads_local_files else [each for each in attachments if each not in taken]

    async def attach(self, prompt: Prompt, attachments: tuple[Attachment, ...]) -> Prompt:
        taken = taken_by(self._link.traits, attachments)
        files, notes = [], []
        for attachment in attachments:
            data = await self._ledger.read(get_file, attachment.id)
            if attachment in taken:
                files.append(File(attachment.name, attachment.media_type, data))
            if attachment not in taken or self._link.reads_local_files:
                path = await asyncio.to_thread(self._save, attachment, data)
                notes.append(f"\n[The attached file {attachment.name} is at {path}]")
        return replace(prompt, text=prompt.text + "".join(notes), files=tuple(files))

    async def keep(self, file: File) -> None:
        try:
            if len(self.returned) >= MOST_FILES:
                raise Refused(f"an answer has {MOST_FILES} files at most")
            self.returned.append(await self._ledger.read(put_file, file))
        except Refused as refusal:
            log.warning("%s was not kept: %s", file.name, refusal)
            self.not_returned.append(file.name)

    async def keep_linked(self, answer: str) -> None:
        for path in paths_to_send(answer) if self._link.reads_local_files else ():
            if file := await asyncio.to_thread(self._read_from_workspace, path):
                await self.keep(file)
            else:
                self.not_returned.append(path)

    def _save(self, attachment: Attachment, data: bytes) -> Path:
        inbox = self._link.workspace.resolve() / _INBOX
        folder = inbox / attachment.id[:12]
        if folder.resolve() != folder:
            raise OSError(f"{inbox} has been replaced by a link")
        inbox.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(exist_ok=True)
        for path, content in ((inbox / ".gitignore", b"*\n"), (folder / attachment.name, data)):
            path.unlink(missing_ok=True)  # The agent may have put a link there.
            path.write_bytes(content)
        return folder / attachment.name

    def _read_from_workspace(self, typed: str) -> File | None:
        workspace = self._link.workspace.resolve()
        try:
            path = (workspace / typed).resolve()
            # Linking asks nobody's leave, so it must not reach .env, .git, AGW's home or other rooms' files.
            is_hidden = any(part.startswith(".") for part in path.relative_to(workspace).parts)
            is_private = is_hidden or path.is_relative_to(self._link.home.path)
            if not is_private and path.is_file() and path.stat().st_size <= LARGEST_FILE:
                return File(path.name, "", path.read_bytes())
        except (OSError, ValueError) as error:
            log.warning("%s could not be read: %s", typed, error)
        return None
