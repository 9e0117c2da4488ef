"""Text to speech, through the service behind Microsoft Edge's Read Aloud."""

import logging
from collections.abc import AsyncIterator

import aiohttp
import edge_tts.communicate
from edge_tts.constants import WSS_URL
from edge_tts.exceptions import EdgeTTSException, NoAudioReceived

from agw_actors.domain.errors import Invalid, Unavailable

log = logging.getLogger(__name__)

_CONNECT_SECONDS = 5
_SILENCE_SECONDS = 20


async def speak(text: str, voice: str, rate: float, service_url: str) -> AsyncIterator[bytes]:
    """Yields MP3 as it arrives."""
    address, _, query = WSS_URL.partition("?")
    # The library has no parameter for its address.
    edge_tts.communicate.WSS_URL = f"{service_url or address}?{query}"  # type: ignore[attr-defined]
    speech = edge_tts.Communicate(
        text,
        voice,
        rate=f"{rate - 1:+.0%}",
        connect_timeout=_CONNECT_SECONDS,
        receive_timeout=_SILENCE_SECONDS,
    )
    try:
        async for chunk in speech.stream():
            if chunk["type"] == "audio":
                yield chunk["data"]
    except NoAudioReceived:
        raise Invalid(f"There is no voice {voice}, or it cannot read this text's language.") from None
    except (aiohttp.ClientError, EdgeTTSException, OSError) as error:
        log.warning("The speech service failed: %r", error)
        raise Unavailable("The speech service cannot be reached from AGW's machine.") from None
