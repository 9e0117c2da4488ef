"""Voice as a Ray Serve deployment. It has no process until its first request.

It opens no port: the web replica and the channels call it, through `runtime/voice.py`.
"""

from collections.abc import AsyncIterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ray import serve

from agw_actors.actors.process import Process
from agw_actors.runtime.applications import VOICE
from agw_actors.settings.home import Home
from serve_app.voice.frames import Words

if TYPE_CHECKING:
    from serve_app.voice.recognition import Recognition

_NEVER = 1e9


class VoiceReplica:
    """Imports each half when it is first used, since the `voice` extra may not be installed."""

    def __init__(self, home: Home) -> None:
        self._process = Process(VOICE, home)

    @cached_property
    def _recognition(self) -> "Recognition":
        from serve_app.voice.recognition import Recognition

        return Recognition()

    async def begin(self, dictation_id: str, model: Path, sample_rate: int, most_dictations: int) -> None:
        await self._recognition.begin(dictation_id, model, sample_rate, most_dictations)

    async def hear(self, dictation_id: str, pcm: bytes, flush: bool) -> list[Words]:
        return await self._recognition.hear(dictation_id, pcm, flush)

    async def end(self, dictation_id: str) -> None:
        self._recognition.end(dictation_id)

    async def transcribe(self, recording: bytes, model: Path, longest_seconds: int) -> str:
        return await self._recognition.transcribe(recording, model, longest_seconds)

    async def speak(self, text: str, voice: str, rate: float, service_url: str) -> AsyncIterator[bytes]:
        from serve_app.voice.synthesis import speak

        async for mp3 in speak(text, voice, rate, service_url):
            yield mp3


def voice_application(home: Home, labels: dict[str, str]) -> serve.Application:
    deployment = serve.deployment(
        name=VOICE,
        ray_actor_options={"num_cpus": 0, "label_selector": labels},
        # One replica, because a dictation lives in it. For that reason too, it stays once it has started.
        autoscaling_config={
            "min_replicas": 0,
            "max_replicas": 1,
            "upscale_delay_s": 0,
            "downscale_delay_s": _NEVER,
        },
        max_ongoing_requests=1_000,
        health_check_period_s=1,
        logging_config={"enable_access_log": False},
    )(VoiceReplica)
    return deployment.bind(home)
