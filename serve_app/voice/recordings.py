"""Decoding a voice note."""

from io import BytesIO

import av

from agw_actors.domain.errors import Invalid, TooLarge
from serve_app.voice.frames import SAMPLE_RATE

# Left to itself, FFmpeg also takes playlists, and opens the files and addresses that they name.
_CONTAINERS = {"format_whitelist": "ogg,wav,mp3,aac,amr,flac,mov,matroska"}


def decode(recording: bytes, longest_seconds: int) -> bytes:
    """As 16-bit mono PCM."""
    resampler = av.AudioResampler("s16", "mono", SAMPLE_RATE)
    pcm = bytearray()
    try:
        with av.open(BytesIO(recording), "r", container_options=_CONTAINERS) as container:
            for frame in container.decode(audio=0):
                for converted in resampler.resample(frame):
                    pcm += bytes(converted.planes[0])[: 2 * converted.samples]
                if len(pcm) > 2 * SAMPLE_RATE * longest_seconds:
                    raise TooLarge(f"It is longer than the limit of {longest_seconds} s.")
    except (av.FFmpegError, IndexError, ValueError):
        if not pcm:  # Some phones end a good recording with a malformed page.
            raise Invalid("It is not audio that AGW can decode.") from None
    return bytes(pcm)
