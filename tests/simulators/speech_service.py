"""A stand-in for Microsoft's speech service, as the `edge-tts` library speaks to it.

It answers with real MP3 of a hum, whatever the text. As the service does, it gives no audio for an English
voice that is asked to read Chinese.
"""

import re
import threading
from array import array
from math import sin
from typing import NamedTuple
from xml.etree import ElementTree

from websockets.sync.server import serve

from agw_actors.domain.language import has_chinese
from tests.speech import encoded, frames

_SSML = "{http://www.w3.org/2001/10/synthesis}"


def hum(seconds):
    samples = array("h", (int(3_000 * sin(step / 10)) for step in range(int(16_000 * seconds))))
    return encoded(samples.tobytes(), "mp3", "libmp3lame", rate=24_000)


class Spoken(NamedTuple):
    text: str
    voice: str
    rate: str


class SpeechService:
    def __init__(self):
        self.mp3 = hum(0.2)
        self.spoken = []
        self.flowing = threading.Event()  # While it is clear, each answer stops after its first chunk.
        self.flowing.set()
        self._server = serve(self._answer, "127.0.0.1", 0)
        self.url = f"ws://127.0.0.1:{self._server.socket.getsockname()[1]}/edge/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.flowing.set()
        self._server.shutdown()

    @property
    def texts(self):
        return [spoken.text for spoken in self.spoken]

    def _answer(self, connection):
        assert "audio-24khz-48kbitrate-mono-mp3" in connection.recv()
        self.spoken.append(spoken := _read(connection.recv().partition("\r\n\r\n")[2]))
        connection.send("X-RequestId:1\r\nPath:turn.start\r\n\r\n{}")
        if not (spoken.voice.startswith("en-") and has_chinese(spoken.text)):
            headers = b"X-RequestId:1\r\nContent-Type:audio/mpeg\r\nPath:audio\r\n"
            for chunk in frames(self.mp3, 720):
                connection.send(len(headers).to_bytes(2) + headers + chunk)
                self.flowing.wait()
        connection.send("X-RequestId:1\r\nPath:turn.end\r\n\r\n{}")


def _read(ssml):
    voice = ElementTree.fromstring(ssml).find(f"{_SSML}voice")
    [prosody] = voice
    locale, name = re.search(r"\((.+), (.+)\)", voice.get("name")).groups()
    return Spoken(prosody.text, f"{locale}-{name}", prosody.get("rate"))
