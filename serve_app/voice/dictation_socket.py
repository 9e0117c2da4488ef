"""One client of `/ws/asr`.

Its audio is read as fast as it comes, also while the model loads. Whatever has gathered goes to the voice
deployment in one call, with one call in flight.
"""

import asyncio
import uuid
from contextlib import suppress

from pydantic import ValidationError
from starlette.websockets import WebSocket, WebSocketDisconnect, WebSocketState

from agw_actors.domain.errors import Invalid, Refused, TooLarge, describe_problems
from agw_actors.runtime.voice import call_voice
from agw_actors.usecases.voice import voice_health
from serve_app.visits import Visit
from serve_app.voice.frames import CLIENT_FRAME, SAMPLE_RATE, AudioFormat, DictationError, Flush, Words
from serve_app.web import Web

LARGEST_FRAME = 1_000_000
_IDLE_SECONDS = 60
_LARGEST_CALL = 64_000  # Two seconds at the usual rate, so that a long recording shows progress.
_END_SECONDS = 2
_REFUSED = 1008


class DictationSocket:
    def __init__(self, websocket: WebSocket, web: Web, visit: Visit) -> None:
        self._websocket = websocket
        self._web = web
        self._visit = visit
        self._sample_rate = SAMPLE_RATE
        self._received = 0
        self._unheard = bytearray()
        self._has_audio = asyncio.Event()
        self._calling = asyncio.Lock()
        self._dictation_id = ""  # Until it has begun.

    async def serve(self) -> None:
        await self._websocket.accept()
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._keep_passing_on())
                await self._keep_receiving()
        except* Refused as refusals:
            with suppress(WebSocketDisconnect):
                await self._send(DictationError(detail=str(refusals.exceptions[0])))
                await self._websocket.close(_REFUSED)
        except* WebSocketDisconnect:
            pass
        finally:
            if self._dictation_id:
                with suppress(Refused, TimeoutError):
                    async with asyncio.timeout(_END_SECONDS):
                        await call_voice("end", self._dictation_id)

    async def _keep_receiving(self) -> None:
        frame = await self._receive()
        if isinstance(frame, AudioFormat):
            self._sample_rate = frame.sample_rate
            self._has_audio.set()  # The model loads while the person draws breath.
        while True:
            match frame:
                case bytes(pcm):
                    await self._take(pcm)
                case Flush():
                    await self._pass_on(flush=True)
                case AudioFormat(sample_rate=sample_rate):
                    if sample_rate != self._sample_rate:
                        raise Invalid("The sample rate cannot change. Open another socket.")
            frame = await self._receive()

    async def _receive(self) -> bytes | AudioFormat | Flush:
        try:
            async with asyncio.timeout(_IDLE_SECONDS):
                received = await self._websocket.receive()
        except TimeoutError:
            raise Invalid(f"Nothing was sent for {_IDLE_SECONDS} s.") from None
        if received["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        if not self._visit.is_valid:
            raise Refused("The login has ended.")
        if isinstance(pcm := received.get("bytes"), bytes):
            return pcm
        try:
            return CLIENT_FRAME.validate_json(received["text"])
        except ValidationError as error:
            raise Invalid(describe_problems(error.errors())[:500]) from None

    async def _take(self, pcm: bytes) -> None:
        if len(pcm) > LARGEST_FRAME:
            raise TooLarge(f"The frame is too large: the limit is {LARGEST_FRAME:,} bytes.")
        seconds = self._web.settings.config.voice.asr.longest_seconds
        room = max(0, 2 * self._sample_rate * seconds - self._received)
        self._received += len(pcm)
        self._unheard += pcm[:room]
        self._has_audio.set()
        if len(pcm) > room:
            await self._pass_on(flush=True)  # What was said until now is not lost.
            raise TooLarge(f"The dictation has reached the limit of {seconds} s.")

    async def _keep_passing_on(self) -> None:
        while await self._has_audio.wait():
            self._has_audio.clear()
            await self._pass_on(flush=False)

    async def _pass_on(self, *, flush: bool) -> None:
        async with self._calling:
            if not self._dictation_id:
                await self._begin()
            while self._unheard or flush:
                pcm = bytes(self._unheard[:_LARGEST_CALL])
                del self._unheard[:_LARGEST_CALL]
                flush_now = flush and not self._unheard
                for words in await call_voice("hear", self._dictation_id, pcm, flush_now):
                    await self._send(words)
                if flush_now:
                    return

    async def _begin(self) -> None:
        health = await self._web.ledger.run(voice_health)
        if health.asr_obstacle:
            raise health.asr_obstacle.refusal()
        self._dictation_id, most = uuid.uuid4().hex, health.settings.asr.most_dictations
        await call_voice("begin", self._dictation_id, health.model, self._sample_rate, most)
        await self._send(Words(type="partial", text=""))

    async def _send(self, frame: Words | DictationError) -> None:
        if WebSocketState.DISCONNECTED in (self._websocket.client_state, self._websocket.application_state):
            raise WebSocketDisconnect
        await self._websocket.send_text(frame.model_dump_json())
