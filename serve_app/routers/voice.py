from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import Any, Self

from fastapi import APIRouter, HTTPException, WebSocket
from fastapi.responses import StreamingResponse
from pydantic import Field

from agw_actors.domain.errors import Invalid, TooLarge
from agw_actors.runtime.voice import stream_from_voice
from agw_actors.settings.voice import Asr, Rate, Tts, VoiceName
from agw_actors.usecases.configuration import change_config
from agw_actors.usecases.voice import Obstacle, Reason, voice_health
from serve_app.door import TheVisit, TheVisitor, for_members
from serve_app.schemas import Schema
from serve_app.voice.dictation_socket import DictationSocket
from serve_app.voice.frames import ClientFrame, DictationError, Words
from serve_app.voice.voices import VOICES, VoiceOut
from serve_app.web import TheWeb

router = APIRouter(tags=["voice"])

LONGEST_TEXT = 5_000

_MP3 = {"content": {"audio/mpeg": {"schema": {"type": "string", "format": "binary"}}}}


class Readiness(Schema):
    ready: bool
    reason: Reason | None = None
    detail: str = Field("", description="What to do, if it is not ready.")

    @classmethod
    def of(cls, obstacle: Obstacle | None) -> Self:
        return (
            cls(ready=False, reason=obstacle.reason, detail=obstacle.detail) if obstacle else cls(ready=True)
        )


class VoiceHealthOut(Schema):
    enabled: bool
    model: str = Field(description="The folder of the model that listens, or would.")
    asr: Readiness
    tts: Readiness


class SpeechIn(Schema):
    text: str = Field(description=f"Plain text, of up to {LONGEST_TEXT:,} characters.")
    voice: VoiceName | None = None
    agent: str = Field("", description="Without `voice`, this agent's voice is used, if it has one.")
    rate: Rate | None = None


class DictationFrames(Schema):
    client: ClientFrame
    server: Words | DictationError


@router.get("/api/voice/health")
@for_members
async def get_voice_health(visitor: TheVisitor, web: TheWeb) -> VoiceHealthOut:
    """Starts nothing, and contacts nobody."""
    health = await web.ledger.run(voice_health)
    return VoiceHealthOut(
        enabled=health.settings.enabled,
        model=str(health.model) if visitor.is_admin else "",
        asr=Readiness.of(health.asr_obstacle),
        tts=Readiness.of(health.tts_obstacle),
    )


@router.get("/api/voice/voices")
@for_members
async def list_voices() -> list[VoiceOut]:
    return VOICES


@router.get("/api/voice/settings/asr")
async def get_asr_settings(web: TheWeb) -> Asr:
    return web.settings.config.voice.asr


@router.post("/api/voice/settings/asr")
async def change_asr_settings(changes: dict[str, Any], web: TheWeb) -> Asr:
    """Changes just the settings given. The next dictation uses them."""
    web.settings = await web.ledger.run(change_config, {"voice": {"asr": changes}})
    return web.settings.config.voice.asr


@router.get("/api/voice/settings/tts")
async def get_tts_settings(web: TheWeb) -> Tts:
    return web.settings.config.voice.tts


@router.post("/api/voice/settings/tts")
async def change_tts_settings(changes: dict[str, Any], web: TheWeb) -> Tts:
    """Changes just the settings given. In `agent_voices`, null takes an agent's own voice away."""
    web.settings = await web.ledger.run(change_config, {"voice": {"tts": changes}})
    return web.settings.config.voice.tts


@router.post("/api/voice/tts", response_class=StreamingResponse, responses={200: _MP3})
@for_members
async def speak(speech: SpeechIn, web: TheWeb) -> StreamingResponse:
    """Sends the text to Microsoft's speech service, and streams the MP3 that comes back."""
    if len(speech.text) > LONGEST_TEXT:
        raise TooLarge(f"The text is too long: the limit is {LONGEST_TEXT:,} characters.")
    if not any(map(str.isalnum, speech.text)):
        raise Invalid("The text has no words.")
    health = await web.ledger.run(voice_health)
    if health.tts_obstacle:
        raise health.tts_obstacle.refusal()
    tts = health.settings.tts
    voice = speech.voice or tts.agent_voices.get(speech.agent, tts.voice)
    mp3 = stream_from_voice("speak", speech.text, voice, speech.rate or tts.rate, tts.service_url)
    # Once the response has begun, a failure can no longer have a status.
    return StreamingResponse(_rejoined(await anext(mp3), mp3), media_type="audio/mpeg")


@router.get("/ws/asr")
@for_members
async def describe_dictation() -> DictationFrames:
    """A WebSocket, which takes the page's cookie or `?token=`. The schema lists its JSON frames."""
    raise HTTPException(426, "This is a WebSocket.")


@router.websocket("/ws/asr")
@for_members
async def dictate(websocket: WebSocket, visit: TheVisit, web: TheWeb) -> None:
    await DictationSocket(websocket, web, visit).serve()


async def _rejoined(first: bytes, rest: AsyncGenerator[bytes, None]) -> AsyncIterator[bytes]:
    async with aclosing(rest):
        yield first
        async for chunk in rest:
            yield chunk
