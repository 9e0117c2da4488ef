"""Real speech, a real Vosk model, and Vosk's own reading of the one with the other.

The recording is espeak-ng saying two Korean phrases, with a pause. Vosk mishears it, but always alike.
"""

import json
from contextlib import contextmanager
from functools import cache
from io import BytesIO
from pathlib import Path

import av
import vosk
from websockets.sync.client import connect

from serve_app.voice.recordings import decode
from tests.gateway import Socket
from tests.peers.server import TOOLS

MODEL = TOOLS / "speech-model/vosk_model_ko/model"
RECORDING = (Path(__file__).parent / "fixtures/voice/greeting.opus").read_bytes()
SECOND = 32_000  # In bytes.
PCM = decode(RECORDING, 60)
FIRST_PHRASE = PCM[: 14 * SECOND // 10]


@cache
def vosk_model():
    assert MODEL.exists(), "The speech model is not installed. `make install-dev` installs it."
    vosk.SetLogLevel(-1)
    return vosk.Model(str(MODEL))


def read_with_vosk(pcm):
    """The utterances, by the loop of Vosk's own examples."""
    recogniser, results = vosk.KaldiRecognizer(vosk_model(), 16_000), []
    for frame in frames(pcm):
        if recogniser.AcceptWaveform(frame):
            results.append(recogniser.Result())
        else:
            recogniser.PartialResult()
    texts = [json.loads(result)["text"] for result in (*results, recogniser.FinalResult())]
    return [text for text in texts if text]


def frames(pcm, size=SECOND // 10):
    return [pcm[start : start + size] for start in range(0, len(pcm), size)]


def encoded(pcm, container, codec, rate=16_000, layout="mono"):
    frame = av.AudioFrame("s16", "mono", len(pcm) // 2)
    frame.planes[0].update(pcm)
    frame.sample_rate = 16_000
    with av.open(file := BytesIO(), "w", format=container) as output:
        stream = output.add_stream(codec, rate=rate, layout=layout)
        output.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


class Dictation(Socket):
    def say(self, pcm, frame_size=SECOND // 10):
        for frame in frames(pcm, frame_size):
            self.connection.send(frame)

    def utterances(self):
        """All that has been settled, after a flush."""
        self.send("flush")
        self.until("final", flushed=True)
        return self.texts("final")

    def texts(self, type):
        return [frame["text"] for frame in self.frames if frame["type"] == type and frame["text"]]

    def error(self):
        return self.until("error")["detail"]


@contextmanager
def dictation(gateway, sample_rate=16_000):
    url = f"ws://127.0.0.1:{gateway.port}/ws/asr?token={gateway.token}"
    with connect(url, proxy=None, max_queue=None) as connection:
        socket = Dictation(connection)
        socket.send("config", sample_rate=sample_rate)
        yield socket


@contextmanager
def voice_settings(gateway, **settings):
    """Leaves a shared gateway as it was."""
    gateway.api("PUT", "/api/config", voice=settings)
    try:
        yield
    finally:
        gateway.api("PUT", "/api/config", voice=None)
