"""Speech to text: any number of dictations and recordings, on one loaded Vosk model."""

import asyncio
import json
import logging
import os
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import vosk

from agw_actors.domain.errors import Conflict, Invalid, Unavailable
from serve_app.voice.frames import SAMPLE_RATE, Words
from serve_app.voice.recordings import decode

log = logging.getLogger(__name__)

T = TypeVar("T")

ABANDONED_SECONDS = 120  # Longer than a socket waits for its client, so only a dead one's is dropped.

_STEPS_A_SECOND = 10
_LOWEST_PRIORITY = 19
_UNSPACED = r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef\U00020000-\U0003ffff]"  # Chinese and Japanese.
_NEEDLESS_SPACE = re.compile(f"(?<={_UNSPACED}) (?={_UNSPACED})")


def as_written(words: str) -> str:
    """Vosk puts a space between words in every language."""
    return _NEEDLESS_SPACE.sub("", " ".join(words.split()))


class Dictation:
    """One speaker's audio. Vosk gets it in even steps, so the text does not depend on how it arrived."""

    def __init__(self, model: vosk.Model, sample_rate: int) -> None:
        self._recogniser = vosk.KaldiRecognizer(model, sample_rate)
        self._step = 2 * (sample_rate // _STEPS_A_SECOND)
        self._unheard = bytearray()
        self._guess = ""

    def hear(self, pcm: bytes, flush: bool) -> list[Words]:
        self._unheard += pcm
        heard = []
        while len(self._unheard) >= (2 if flush else self._step):
            step = bytes(self._unheard[: self._step])
            del self._unheard[: self._step]
            paused = self._recogniser.AcceptWaveform(step)
            if paused and ((text := _text_of(self._recogniser.Result())) or self._guess):
                heard.append(self._settle(text))
        if flush:
            self._unheard.clear()
            heard.append(self._settle(_text_of(self._recogniser.FinalResult()), flushed=True))
        elif (guess := _text_of(self._recogniser.PartialResult(), "partial")) != self._guess:
            self._guess = guess
            heard.append(Words(type="partial", text=guess))
        return heard

    def _settle(self, text: str, *, flushed: bool = False) -> Words:
        self._guess = ""
        return Words(type="final", text=text, flushed=flushed)


class Recognition:
    def __init__(self) -> None:
        vosk.SetLogLevel(-1)
        # Vosk lets go of the GIL. Its threads take only the time that chat leaves.
        self._threads = ThreadPoolExecutor(os.cpu_count(), "vosk", os.nice, (_LOWEST_PRIORITY,))
        self._loading = asyncio.Lock()
        self._loaded: dict[Path, vosk.Model] = {}
        self._dictations: dict[str, Dictation] = {}
        self._expiries: dict[str, asyncio.TimerHandle] = {}

    async def begin(self, dictation_id: str, model: Path, sample_rate: int, most_dictations: int) -> None:
        dictation = await self._new_dictation(model, sample_rate)
        if len(self._dictations) >= most_dictations:
            raise Conflict(f"Too many people are dictating: the limit is {most_dictations} at once.")
        self._keep(dictation_id, dictation)

    async def hear(self, dictation_id: str, pcm: bytes, flush: bool) -> list[Words]:
        if (dictation := self._dictations.get(dictation_id)) is None:
            raise Unavailable("The voice process was restarted. Start the dictation again.")
        self._keep(dictation_id, dictation)
        return await self._in_thread(dictation.hear, pcm, flush)

    def end(self, dictation_id: str) -> None:
        if self._dictations.pop(dictation_id, None):
            self._expiries.pop(dictation_id).cancel()

    async def transcribe(self, recording: bytes, model: Path, longest_seconds: int) -> str:
        pcm = await self._in_thread(decode, recording, longest_seconds)
        dictation = await self._new_dictation(model, SAMPLE_RATE)
        heard: list[Words] = []
        second = 2 * SAMPLE_RATE  # One at a time, so that others get their turn and a cancel takes effect.
        for start in range(0, len(pcm), second):
            heard += await self._in_thread(dictation.hear, pcm[start : start + second], False)
        heard += await self._in_thread(dictation.hear, b"", True)
        return as_written(" ".join(words.text for words in heard if words.type == "final"))

    def _keep(self, dictation_id: str, dictation: Dictation) -> None:
        self.end(dictation_id)
        self._dictations[dictation_id] = dictation
        loop = asyncio.get_running_loop()
        self._expiries[dictation_id] = loop.call_later(ABANDONED_SECONDS, self.end, dictation_id)

    async def _new_dictation(self, folder: Path, sample_rate: int) -> Dictation:
        # Shielded, or a person who gives up while the model loads would make the next one start over.
        model = await asyncio.shield(self._model(folder))
        return await self._in_thread(Dictation, model, sample_rate)

    async def _model(self, folder: Path) -> vosk.Model:
        async with self._loading:
            if folder not in self._loaded:
                self._loaded.clear()  # Vosk frees it when its last dictation has ended.
                self._loaded[folder] = await self._in_thread(_load, folder)
            return self._loaded[folder]

    async def _in_thread(self, work: Callable[..., T], *arguments: object) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, work, *arguments)


def _load(folder: Path) -> vosk.Model:
    log.info("Loading the model %s", folder)
    try:
        return vosk.Model(str(folder))
    except Exception:  # Vosk raises nothing more particular.
        raise Invalid(f"Vosk cannot load the model in {folder}. Delete it, and get it again.") from None


def _text_of(result: str, field: str = "text") -> str:
    return as_written(json.loads(result).get(field, ""))
