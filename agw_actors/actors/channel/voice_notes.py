"""Turning a chat's voice note into text."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from agw_actors.actors.ledger.client import LedgerClient
from agw_actors.domain.errors import Invalid
from agw_actors.domain.stream import File
from agw_actors.usecases.voice import voice_health

Transcribe = Callable[[bytes, Path, int], Awaitable[str]]  # A recording, the model and the most seconds.


class VoiceNotes:
    def __init__(self, ledger: LedgerClient, transcribe: Transcribe | None) -> None:
        self._ledger = ledger
        self._transcribe = transcribe

    async def words_of(self, note: File) -> str | None:
        """None if notes are to stay files. A refusal says why there is no text."""
        health = await self._ledger.run(voice_health)
        asr = health.settings.asr
        if not (self._transcribe and health.settings.enabled and asr.voice_notes):
            return None
        if health.asr_obstacle:
            raise health.asr_obstacle.refusal()
        if not (words := await self._transcribe(note.data, health.model, asr.longest_seconds)):
            raise Invalid("No words were heard in it.")
        return words
